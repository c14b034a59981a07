//! Which subcommands of git, jj and gh change something.
//! One that is in no row, such as an alias, is [`Change::Unknown`].

use std::path::{Path, PathBuf};

use workdir_core::{Request, paths};

use crate::chdir::moved_by;
use crate::{Argument, Invocation, Scanner, Split, Word};

/// What a subcommand changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It only looks.
    Nothing,
    /// It is in no row of the table.
    Unknown,
    /// It changes the index, refs or settings, or deletes files.
    Repository,
    /// It may also put new files in the working tree.
    Files,
    /// It makes a commit.
    Commit,
    /// It publishes commits.
    Push,
}

/// One call of a version control tool.
#[derive(Debug)]
pub struct VcsCall {
    /// The program and its subcommand, such as `git commit`.
    pub name: String,
    /// What it changes.
    pub change: Change,
    /// Whether it may throw away uncommitted work, as `git reset --hard` does.
    pub discards: bool,
    /// The folder that it works in, after any `-C`.
    pub folder: Option<PathBuf>,
    /// A path in each repository that it acts on: its folder, or what `--git-dir` and
    /// `--work-tree` name.
    pub repositories: Vec<PathBuf>,
    /// The checkout that it makes, as `git clone` does.
    pub new_checkout: Option<PathBuf>,
    /// Its operands that are certainly paths, and not branches.
    pub pathspecs: Vec<Word>,
}

struct Tool {
    name: &'static str,
    /// Options whose value is the folder to work in.
    chdir: &'static [&'static str],
    /// Other options that take a value before the subcommand.
    value_options: &'static [&'static str],
    /// Options that name the repository, each with its variable.
    repository: &'static [(&'static [&'static str], &'static str)],
    rows: &'static [Row],
}

/// The first row that fits decides.
#[derive(Clone, Copy)]
struct Row {
    subcommands: &'static [&'static str],
    change: Change,
    /// The row fits only with one of these options, if there are any.
    options: &'static [&'static str],
    /// The row fits only with at least this many operands.
    operands: usize,
    /// Which operand is the folder of a new checkout. Without it, the one before names it.
    creates: Option<usize>,
}

#[rustfmt::skip]
const fn row(subcommands: &'static [&'static str], change: Change) -> Row {
    Row { subcommands, change, options: &[], operands: 0, creates: None }
}

