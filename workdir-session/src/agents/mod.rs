//! Coding agents. Each has a folder here with all that is known of it, and a row in [`Agent`].
//!
//! Names and variables are always present, since they tell sessions apart. The `agents` feature
//! adds the rest: hook payloads and transcripts in, and replies and settings out.

mod claude;
mod codex;
#[cfg(feature = "agents")]
mod common;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod pi;
mod profile;
mod qwen;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Serialize;
use workdir_core::Request;

#[cfg(feature = "agents")]
pub use self::common::api::*;
use self::profile::Profile;

/// A coding agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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

/// Gives each agent its folder's profile. The match is exhaustive, so the list is whole too.
macro_rules! profiles {
    ($($agent:ident => $folder:ident,)*) => {
        impl Agent {
            /// Every agent.
            pub const ALL: &[Self] = &[$(Self::$agent),*];

            pub(crate) fn profile(self) -> &'static Profile {
                match self {
                    $(Self::$agent => &$folder::PROFILE,)*
                }
            }
        }
    };
}

profiles! {
    Claude => claude,
    Codex => codex,
    Gemini => gemini,
    Copilot => copilot,
    OpenCode => opencode,
    Pi => pi,
    Qwen => qwen,
    Cursor => cursor,
}

impl Agent {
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
        self.profile().programs.split(' ')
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
    pub(crate) fn announced_pid(self, request: &Request) -> Option<u32> {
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
