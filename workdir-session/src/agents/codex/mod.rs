//! Codex.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "agents")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "codex",
    programs: "codex",
    package: "",
    id_variable: Some("CODEX_SESSION_ID"),
    pid_variable: None,
    server_modes: "app-server",
    hides_processes: true,
    folder: Folder::new("CODEX_HOME", ".codex"),
    project_folder: ".codex",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
