//! What well-known programs do with their words. Adding a program is one entry in one of the
//! groups. Every list in an entry is a string of words with spaces between them.

mod files;
mod formatters;
mod managers;
mod readers;
mod runners;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Scanner, Split, Word};

/// What a program's operands are, and whether it works on its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its words are text, and its folder does not matter, as for `echo`.
    Text,
    /// Its paths are on another machine or in a container, as for `docker`.
    Remote,
    /// It asks whether files exist, as `test` does.
    Test,
    /// Its operands are files, as for `cat`.
    Files,
    /// It looks through its operands, or through its folder if it has none, as `rg` does.
    Search,
    /// It works on the project in its folder, as `make` does.
    Project,
    /// It is not in the table.
    Unknown,
}

/// What a call does with its operands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Reads,
    /// Nothing that can be told.
    Other,
    Builds,
    ChangesPackage,
    /// It writes them all, and they need not exist.
    Creates,
    /// It writes the first, and reads the others.
    CreatesFirst,
    /// It writes the one that starts with `of=`.
    Dumps,
    Removes,
    /// It copies them to the last, or into it.
    Copies,
    /// It copies them to the last, which may be on another machine.
    Syncs,
    Links,
    Moves,
    /// It changes them where they are.
    Rewrites,
    /// It puts another file beside each, as `gzip` does.
    Compresses,
    /// It rewrites them, or its folder if there are none.
    Formats,
    /// It writes its output, or else the first, or else its folder.
    Patches,
    /// It writes its output, or else its folder.
    Extracts,
    /// It writes the file that is otherwise its input.
    Archives,
    /// It deletes what it lists.
    Prunes,
}

impl Action {
    pub(super) fn writes_files(self) -> bool {
        !matches!(self, Self::Reads | Self::Other | Self::Builds | Self::ChangesPackage)
    }
}

/// Under one of these subcommands and with one of these options, a program does this. An empty
/// list asks for nothing. `mod/tidy` is two words, `run/` is `run` alone, and `/` is no operand.
type Rule = (&'static str, &'static str, Action);

#[derive(Clone, Copy)]
pub(super) struct Program {
    names: &'static str,
    pub(super) role: Role,
    /// What it does when no rule applies.
    pub(super) usual: Action,
    /// The first that applies wins.
    rules: &'static [Rule],
    /// Options that take a value, besides those in the other lists.
    values: &'static str,
    /// Letters whose value is the rest of their word, and never the next word.
    attached: &'static str,
    /// Options whose value is the folder to work in.
    pub(super) chdir: &'static str,
    /// Options that name its project's folder or manifest, and leave its operands where they are.
    pub(super) project: &'static str,
    /// Options whose value is a file to read, from the folder that it starts in.
    pub(super) input: &'static str,
    /// Options whose value is a file to write.
    pub(super) output: &'static str,
    /// Options whose value is the folder to copy into.
    pub(super) target: &'static str,
    /// The first operand is a pattern, a script or a mode, unless one of these options gives it.
    pub(super) pattern: Option<&'static str>,
    /// Options that make it search its folder.
    pub(super) recursive: &'static str,
    /// It prints the names of files, with one of these options if there are any.
    pub(super) lists: Option<&'static str>,
    /// Options that are followed by a command to run on what it finds.
    pub(super) runs: &'static str,
    /// It starts another program, under one of these subcommands if there are any.
    pub(super) starts: Option<&'static str>,
    /// Its options may change what the started command means, so that command is not worked out.
    pub(super) is_wrapper: bool,
    /// It takes an installed tool's name where a subcommand or a script would stand.
    pub(super) finds_tools: bool,
    /// It may write more than can be named, with one of these options if there are any.
    pub(super) may_write: Option<&'static str>,
    /// Its operands end where its first option starts, as those of `find` do.
    pub(super) operands_first: bool,
    /// Its options end at its first operand.
    options_first: bool,
    /// Its first word may be options without a dash.
    bare_letters: bool,
    /// A backup's suffix may follow `-i` as a word of its own, as it does for BSD's sed.
    loose_suffix: bool,
    clusters: bool,
}

const UNKNOWN: Program = Program {
    names: "",
    role: Role::Unknown,
    usual: Action::Other,
    rules: &[],
    values: "",
    attached: "",
    chdir: "",
    project: "",
    input: "",
    output: "",
    target: "",
    pattern: None,
    recursive: "",
    lists: None,
    runs: "",
    starts: None,
    is_wrapper: false,
    finds_tools: false,
    may_write: None,
    operands_first: false,
    options_first: false,
    bare_letters: false,
    loose_suffix: false,
    clusters: true,
};
const FILES: Program = Program { role: Role::Files, usual: Action::Reads, ..UNKNOWN };
const PROJECT: Program = Program { role: Role::Project, clusters: false, ..UNKNOWN };
const BUILDER: Program = Program { usual: Action::Builds, ..PROJECT };

const GROUPS: &[&[Program]] =
    &[readers::ALL, files::ALL, managers::ALL, formatters::ALL, runners::ALL];

/// Other names of the table's package managers.
const ALIASES: &[(&str, &str)] = &[
    ("yarnpkg", "yarn"),
    ("pip2", "pip"),
    ("mvnd", "mvn"),
    ("bundler", "bundle"),
    ("composer.phar", "composer"),
];

