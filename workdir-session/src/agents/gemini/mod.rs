//! Gemini CLI. It gives its shells no id, so its session is its process.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "agents")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "gemini",
    programs: "gemini",
    package: "gemini-cli",
    id_variable: None,
    pid_variable: None,
    server_modes: "",
    hides_processes: false,
    folder: Folder {
        variable: "GEMINI_CLI_HOME",
        below_variable: ".gemini",
        below_home: ".gemini",
    },
    project_folder: ".gemini",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
