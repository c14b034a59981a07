//! Claude Code.

#[cfg(feature = "agents")]
mod protocol;
#[cfg(feature = "agents")]
mod transcript;

use super::profile::{Folder, Profile};

pub(super) const PROFILE: Profile = Profile {
    name: "claude",
    programs: "claude",
    package: "claude-code",
    id_variable: Some("CLAUDE_CODE_SESSION_ID"),
    pid_variable: Some("CLAUDE_PID"),
    server_modes: "",
    hides_processes: false,
    folder: Folder::new("CLAUDE_CONFIG_DIR", ".claude"),
    project_folder: ".claude",
    worktrees_folder: Some(".claude/worktrees"),
    #[cfg(feature = "agents")]
    protocol: &protocol::PROTOCOL,
};
