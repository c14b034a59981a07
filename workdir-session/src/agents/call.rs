use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use workdir_core::Request;
use workdir_core::support::paths;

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
}

impl Agent {
    /// The folder that holds its settings and transcripts.
    pub fn folder(self, request: &Request) -> Option<PathBuf> {
        let named_or_in_home = |variable, name| {
            request.path_var(variable).or_else(|| Some(request.home()?.join(name)))
        };
        match self {
            Self::Claude => named_or_in_home("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => named_or_in_home("CODEX_HOME", ".codex"),
            // Its variable stands for the home folder.
            Self::Gemini => Some(named_or_in_home("GEMINI_CLI_HOME", "")?.join(".gemini")),
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        })
    }
}

/// One use of a tool, from any agent's payload or transcript.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    pub(super) session: Option<String>,
    pub(super) id: Option<String>,
    pub(super) cwd: Option<PathBuf>,
    pub(super) tool: String,
    pub(super) reads: Vec<PathBuf>,
    pub(super) writes: Vec<PathBuf>,
    pub(super) command: Option<String>,
    /// A search that names no path, and so looks through its folder.
    pub(super) searches_cwd: bool,
}

impl ToolCall {
    /// The agent's id for the session.
    pub fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    /// The agent's id for the call. Gemini gives none.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The folder that the call starts in, if the agent said.
    pub fn cwd(&self) -> Option<&Path> {
        self.cwd.as_deref()
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The paths that a file tool reads, as the agent spelled them.
    pub fn reads(&self) -> &[PathBuf] {
        &self.reads
    }

    /// The paths that a file tool writes, as the agent spelled them.
    pub fn writes(&self) -> &[PathBuf] {
        &self.writes
    }

    /// A shell tool's text.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// Applies a tool's own option for the folder to run in.
    pub(super) fn start_in(&mut self, folder: Option<PathBuf>) {
        if let Some(folder) = folder {
            self.cwd = paths::from_folder(self.cwd(), &folder);
        }
    }

    /// Notes where a search looks: `folder`, and below it the fixed start of `glob`.
    pub(super) fn search(&mut self, folder: Option<PathBuf>, glob: Option<PathBuf>) {
        let is_fixed =
            |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{']);
        let mut path = folder.unwrap_or_default();
        path.extend(glob.iter().flat_map(|glob| glob.iter().take_while(is_fixed)));
        if path.as_os_str().is_empty() { self.searches_cwd = true } else { self.reads.push(path) }
    }
}
