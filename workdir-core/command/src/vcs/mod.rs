//! What a call of git, jj or gh changes, and where.

mod table;
mod target;

use std::path::{Path, PathBuf};

use workdir_core::{Request, paths};

pub use self::table::Change;
use self::table::{FORCE, Row, TOOLS, Tool};
use crate::chdir::moved_by;
use crate::{Argument, Invocation, Scanner, Split, Word};

/// One call of a version control tool.
#[derive(Clone, Debug)]
pub struct VcsCall {
    /// The program and its subcommand, such as `git commit` or `git stash pop`.
    pub name: String,
    /// What it changes.
    pub change: Change,
    /// Whether it commits or publishes.
    pub records_work: bool,
    /// Whether it may put new files in the working tree.
    pub adds_files: bool,
    /// The folder that it works in, after any `-C`.
    pub folder: Option<PathBuf>,
    /// A path in each repository that it acts on: its folder, what `--git-dir` and `--work-tree`
    /// name, or the worktree that it removes by force.
    pub repositories: Vec<PathBuf>,
    /// The checkout that it makes, as `git clone` does.
    pub new_checkout: Option<PathBuf>,
    /// The worktree that it removes.
    pub removed_worktree: Option<PathBuf>,
    /// The branch that it switches to.
    pub new_branch: Option<String>,
    /// Its operands that are paths, and not branches.
    pub pathspecs: Vec<Word>,
    /// Its operands after the subcommand.
    pub operands: Vec<Word>,
    options: Vec<String>,
}

/// The subcommands' options that take a value, so that a message is not read as an option.
#[rustfmt::skip]
const VALUE_OPTIONS: &[&str] = &[
    "--message", "--file", "--body", "--title", "--branch", "--depth", "--origin", "--format",
    "--sort", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "--author",
    "--repo", "-R", "--type", "--default", "--source", "--exclude", "--reason", "--orphan",
    "--create", "--force-create",
];
const NEW_BRANCH: &[&str] = &["-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"];
const ONLY_LOOKS: &[&str] = &["--help", "-h", "--dry-run"];
const TAKE_ONLY_PATHS: &[&str] =
    &["add", "rm", "mv", "restore", "commit", "status", "ls-files", "clean", "stash push"];

impl Invocation {
    /// Gives a call of git the request's `GIT_DIR` and `GIT_WORK_TREE`, unless it sets its own.
    pub fn inherit_repository(&mut self, request: &Request) {
        let Some(tool) = Tool::of(self) else { return };
        for (_, variable) in tool.repository {
            if let Some(value) = self.var(variable, request) {
                self.export(variable, value);
            }
        }
    }
}

impl VcsCall {
    /// Whether it was given one of these options.
    pub fn has_option(&self, names: &[&str]) -> bool {
        self.options.iter().any(|option| names.contains(&option.as_str()))
    }

    /// Whether it resolves a conflict by taking one side's version of a file.
    pub fn picks_side(&self) -> bool {
        matches!(&*self.name, "git checkout" | "git restore")
            && self.has_option(&["--ours", "--theirs"])
    }

    /// How many times it was told to use force.
    pub fn force_count(&self) -> usize {
        self.options.iter().filter(|option| FORCE.contains(&option.as_str())).count()
    }

    pub(crate) fn read(call: &Invocation) -> Option<Self> {
        let tool = Tool::of(call)?;
        let (global, words) = tool.split_global(call.arguments());
        let folder = moved_by(call.folder(), global.values(tool.chdir));
        let first = words.first().and_then(Word::as_str).unwrap_or_default();
        let mut split = Scanner::new(words, |option| tool.takes_value(first, option)).split();
        for (name, value) in global.options {
            // A short option before the subcommand is not the subcommand's of that name.
            if name.len() > 2 || tool.names_repository(&name) {
                split.options.push((name, value));
            }
        }
        let mut vcs = Self {
            name: tool.name.to_owned(),
            change: Change::Unknown,
            records_work: false,
            adds_files: true,
            repositories: Vec::new(),
            new_checkout: None,
            removed_worktree: None,
            new_branch: None,
            pathspecs: Vec::new(),
            operands: Vec::new(),
            options: split.options.iter().map(|(name, _)| name.clone()).collect(),
            folder,
        };
        if let Some(separator) = split.separator {
            vcs.pathspecs = split.operands[separator..].iter().map(|&word| word.clone()).collect();
        }
        if let Some((row, (subcommand, operands))) =
            tool.rows.iter().find_map(|row| Some((row, row.fit(&split)?)))
        {
            vcs.name = format!("{} {subcommand}", tool.name);
            vcs.operands = operands.iter().map(|&word| word.clone()).collect();
            if TAKE_ONLY_PATHS.contains(&subcommand) {
                vcs.pathspecs.clone_from(&vcs.operands);
            }
            vcs.apply(row, &split);
        }
        if split.has(ONLY_LOOKS) || words.is_empty() {
            vcs.change = Change::Nothing;
            vcs.records_work = false;
            vcs.adds_files = false;
        }
        vcs.repositories = vcs.find_repositories(tool, call, &split);
        Some(vcs)
    }

