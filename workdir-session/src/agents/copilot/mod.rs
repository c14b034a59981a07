//! GitHub Copilot CLI.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "agents")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "copilot",
    programs: "copilot",
    package: "",
    id_variable: Some("COPILOT_AGENT_SESSION_ID"),
    pid_variable: None,
    server_modes: "",
    hides_processes: false,
    folder: Folder::new("COPILOT_HOME", ".copilot"),
    project_folder: ".copilot",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
