//! pi.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "agents")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "pi",
    programs: "pi",
    package: "pi-coding-agent",
    id_variable: Some("PI_SESSION_ID"),
    pid_variable: None,
    server_modes: "",
    hides_processes: false,
    folder: Folder::new("PI_CODING_AGENT_DIR", ".pi/agent"),
    project_folder: ".pi",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
