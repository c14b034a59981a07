use std::fmt;

use serde::Serialize;

/// Something that went wrong on the way to an answer, or that a user should know about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    code: &'static str,
    message: String,
    /// Where the problem ends in the message, if a remedy follows it.
    #[serde(skip)]
    problem_end: Option<usize>,
}

const BEFORE_REMEDY: &str = "; ";

impl Warning {
    /// A pin points away from the checkout that the session stands in.
    pub const CONFLICT: &str = "conflict";
    /// The session stands in one checkout, but has written only to others.
    pub const WORKING_ELSEWHERE: &str = "working-elsewhere";
    /// The session runs under a process that other sessions share, so it inherits nothing.
    pub const SHARED_PROCESS: &str = "shared-process";
    /// The lock file belongs to another package manager.
    pub const OTHER_MANAGER: &str = "other-manager";
    /// The folder of dependencies is a link into another checkout.
    pub const LINKED_DEPENDENCIES: &str = "linked-dependencies";
    /// A workspace above the repo takes the project over.
    pub const OUTER_WORKSPACE: &str = "outer-workspace";
    /// The gates could not read the command, or all of it.
    pub const COMMAND_UNREADABLE: &str = "command-unreadable";
    /// The override variable outranks the pin that was just changed.
    pub const OUTRANKED: &str = "outranked";
    /// A repo was added to a pin that had no other.
    pub const NOTHING_KEPT: &str = "nothing-kept";
    /// A plain folder was pinned.
    pub const NOT_A_CHECKOUT: &str = "not-a-checkout";
    /// No path could move the session.
    pub const NOTHING_TOUCHED: &str = "nothing-touched";
    /// The folder has too many entries to search them all.
    pub const SCAN_CUT_SHORT: &str = "scan-cut-short";
    /// A folder does not answer, as on a mount that has died.
    pub const STALLED: &str = "stalled";
    /// The config has a key that means nothing.
    pub const CONFIG_UNKNOWN_KEY: &str = "config-unknown-key";
    /// The config has a mistake, so that key was left out.
    pub const CONFIG_UNUSABLE: &str = "config-unusable";
    /// A state file is damaged.
    pub const STATE_CORRUPT: &str = "state-corrupt";
    /// A later release wrote a state file.
    pub const STATE_NEWER: &str = "state-newer";
    /// A state file could not be written.
    pub const STATE_NOT_SAVED: &str = "state-not-saved";
    /// repo-recall's registry could not be had.
    pub const RECALL_UNAVAILABLE: &str = "recall-unavailable";
    /// JSON shows a path with replacement characters.
    pub const PATH_NOT_UTF8: &str = "path-not-utf8";
    /// The `.git` entry does not lead to a usable git folder.
    pub const BROKEN_GIT_FILE: &str = "broken-git-file";
    /// The repo is the home folder.
    pub const DOTFILES_REPO: &str = "dotfiles-repo";
    /// `GIT_DIR` or `GIT_WORK_TREE` names another repo.
    pub const GIT_ENV_MISMATCH: &str = "git-env-mismatch";
    /// Another user owns the repo.
    pub const FOREIGN_OWNER: &str = "foreign-owner";
    /// The folder was deleted.
    pub const CWD_DELETED: &str = "cwd-deleted";
    /// Only a symlink leads from the repo to the folder.
    pub const CWD_VIA_SYMLINK: &str = "cwd-via-symlink";
    /// A folder among an agent's worktrees has no `.git`.
    pub const LEFTOVER_WORKTREE: &str = "leftover-worktree";
    /// Git takes the checkout for a bare repository.
    pub const MARKED_BARE: &str = "marked-bare";
    /// The repository needs an extension that git does not have.
    pub const UNKNOWN_EXTENSION: &str = "unknown-extension";
    /// Git in the folder acts on another checkout.
    pub const GIT_ELSEWHERE: &str = "git-elsewhere";

    /// The warning for `folder`, which a removed worktree left inside another checkout.
    pub fn leftover_worktree(folder: &std::path::Path, request: &crate::Request) -> Self {
        let message = format!(
            "{} is left over from a worktree and has no .git, so git would act on the main \
             checkout; cd out of it",
            request.show(folder)
        );
        Self::new(Self::LEFTOVER_WORKTREE, message)
    }

    /// A warning. The message should name the remedy.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), problem_end: None }
    }

    /// Ends the message with what to do.
    #[must_use]
    pub fn with_remedy(self, remedy: impl fmt::Display) -> Self {
        let problem = self.problem();
        let message = format!("{problem}{BEFORE_REMEDY}{remedy}");
        Self { code: self.code, message, problem_end: Some(problem.len()) }
    }

    /// The message without its [remedy](Self::remedy).
    pub fn problem(&self) -> &str {
        &self.message[..self.problem_end.unwrap_or(self.message.len())]
    }

    /// What to do, if that was given apart from the problem.
    pub fn remedy(&self) -> Option<&str> {
        self.message.get(self.problem_end? + BEFORE_REMEDY.len()..)
    }

    /// A stable name for programs to match on.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Prose for people, which may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
