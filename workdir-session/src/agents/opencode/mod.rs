//! OpenCode. It has no id variable of its own, so workdir's plugin sets one.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "sqlite")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "opencode",
    programs: "opencode .opencode",
    package: "",
    id_variable: Some("OPENCODE_SESSION_ID"),
    pid_variable: Some("OPENCODE_PID"),
    server_modes: "serve web",
    hides_processes: false,
    folder: Folder {
        variable: "XDG_CONFIG_HOME",
        below_variable: "opencode",
        below_home: ".config/opencode",
    },
    project_folder: ".opencode",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
