//! Which subcommands of git, jj and gh change what. One that is in no row, such as an alias, is
//! [`Change::Unknown`].

use crate::{Split, Word};

/// What a subcommand changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It only looks.
    Nothing,
    /// It is in no row of the table.
    Unknown,
    /// It changes what all of a project's checkouts share, such as branches, tags and remotes.
    Shared,
    /// It brings finished work into the checkout, as a merge does.
    Landing,
    /// It changes the checkout's files, index or branch.
    Changing,
    /// It may throw away the checkout's uncommitted work.
    Discarding,
}

pub(super) struct Tool {
    pub(super) name: &'static str,
    /// Options whose value is the folder to work in.
    pub(super) chdir: &'static [&'static str],
    /// Other options that take a value before the subcommand.
    pub(super) value_options: &'static [&'static str],
    /// Options that name the repository, each with its variable.
    pub(super) repository: &'static [(&'static [&'static str], &'static str)],
    /// The first row that fits decides.
    pub(super) rows: &'static [Row],
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    subcommands: &'static [&'static str],
    pub(super) change: Change,
    /// The row fits only with one of these options, if there are any.
    options: &'static [&'static str],
    /// The row fits only with at least this many operands.
    operands: usize,
    /// Which operand is the folder of a new checkout. Without it, the one before names it.
    pub(super) creates: Option<usize>,
    /// Whether it commits or publishes.
    pub(super) records_work: bool,
    /// Whether it puts no new file in the working tree.
    pub(super) adds_no_files: bool,
}

const fn row(change: Change, subcommands: &'static [&'static str]) -> Row {
    let adds_no_files = matches!(change, Change::Nothing | Change::Shared);
    Row {
        subcommands,
        change,
        options: &[],
        operands: 0,
        creates: None,
        records_work: false,
        adds_no_files,
    }
}

impl Row {
    const fn with(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    const fn with_operands(self, operands: usize) -> Self {
        Self { operands, ..self }
    }

    const fn creating(self, operand: usize) -> Self {
        Self { creates: Some(operand), adds_no_files: false, ..self }
    }

    const fn recording_work(self) -> Self {
        Self { records_work: true, adds_no_files: true, ..self }
    }

    const fn adding_no_files(self) -> Self {
        Self { adds_no_files: true, ..self }
    }

    /// The subcommand as the table spells it and the operands after it, if the row fits.
    pub(super) fn fit<'a, 'w>(
        &self,
        split: &'a Split<'w>,
    ) -> Option<(&'static str, &'a [&'w Word])> {
        if !self.options.is_empty() && !split.has(self.options) {
            return None;
        }
        let first = split.operands.first()?.as_str()?;
        for subcommand in self.subcommands.iter().filter(|words| words.starts_with(first)) {
            let words = subcommand.split(' ');
            let Some((own, rest)) = split.operands.split_at_checked(words.clone().count()) else {
                continue;
            };
            let is_it = words.zip(own).all(|(word, operand)| operand.as_str() == Some(word));
            if is_it && rest.len() >= self.operands {
                return Some((subcommand, rest));
            }
        }
        None
    }
}

pub(super) const FORCE: &[&str] = &["-f", "--force", "--discard-changes"];

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "git",
        chdir: &["-C"],
        value_options: &["-c", "--namespace", "--config-env"],
        repository: &[(&["--git-dir"], "GIT_DIR"), (&["--work-tree"], "GIT_WORK_TREE")],
        rows: GIT,
    },
    Tool {
        name: "jj",
        chdir: &[],
        value_options: &["--at-op", "--at-operation", "--color", "--config"],
        repository: &[(&["-R", "--repository"], "")],
        rows: JJ,
    },
    Tool { name: "gh", chdir: &[], value_options: &[], repository: &[], rows: GH },
];

