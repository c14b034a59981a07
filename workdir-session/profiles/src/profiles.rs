//! What tells each agent's sessions apart, and where it keeps its files.

use super::profile::{Folder, Profile};

/// Claude Code.
pub(crate) const CLAUDE: Profile = Profile {
    name: "claude",
    programs: &["claude"],
    package: "claude-code",
    id_variable: Some("CLAUDE_CODE_SESSION_ID"),
    pid_variable: Some("CLAUDE_PID"),
    // Background sessions run under one supervisor, which has the first terminal's environment.
    server_modes: &["--bg-spare", "--bg-pty-host"],
    hides_processes: false,
    folder: Folder::new("CLAUDE_CONFIG_DIR", ".claude"),
    project_folder: ".claude",
    worktrees_folder: Some(".claude/worktrees"),
};

/// Codex.
pub(crate) const CODEX: Profile = Profile {
    name: "codex",
    programs: &["codex"],
    package: "",
    id_variable: Some("CODEX_SESSION_ID"),
    pid_variable: None,
    server_modes: &["app-server"],
    hides_processes: true,
    folder: Folder::new("CODEX_HOME", ".codex"),
    project_folder: ".codex",
    worktrees_folder: None,
};

/// Gemini CLI. It gives its shells no id, so its session is its process.
pub(crate) const GEMINI: Profile = Profile {
    name: "gemini",
    programs: &["gemini"],
    package: "gemini-cli",
    id_variable: None,
    pid_variable: None,
    server_modes: &[],
    hides_processes: false,
    folder: Folder {
        variable: "GEMINI_CLI_HOME",
        below_variable: ".gemini",
        below_home: ".gemini",
    },
    project_folder: ".gemini",
    worktrees_folder: None,
};

/// GitHub Copilot CLI.
pub(crate) const COPILOT: Profile = Profile {
    name: "copilot",
    programs: &["copilot"],
    package: "",
    id_variable: Some("COPILOT_AGENT_SESSION_ID"),
    pid_variable: None,
    server_modes: &[],
    hides_processes: false,
    folder: Folder::new("COPILOT_HOME", ".copilot"),
    project_folder: ".copilot",
    worktrees_folder: None,
};

/// OpenCode. It has no id variable of its own, so workdir's plugin sets one.
pub(crate) const OPENCODE: Profile = Profile {
    name: "opencode",
    programs: &["opencode", ".opencode"],
    package: "",
    id_variable: Some("OPENCODE_SESSION_ID"),
    pid_variable: Some("OPENCODE_PID"),
    server_modes: &["serve", "web"],
    hides_processes: false,
    folder: Folder {
        variable: "XDG_CONFIG_HOME",
        below_variable: "opencode",
        below_home: ".config/opencode",
    },
    project_folder: ".opencode",
    worktrees_folder: None,
};

/// pi.
pub(crate) const PI: Profile = Profile {
    name: "pi",
    programs: &["pi"],
    package: "pi-coding-agent",
    id_variable: Some("PI_SESSION_ID"),
    pid_variable: None,
    server_modes: &[],
    hides_processes: false,
    folder: Folder::new("PI_CODING_AGENT_DIR", ".pi/agent"),
    project_folder: ".pi",
    worktrees_folder: None,
};

/// Qwen Code.
pub(crate) const QWEN: Profile = Profile {
    name: "qwen",
    programs: &["qwen"],
    package: "qwen-code",
    id_variable: Some("QWEN_CODE_SESSION_ID"),
    pid_variable: None,
    server_modes: &[],
    hides_processes: false,
    folder: Folder::new("QWEN_HOME", ".qwen"),
    project_folder: ".qwen",
    worktrees_folder: None,
};

/// Cursor. All of this is from its documentation and from others' captures; none has been run.
pub(crate) const CURSOR: Profile = Profile {
    name: "cursor",
    programs: &["cursor-agent"],
    package: "cursor-agent",
    id_variable: Some("CURSOR_CONVERSATION_ID"),
    pid_variable: None,
    server_modes: &[],
    hides_processes: false,
    folder: Folder::new("", ".cursor"),
    project_folder: ".cursor",
    worktrees_folder: None,
};