    fn apply(&mut self, row: &Row, split: &Split<'_>) {
        self.change = row.change;
        self.records_work = row.records_work;
        self.adds_files = !row.adds_no_files;
        if let Some(index) = row.creates {
            self.new_checkout = self.new_folder(index).and_then(|word| self.path(&word));
        }
        match &*self.name {
            "git checkout" | "git switch" => self.read_switch(split),
            "git worktree remove" => {
                self.removed_worktree = self.operands.first().and_then(|word| self.path(word));
            }
            // With a URL it names its repo, so its folder does not matter.
            "gh pr merge" if self.operands.iter().any(is_url) => {
                self.change = Change::Unknown;
                self.records_work = false;
            }
            _ => {}
        }
        if self.picks_side() {
            self.change = Change::Changing;
        }
    }

    /// Tells a switch of branch from `git checkout PATH`, which discards that path's edits.
    fn read_switch(&mut self, split: &Split<'_>) {
        if let Some(branch) = split.values(NEW_BRANCH).last() {
            self.new_branch = branch.as_str().map(str::to_owned);
            return;
        }
        let Some((first, rest)) = self.operands.split_first() else { return };
        if self.name == "git checkout" && split.separator.is_none() {
            if self.may_be_path(first) {
                self.pathspecs.clone_from(&self.operands);
            } else {
                self.pathspecs = rest.to_vec();
            }
        }
        if self.pathspecs.is_empty() {
            self.new_branch = first.as_str().map(str::to_owned);
        } else {
            self.change = Change::Discarding;
        }
    }

    fn may_be_path(&self, word: &Word) -> bool {
        let (Some(folder), Some(text)) = (&self.folder, word.as_str()) else { return false };
        text.starts_with(['.', ':'])
            || text.contains(['*', '?', '['])
            || folder.join(text).symlink_metadata().is_ok()
    }

    fn find_repositories(&self, tool: &Tool, call: &Invocation, split: &Split<'_>) -> Vec<PathBuf> {
        if self.name == "git worktree remove" && self.change == Change::Discarding {
            return self.removed_worktree.iter().cloned().collect();
        }
        let mut repositories = Vec::new();
        let mut named = Vec::new();
        for (options, variable) in tool.repository {
            let word = split.values(options).last().or(call.own_var(variable));
            if let Some(word) = word.filter(|word| word.as_str() != Some("")) {
                named.push(*variable);
                repositories.extend(self.path(word));
            }
        }
        // Git finds from its folder whichever of the two it is not given.
        let uses_folder = match named[..] {
            [] | ["GIT_WORK_TREE"] => true,
            ["GIT_DIR"] => self.changes_files(),
            _ => false,
        };
        if uses_folder {
            repositories.extend(self.folder.clone());
        }
        repositories
    }

    /// The files that it names and changes, or else the checkouts whose files it may change.
    pub fn written_paths(&self) -> Vec<PathBuf> {
        if !self.changes_files() {
            return Vec::new();
        }
        if self.pathspecs.is_empty() {
            return self.repositories.clone();
        }
        self.pathspecs.iter().filter_map(|word| self.path(word)).collect()
    }

    fn changes_files(&self) -> bool {
        match self.change {
            Change::Landing | Change::Discarding => true,
            Change::Changing => self.adds_files || self.name == "git rm",
            Change::Nothing | Change::Unknown | Change::Shared => false,
        }
    }

    /// The path that one of its words names, if that can be worked out.
    pub fn path(&self, word: &Word) -> Option<PathBuf> {
        paths::from_folder(self.folder.as_deref(), Path::new(word.as_os_str()?))
    }

    /// The operand that names a new checkout, or else the name that its URL gives it.
    fn new_folder(&self, index: usize) -> Option<Word> {
        if let Some(word) = self.operands.get(index) {
            return Some(word.clone());
        }
        let Some(before) = index.checked_sub(1) else { return Some(Word::known(".")) };
        let url = self.operands.get(before)?.as_str()?.trim_end_matches('/');
        Some(Word::known(url.trim_end_matches(".git").rsplit(['/', ':']).next()?))
    }
}

fn is_url(word: &Word) -> bool {
    word.as_str().is_some_and(|text| text.starts_with("https://"))
}

impl Tool {
    fn of(call: &Invocation) -> Option<&'static Self> {
        let program = call.program()?;
        TOOLS.iter().find(|tool| tool.name == program)
    }

    fn names_repository(&self, option: &str) -> bool {
        self.repository.iter().any(|(options, _)| options.contains(&option))
    }

    fn takes_value(&self, subcommand: &str, option: &str) -> bool {
        match (subcommand, option) {
            // `git branch -m` renames, and `git checkout -m` merges.
            ("branch" | "checkout" | "switch" | "restore", "-m" | "-t") => false,
            ("switch", "-c" | "-C") | ("restore", "-s") | ("clean", "-e") => true,
            (_, "-m" | "-b" | "-B" | "-F" | "-t") => true,
            _ => VALUE_OPTIONS.contains(&option) || self.names_repository(option),
        }
    }

    /// The options before the subcommand, and the words from the subcommand on.
    fn split_global<'a>(&self, words: &'a [Word]) -> (Split<'a>, &'a [Word]) {
        let takes_value = |option: &str| {
            self.chdir.contains(&option)
                || self.value_options.contains(&option)
                || self.names_repository(option)
        };
        let mut scanner = Scanner::new(words, takes_value);
        let mut global = Split::default();
        loop {
            let rest = scanner.rest();
            match scanner.next() {
                Some(Argument::Option(name, value)) => global.options.push((name, value)),
                _ => return (global, rest),
            }
        }
    }
}
