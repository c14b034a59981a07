//! Qwen Code.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "agents")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "qwen",
    programs: "qwen",
    package: "qwen-code",
    id_variable: Some("QWEN_CODE_SESSION_ID"),
    pid_variable: None,
    server_modes: "",
    hides_processes: false,
    folder: Folder::new("QWEN_HOME", ".qwen"),
    project_folder: ".qwen",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