impl Program {
    /// A program that works on a project is also found by an alias, or with a version.
    pub(super) fn named(name: &str) -> &'static Self {
        let by_other_name = || {
            let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
            let usual = alias.map(|(_, usual)| *usual).or_else(|| without_version(name))?;
            Self::listed(usual).filter(|program| program.role == Role::Project)
        };
        Self::listed(name).or_else(by_other_name).unwrap_or(&UNKNOWN)
    }

    /// The row that has exactly this name.
    pub(super) fn listed(name: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<HashMap<&str, &Program>> = LazyLock::new(|| {
            let mut by_name = HashMap::with_capacity(256);
            for program in GROUPS.iter().copied().flatten() {
                for name in program.names.split_ascii_whitespace() {
                    by_name.entry(name).or_insert(program);
                }
            }
            by_name
        });
        BY_NAME.get(name).copied()
    }

    pub(super) fn is_formatter(name: &str) -> bool {
        formatters::ALL.iter().any(|program| is_in(program.names, name))
    }

    pub(super) fn takes_value(&self, option: &str) -> bool {
        let pattern = self.pattern.unwrap_or_default();
        let lists =
            [self.values, self.chdir, self.project, self.input, self.output, self.target, pattern];
        lists.iter().any(|list| is_in(list, option)) && !is_in(self.attached, option)
    }

    /// A scanner that reads options as this program does.
    pub(super) fn scanner<'a>(&self, words: &'a [Word]) -> Scanner<'a, impl Fn(&str) -> bool> {
        Scanner::new(words, |option| self.takes_value(option))
            .with_clusters(self.clusters)
            .with_attached_only(self.attached)
            .with_options_first(self.options_first)
    }

    /// Its arguments, with the `xf FILE` of tar written as `-x -f FILE`, and no loose suffix.
    pub(super) fn spell_out<'a>(&self, mut arguments: &'a [Word]) -> Cow<'a, [Word]> {
        let first = arguments.first().and_then(Word::as_str).unwrap_or("-");
        // rustup's `+nightly` is no word of cargo's.
        if first.starts_with('+') && self.role == Role::Project {
            arguments = &arguments[1..];
        }
        let mut words = Cow::from(arguments);
        if self.bare_letters && !first.starts_with('-') {
            let mut spelled = Vec::new();
            arguments = &arguments[1..];
            for letter in first.chars() {
                let option = format!("-{letter}");
                spelled.push(Word::known(&option));
                if self.takes_value(&option) {
                    spelled.extend(arguments.split_off_first().cloned());
                }
            }
            spelled.extend_from_slice(arguments);
            words = spelled.into();
        }
        if self.loose_suffix
            && let Some(at) = loose_suffix(&words)
        {
            words.to_mut().remove(at);
        }
        words
    }

    /// What this call of it does, and how many of the operands are its subcommand.
    pub(super) fn action(&self, split: &Split<'_>) -> (Action, usize) {
        for &(subcommands, options, action) in self.rules {
            if !options.is_empty() && !split.has_any(options) && !passes_on(split, options) {
                continue;
            }
            if subcommands.is_empty() {
                return (action, 0);
            }
            if let Some(found) =
                subcommands.split_ascii_whitespace().find(|path| starts_with(split, path))
            {
                return (action, found.split_terminator('/').count());
            }
        }
        (self.usual, 0)
    }
}

/// Where the `.bak` of `-i .bak SCRIPT FILE` is. After a script, such a word is a file.
fn loose_suffix(words: &[Word]) -> Option<usize> {
    let at = words.iter().position(|word| !word.bytes().starts_with(b"-"))?;
    let [.., option, suffix, _, _] = words.get(..at + 3)? else { return None };
    let is_suffix = suffix.bytes().starts_with(b".") && !suffix.bytes().contains(&b'/');
    let is_in_place = option.bytes().ends_with(b"i") && !option.bytes().starts_with(b"--");
    if is_in_place && is_suffix { Some(at) } else { None }
}

/// Whether `--check` is among the options and is handed on, as in `cargo fmt -- --check`.
fn passes_on(split: &Split<'_>, options: &str) -> bool {
    is_in(options, "--check") && split.operands.iter().any(|word| word.bytes() == b"--check")
}

fn starts_with(split: &Split<'_>, subcommand: &str) -> bool {
    let parts = subcommand.as_bytes().split(|&byte| byte == b'/');
    parts.enumerate().all(|(at, part)| match split.operands.get(at) {
        Some(word) => word.as_str().map(str::as_bytes) == Some(part),
        None => part.is_empty(),
    })
}

/// Whether one of the table's lists has this word.
pub(super) fn is_in(list: &str, word: &str) -> bool {
    // Most lists lack even the word's last letter, which is far quicker to learn than their words.
    let Some(last) = word.as_bytes().last() else { return false };
    list.as_bytes().contains(last)
        && list.contains(word)
        && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// `python` for `python3.12`. A version needs its dot, since `test1` is no version of `test`.
fn without_version(name: &str) -> Option<&str> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if name[stem.len()..].contains('.') { Some(stem) } else { None }
}
