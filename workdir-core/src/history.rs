use std::path::{Path, PathBuf};

use crate::{Checkout, Context, Warning};

/// What is known of the session that asks. The engine and the gates read it through this trait, so
/// that neither depends on how sessions are stored.
pub trait History: Send + Sync {
    /// The checkouts that the session has used, latest first.
    fn working_set(&self, context: &Context<'_>) -> Vec<UsedCheckout>;

    /// Where the session may work, if that is known.
    fn bounds(&self, _context: &Context<'_>) -> Option<Bounds> {
        None
    }

    /// Whether the context's folder was one of the session's worktrees, inside the checkout at
    /// `root`.
    fn is_in_removed_worktree(&self, _context: &Context<'_>, _root: &Path) -> bool {
        false
    }

    /// Whether the session is a coding agent's.
    fn is_agent(&self, _context: &Context<'_>) -> bool {
        false
    }

    /// Why the request's variables may be another session's, if they may.
    fn shared_environment(&self, _context: &Context<'_>) -> Option<Warning> {
        None
    }
}

/// Where a session may work. The paths are the top folders of checkouts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bounds {
    /// The worktrees that it is at home in, the nearest first. Each comes with the checkout that
    /// holds its folder, which is another one once the worktree has been removed.
    pub homes: Vec<(PathBuf, Checkout)>,
    /// Its own worktrees.
    pub own: Vec<PathBuf>,
    /// The worktrees that it added.
    pub added: Vec<PathBuf>,
    /// The checkouts where it is landing its work.
    pub opened: Vec<PathBuf>,
    /// Whether it is a subagent that may change any worktree.
    pub roams: bool,
    /// The folder that it started in, which need not be a checkout.
    pub start: Option<PathBuf>,
}

/// A checkout in a session's working set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsedCheckout {
    path: PathBuf,
    wrote: bool,
    wrote_lately: bool,
}

impl UsedCheckout {
    /// A checkout that the session has stood in or read.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), wrote: false, wrote_lately: false }
    }

    /// Says that the session wrote to it, and whether that is recent enough to count as evidence.
    #[must_use]
    pub fn written(self, lately: bool) -> Self {
        Self { wrote: true, wrote_lately: lately, ..self }
    }

    /// Its top folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the session has written to it.
    pub fn wrote(&self) -> bool {
        self.wrote
    }

    /// Whether the last write is recent enough to count as evidence.
    pub fn wrote_lately(&self) -> bool {
        self.wrote_lately
    }
}