impl Row {
    const fn with(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    const fn with_operands(self, operands: usize) -> Self {
        Self { operands, ..self }
    }

    const fn creating(self, operand: usize) -> Self {
        Self { creates: Some(operand), ..self }
    }
}

/// The subcommands' options that take a value, so that a message is not read as an option.
const VALUE_OPTIONS: &[&str] = &[
    "--message",
    "--file",
    "--body",
    "--title",
    "--branch",
    "--depth",
    "--origin",
    "--format",
    "--sort",
    "--contains",
    "--no-contains",
    "--merged",
    "--no-merged",
    "--points-at",
    "--author",
    "--repo",
    "-R",
];
const ONLY_LOOKS: &[&str] = &["--help", "-h", "--dry-run"];
const TAKE_ONLY_PATHS: &[&str] =
    &["add", "rm", "mv", "restore", "commit", "status", "ls-files", "clean"];

const TOOLS: &[Tool] = {
    use Change::{Commit, Files, Nothing, Push, Repository, Unknown};
    &[
        Tool {
            name: "git",
            chdir: &["-C"],
            value_options: &["-c", "--namespace", "--config-env"],
            repository: &[(&["--git-dir"], "GIT_DIR"), (&["--work-tree"], "GIT_WORK_TREE")],
            rows: &[
                row(
                    &[
                        "add",
                        "clean",
                        "rm",
                        "mv",
                        "push",
                        "prune",
                        "worktree prune",
                        "remote prune",
                    ],
                    Nothing,
                )
                .with(&["-n"]),
                row(&["apply"], Nothing).with(&["--check", "--stat", "--numstat", "--summary"]),
                row(&["rebase", "am"], Nothing).with(&["--show-current-patch"]),
                row(&["commit"], Nothing).with(&["--short", "--porcelain"]),
                row(&["branch", "tag"], Repository).with(&[
                    "-d",
                    "-D",
                    "--delete",
                    "-m",
                    "-M",
                    "--move",
                    "-c",
                    "-C",
                    "--copy",
                    "-u",
                    "--set-upstream-to",
                    "--unset-upstream",
                ]),
                row(&["tag"], Repository).with(&["-a", "-s", "-f"]),
                row(&["branch", "tag"], Nothing).with(&[
                    "-l",
                    "--list",
                    "-a",
                    "--all",
                    "-r",
                    "--remotes",
                    "-v",
                    "--verbose",
                    "--verify",
                    "-n",
                    "--show-current",
                    "--contains",
                    "--no-contains",
                    "--merged",
                    "--no-merged",
                    "--points-at",
                ]),
                row(&["branch", "tag"], Repository).with_operands(1),
                row(&["config"], Nothing).with(&[
                    "--global",
                    "--system",
                    "-f",
                    "--file",
                    "-l",
                    "--list",
                    "--get",
                    "--get-all",
                    "--get-regexp",
                    "--get-urlmatch",
                ]),
                row(&["config"], Repository).with(&["--unset", "--unset-all", "--remove-section"]),
                row(&["config get", "stash list", "stash show", "stash create"], Nothing),
                row(&["config", "symbolic-ref"], Repository).with_operands(2),
                row(&["clone"], Unknown).creating(1),
                row(&["init"], Unknown).creating(0),
                row(&["worktree add"], Files).creating(0),
                row(&["commit"], Commit),
                row(&["push"], Push),
                row(
                    &[
                        "am",
                        "apply",
                        "checkout",
                        "checkout-index",
                        "cherry-pick",
                        "merge",
                        "mv",
                        "pull",
                        "rebase",
                        "reset",
                        "restore",
                        "revert",
                        "stash",
                        "switch",
                        "bisect start",
                        "bisect good",
                        "bisect bad",
                        "bisect reset",
                        "bisect run",
                        "submodule add",
                        "submodule update",
                        "submodule deinit",
                        "sparse-checkout set",
                        "sparse-checkout add",
                        "sparse-checkout disable",
                    ],
                    Files,
                ),
                row(
                    &[
                        "add",
                        "rm",
                        "clean",
                        "gc",
                        "prune",
                        "update-ref",
                        "update-index",
                        "filter-branch",
                        "remote add",
                        "remote remove",
                        "remote rm",
                        "remote rename",
                        "remote set-url",
                        "worktree remove",
                        "worktree move",
                        "notes add",
                        "notes remove",
                        "reflog expire",
                        "reflog delete",
                    ],
                    Repository,
                ),
                row(
                    &[
                        "status",
                        "log",
                        "diff",
                        "show",
                        "blame",
                        "grep",
                        "branch",
                        "tag",
                        "config",
                        "remote",
                        "fetch",
                        "rev-parse",
                        "rev-list",
                        "ls-files",
                        "ls-tree",
                        "ls-remote",
                        "cat-file",
                        "describe",
                        "shortlog",
                        "reflog",
                        "merge-base",
                        "check-ignore",
                        "symbolic-ref",
                        "worktree list",
                    ],
                    Nothing,
                ),
            ],
        },
        Tool {
            name: "jj",
            chdir: &[],
            value_options: &["--at-op", "--at-operation", "--color", "--config"],
            repository: &[(&["-R", "--repository"], "")],
            rows: &[
                row(&["git clone"], Unknown).creating(1),
                row(&["workspace add"], Files).creating(0),
                row(&["commit", "ci", "describe", "desc"], Commit),
                row(&["git push"], Push),
                row(
                    &[
                        "new",
                        "edit",
                        "next",
                        "prev",
                        "rebase",
                        "restore",
                        "undo",
                        "abandon",
                        "op restore",
                    ],
                    Files,
                ),
                row(
                    &[
                        "squash",
                        "split",
                        "absorb",
                        "duplicate",
                        "revert",
                        "bookmark create",
                        "bookmark set",
                        "bookmark move",
                        "bookmark delete",
                        "bookmark forget",
                        "bookmark rename",
                    ],
                    Repository,
                ),
                row(
                    &[
                        "status",
                        "st",
                        "log",
                        "diff",
                        "show",
                        "root",
                        "op log",
                        "bookmark list",
                        "file list",
                    ],
                    Nothing,
                ),
            ],
        },
        Tool {
            name: "gh",
            chdir: &[],
            value_options: &[],
            repository: &[],
            rows: &[
                row(&["repo clone"], Unknown).creating(1),
                // It names its repo, so its folder does not matter.
                row(&["pr create", "pr merge"], Nothing).with(&["-R", "--repo"]),
                row(&["pr create", "pr merge"], Push),
                row(&["pr checkout"], Files),
                row(
                    &[
                        "pr view",
                        "pr list",
                        "pr diff",
                        "pr checks",
                        "pr status",
                        "issue",
                        "api",
                        "auth",
                    ],
                    Nothing,
                ),
            ],
        },
    ]
};

impl Invocation {
    /// Gives a call of git the request's `GIT_DIR` and `GIT_WORK_TREE`, unless it sets its own.
    pub fn inherit_repository(&mut self, request: &Request) {
        let Some(tool) = TOOLS.iter().find(|tool| Some(tool.name) == self.program()) else {
            return;
        };
        for (_, variable) in tool.repository {
            if let Some(value) = self.var(variable, request) {
                self.export(variable, value);
            }
        }
    }
}

impl VcsCall {
    pub(super) fn read(call: &Invocation) -> Option<Self> {
        let tool = TOOLS.iter().find(|tool| Some(tool.name) == call.program())?;
        let (global, words) = tool.split_global(call.arguments());
        let subcommand = words.first().and_then(Word::as_str).unwrap_or_default();
        let takes_value = |option: &str| {
            // `git branch -m` renames, and takes no message.
            let is_short =
                ["-m", "-b", "-B", "-F", "-t"].contains(&option) && subcommand != "branch";
            is_short || VALUE_OPTIONS.contains(&option) || tool.names_repository(option)
        };
        let mut split = Scanner::new(words, takes_value).split();
        let folder = moved_by(call.folder(), global.values(tool.chdir));
        split.options.extend(
            global
                .options
                .into_iter()
                .filter(|(name, _)| name.len() > 2 || tool.names_repository(name)),
        );
        let path = |word: &Word| paths::from_folder(folder.as_deref(), word.as_os_str()?.as_ref());

        let named = tool.repository.iter().filter_map(|(options, variable)| {
            let word = split.values(options).last().or(call.own_var(variable))?;
            (word.as_str() != Some("")).then_some((*variable, word))
        });
        let named: Vec<_> = named.collect();
        let fitting = tool.rows.iter().find_map(|row| Some((row, row.operands_in(&split)?)));
        let first_path =
            if TAKE_ONLY_PATHS.contains(&subcommand) { Some(1) } else { split.separator };
        let is_remote =
            |word: &&Word| word.as_str().is_some_and(|text| text.starts_with("https://"));
        let change = match fitting {
            _ if split.has(ONLY_LOOKS) || words.is_empty() => Change::Nothing,
            // `gh pr merge URL` names its repo too.
            Some((_, operands)) if tool.name == "gh" && operands.iter().any(is_remote) => {
                Change::Unknown
            }
            Some((row, _)) => row.change,
            None => Change::Unknown,
        };
        let discards = change != Change::Nothing && discards(tool, &split, folder.as_deref());
        let is_named = |variable| named.iter().any(|(name, _)| *name == variable);
        let changes_files = discards || change == Change::Files || subcommand == "rm";
        // Git finds from its folder whichever of the two it is not given.
        let uses_folder = match (is_named("GIT_DIR"), is_named("GIT_WORK_TREE")) {
            (true, true) => false,
            (true, false) => changes_files,
            (false, true) => true,
            (false, false) => named.is_empty(),
        };
        let mut repositories: Vec<_> = named.iter().filter_map(|(_, word)| path(word)).collect();
        if uses_folder {
            repositories.extend(folder.clone());
        }
        Some(Self {
            name: match fitting {
                Some((_, operands)) => {
                    let own = split.operands.iter().take(split.operands.len() - operands.len());
                    let own: Vec<_> = own.filter_map(|word| word.as_str()).collect();
                    format!("{} {}", tool.name, own.join(" "))
                }
                None => tool.name.to_owned(),
            },
            change,
            discards,
            new_checkout: fitting.and_then(|(row, operands)| path(&row.new_folder(operands)?)),
            pathspecs: split
                .operands
                .iter()
                .skip(first_path.unwrap_or(usize::MAX))
                .map(|&word| word.clone())
                .collect(),
            repositories,
            folder,
        })
    }
}

/// Whether a call that changes something may throw away uncommitted work.
fn discards(tool: &Tool, split: &Split<'_>, folder: Option<&Path>) -> bool {
    let Some((subcommand, operands)) = split.operands.split_first() else { return false };
    let first = operands.first().and_then(|word| word.as_str()).unwrap_or_default();
    let is_forced = split.has(&["-f", "--force", "--discard-changes"]);
    let may_be_path = |word: &&Word| {
        let (Some(folder), Some(text)) = (folder, word.as_str()) else { return true };
        text.starts_with(['.', ':'])
            || text.contains(['*', '?', '['])
            || folder.join(text).symlink_metadata().is_ok()
    };
    match (tool.name, subcommand.as_str().unwrap_or_default()) {
        ("git", "clean") | ("jj", "restore" | "abandon") => true,
        ("git", "reset") => split.has(&["--hard", "--merge"]),
        ("git", "restore") => !split.has(&["-S", "--staged"]) || split.has(&["-W", "--worktree"]),
        ("git", "checkout") => {
            is_forced
                || split.has(&["-p", "--patch", "--pathspec-from-file"])
                || split.separator.is_some()
                || operands.len() > 1
                || operands.iter().any(may_be_path)
        }
        ("git", "switch" | "rm" | "checkout-index" | "submodule") => is_forced,
        ("git", "worktree") => is_forced && first == "remove",
        ("git", "read-tree") => split.has(&["-u"]),
        ("git", "stash") => !["pop", "apply", "branch", "store"].contains(&first),
        ("gh", "pr") => is_forced && first == "checkout",
        _ => false,
    }
}

impl Tool {
    fn names_repository(&self, option: &str) -> bool {
        self.repository.iter().any(|(options, _)| options.contains(&option))
    }

