//! The coding agents, as far as their names and variables tell sessions apart.

mod profile;
mod profiles;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Serialize;
use workdir_core::Request;

pub use self::profile::{Folder, Profile};

/// A coding agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
    /// GitHub Copilot CLI.
    Copilot,
    /// OpenCode.
    OpenCode,
    /// pi.
    Pi,
    /// Qwen Code.
    Qwen,
    /// Cursor.
    Cursor,
}

impl Agent {
    /// Every agent.
    pub const ALL: &[Self] = &[
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Copilot,
        Self::OpenCode,
        Self::Pi,
        Self::Qwen,
        Self::Cursor,
    ];

    /// The facts about it.
    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Claude => &profiles::CLAUDE,
            Self::Codex => &profiles::CODEX,
            Self::Gemini => &profiles::GEMINI,
            Self::Copilot => &profiles::COPILOT,
            Self::OpenCode => &profiles::OPENCODE,
            Self::Pi => &profiles::PI,
            Self::Qwen => &profiles::QWEN,
            Self::Cursor => &profiles::CURSOR,
        }
    }

    /// Whether its shells are given the session's id.
    pub fn gives_shells_its_id(self) -> bool {
        self.profile().id_variable.is_some()
    }

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// The folder that holds its settings.
    pub fn folder(self, request: &Request) -> Option<PathBuf> {
        self.profile().folder.find(request)
    }

    /// The names that its command goes by.
    pub fn programs(self) -> impl Iterator<Item = &'static str> {
        self.profile().programs.iter().copied()
    }

    /// The folder in a checkout where it keeps its own files, such as `.claude`.
    pub fn project_folder(self) -> &'static str {
        self.profile().project_folder
    }

    /// The folder in a checkout where it puts its worktrees, if it has one.
    pub fn worktrees_folder(self) -> Option<&'static str> {
        self.profile().worktrees_folder
    }

    /// The process that it says is its own.
    pub fn announced_pid(self, request: &Request) -> Option<u32> {
        request.var(self.profile().pid_variable?)?.to_str()?.trim().parse().ok()
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text names no agent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an agent: use {names}", names = all_names())]
pub struct ParseAgentError(String);

fn all_names() -> String {
    Agent::ALL.iter().map(|agent| agent.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Agent {
    type Err = ParseAgentError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let agent = Self::ALL.iter().find(|agent| agent.name() == text);
        agent.copied().ok_or_else(|| ParseAgentError(text.to_owned()))
    }
}
