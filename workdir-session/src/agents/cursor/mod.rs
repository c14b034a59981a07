//! Cursor. All of this is from its documentation and from others' captures; none has been run.

#[cfg(feature = "agents")]
mod protocol;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "cursor",
    programs: "cursor-agent",
    package: "cursor-agent",
    id_variable: Some("CURSOR_CONVERSATION_ID"),
    pid_variable: None,
    server_modes: "",
    hides_processes: false,
    folder: Folder::new("", ".cursor"),
    project_folder: ".cursor",
    worktrees_folder: None,
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