    /// The options before the subcommand, and the words from the subcommand on.
    fn split_global<'a>(&self, words: &'a [Word]) -> (Split<'a>, &'a [Word]) {
        let takes_value = |option: &str| {
            self.chdir.contains(&option)
                || self.value_options.contains(&option)
                || self.names_repository(option)
        };
        let (mut scanner, mut global) = (Scanner::new(words, takes_value), Split::default());
        loop {
            let rest = scanner.rest();
            match scanner.next() {
                Some(Argument::Option(name, value)) => global.options.push((name, value)),
                _ => return (global, rest),
            }
        }
    }
}

impl Row {
    /// The operands after the subcommand, if the row fits.
    fn operands_in<'a, 'w>(&self, split: &'a Split<'w>) -> Option<&'a [&'w Word]> {
        if !self.options.is_empty() && !split.has(self.options) {
            return None;
        }
        let operands = self.subcommands.iter().find_map(|subcommand| {
            subcommand.split_ascii_whitespace().try_fold(&split.operands[..], |operands, word| {
                let (first, rest) = operands.split_first()?;
                (first.as_str() == Some(word)).then_some(rest)
            })
        });
        operands.filter(|operands| operands.len() >= self.operands)
    }

    fn new_folder(&self, operands: &[&Word]) -> Option<Word> {
        let index = self.creates?;
        let from_url = || {
            let url = operands.get(index.checked_sub(1)?)?.as_str()?.trim_end_matches('/');
            Some(Word::known(url.trim_end_matches(".git").rsplit(['/', ':']).next()?))
        };
        let here = || (index == 0).then(|| Word::known("."));
        operands.get(index).map(|&word| word.clone()).or_else(from_url).or_else(here)
    }
}
