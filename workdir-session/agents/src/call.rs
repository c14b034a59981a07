use std::path::{Path, PathBuf};

use workdir_core::paths;

/// One use of a tool, from any agent's payload or transcript.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    pub(crate) id: Option<String>,
    pub(crate) cwd: Option<PathBuf>,
    pub(crate) tool: String,
    pub(crate) reads: Vec<PathBuf>,
    pub(crate) writes: Vec<PathBuf>,
    /// The path in the input of a tool that we do not know.
    pub(crate) mentioned: Option<PathBuf>,
    pub(crate) command: Option<String>,
    /// A search that names no path, and so looks through its folder.
    pub(crate) searches_cwd: bool,
}

// A call may name each of its files in a field of its own.
const _: () = assert!(workdir_json::MAX_FIELDS > ToolCall::MAX_FILES);

impl ToolCall {
    /// How many of one call's files are read. One more is kept, to show that there were others.
    pub const MAX_FILES: usize = 4096;

    /// Whether it is an agent's own tool for taking the session into a worktree, or out of one.
    pub fn moves_session(&self) -> bool {
        ["EnterWorktree", "ExitWorktree", "enter_worktree", "exit_worktree"].contains(&&*self.tool)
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

    /// A shell tool's text, if it is in bash's syntax.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// Applies a tool's own option for the folder to run in.
    pub(crate) fn start_in(&mut self, folder: Option<PathBuf>) {
        if let Some(folder) = folder {
            self.cwd = paths::from_folder(self.cwd(), &folder);
        }
    }

    /// As [`search`](Self::search), but a glob that leads to the searched folder from one above it
    /// may match there too, and so narrows nothing.
    pub(crate) fn search_from_launch(&mut self, folder: Option<PathBuf>, glob: Option<PathBuf>) {
        let start = paths::before_wildcard(glob.as_deref().unwrap_or(Path::new("")));
        let searched = paths::from_folder(self.cwd(), folder.as_deref().unwrap_or(Path::new(".")));
        let leads_here = searched.is_some_and(|searched| {
            let mut from_above = searched.ancestors().skip(1).map(|above| above.join(&start));
            from_above.any(|path| path.starts_with(&searched) || searched.starts_with(&path))
        });
        self.search(folder, if leads_here && start.is_relative() { None } else { glob });
    }

    /// Notes where a search looks: `folder`, and below it the fixed start of `glob`.
    pub(crate) fn search(&mut self, folder: Option<PathBuf>, glob: Option<PathBuf>) {
        let mut path = folder.unwrap_or_default();
        path.extend(&paths::before_wildcard(&glob.unwrap_or_default()));
        if path.as_os_str().is_empty() { self.searches_cwd = true } else { self.reads.push(path) }
    }
}