#[rustfmt::skip]
const GIT: &[Row] = {
    use Change::{Changing, Discarding, Landing, Nothing, Shared, Unknown};
    &[
        row(Nothing, &["add", "clean", "rm", "mv", "push", "prune", "worktree prune",
            "remote prune"]).with(&["-n"]),
        row(Changing, &["apply"]).with(&["--apply"]),
        row(Nothing, &["apply"]).with(&["--check", "--stat", "--numstat", "--summary"]),
        row(Nothing, &["rebase", "am"]).with(&["--show-current-patch"]),
        row(Nothing, &["commit"]).with(&["--short", "--porcelain"]),

        row(Shared, &["branch", "tag"]).with(&["-d", "-D", "--delete", "-m", "-M", "--move", "-c",
            "-C", "--copy", "-u", "--set-upstream-to", "--unset-upstream"]),
        row(Shared, &["tag"]).with(&["-a", "-s", "-f"]),
        row(Nothing, &["branch", "tag"]).with(&["-l", "--list", "-a", "--all", "-r", "--remotes",
            "-v", "--verbose", "--verify", "-n", "--show-current", "--contains", "--no-contains",
            "--merged", "--no-merged", "--points-at"]),
        row(Shared, &["branch", "tag"]).with_operands(1),

        row(Nothing, &["config"]).with(&["--global", "--system", "-f", "--file", "-l", "--list",
            "--get", "--get-all", "--get-regexp", "--get-urlmatch", "--get-color"]),
        row(Shared, &["config"]).with(&["--unset", "--unset-all", "--remove-section"]),
        row(Nothing, &["config get", "stash list", "stash show", "stash create"]),
        row(Shared, &["config"]).with_operands(2),
        row(Changing, &["symbolic-ref"]).with_operands(2).adding_no_files(),

        row(Unknown, &["clone"]).creating(1),
        row(Unknown, &["init"]).creating(0),
        row(Shared, &["worktree add"]).creating(0),
        row(Shared, &["push"]).recording_work(),
        row(Changing, &["commit"]).recording_work(),
        row(Landing, &["merge", "pull", "cherry-pick"]),

        row(Discarding, &["worktree remove", "rm"]).with(FORCE).adding_no_files(),
        row(Discarding, &["checkout", "switch", "checkout-index", "submodule"]).with(FORCE),
        row(Discarding, &["checkout"]).with(&["-p", "--patch", "--pathspec-from-file"]),
        row(Discarding, &["reset"]).with(&["--hard"]),
        row(Discarding, &["read-tree"]).with(&["-u"]),
        row(Discarding, &["restore"]).with(&["-W", "--worktree"]),
        row(Changing, &["restore"]).with(&["-S", "--staged"]),
        row(Shared, &["stash drop", "stash clear", "stash store"]),
        row(Changing, &["stash pop", "stash apply", "stash branch"]),
        row(Discarding, &["stash push", "stash save", "stash", "restore"]),
        row(Discarding, &["clean"]).adding_no_files(),

        row(Changing, &["am", "apply", "checkout", "checkout-index", "mv", "rebase", "reset",
            "revert", "switch", "bisect start", "bisect good", "bisect bad", "bisect reset",
            "bisect run", "submodule add", "submodule update", "submodule deinit",
            "sparse-checkout set", "sparse-checkout add", "sparse-checkout disable"]),
        row(Changing, &["add", "rm", "update-index", "filter-branch"]).adding_no_files(),
        row(Shared, &["gc", "prune", "update-ref", "remote add", "remote remove", "remote rm",
            "remote rename", "remote set-url", "remote prune", "worktree remove", "worktree move",
            "worktree prune", "worktree lock", "worktree unlock", "notes add", "notes remove",
            "reflog expire", "reflog delete"]),
        row(Nothing, &["status", "log", "diff", "show", "blame", "grep", "branch", "tag", "config",
            "remote", "fetch", "rev-parse", "rev-list", "ls-files", "ls-tree", "ls-remote",
            "cat-file", "describe", "shortlog", "reflog", "merge-base", "check-ignore",
            "symbolic-ref", "worktree list"]),
    ]
};

#[rustfmt::skip]
const JJ: &[Row] = {
    use Change::{Changing, Discarding, Nothing, Shared, Unknown};
    &[
        row(Unknown, &["git clone"]).creating(1),
        row(Shared, &["workspace add"]).creating(0),
        row(Shared, &["git push"]).recording_work(),
        row(Changing, &["commit", "ci", "describe", "desc"]).recording_work(),
        row(Discarding, &["restore", "abandon"]),
        row(Changing, &["new", "edit", "next", "prev", "rebase", "undo", "op restore"]),
        row(Changing, &["squash", "split", "absorb", "revert"]).adding_no_files(),
        row(Shared, &["duplicate", "bookmark create", "bookmark set", "bookmark move",
            "bookmark delete", "bookmark forget", "bookmark rename", "workspace forget"]),
        row(Nothing, &["status", "st", "log", "diff", "show", "root", "op log", "bookmark list",
            "file list", "git fetch"]),
    ]
};

#[rustfmt::skip]
const GH: &[Row] = {
    use Change::{Changing, Discarding, Nothing, Shared, Unknown};
    &[
        row(Unknown, &["repo clone"]).creating(1),
        // It names its repo, so its folder does not matter.
        row(Nothing, &["pr create", "pr merge"]).with(&["-R", "--repo"]),
        row(Shared, &["pr create", "pr merge"]).recording_work(),
        row(Discarding, &["pr checkout"]).with(FORCE),
        row(Changing, &["pr checkout"]),
        row(Nothing, &["pr view", "pr list", "pr diff", "pr checks", "pr status", "issue", "api",
            "auth"]),
    ]
};
