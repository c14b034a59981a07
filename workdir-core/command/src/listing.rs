//! The folders whose files a call prints the names of.

use std::path::{Path, PathBuf};

use workdir_core::paths;

use crate::programs::Program;
use crate::{Effects, Invocation, Scanner, Split, Word};

impl Invocation {
    /// Whether its program can print the names of files, which is far quicker to learn than
    /// [which ones](Effects::listed).
    pub fn may_list(&self) -> bool {
        self.program().is_some_and(|name| name == "git" || Program::named(name).lists.is_some())
    }
}

impl Effects {
    pub(crate) fn listing(
        &self,
        program: &Program,
        split: &Split<'_>,
        arguments: &[Word],
        operands: &[&Word],
    ) -> Vec<PathBuf> {
        if self.vcs.is_some() {
            return self.listed_by_git(arguments);
        }
        if !program.lists.is_some_and(|options| options.is_empty() || split.has_any(options)) {
            return Vec::new();
        }
        if !program.operands_first {
            return self.places(operands);
        }
        let is_leading =
            |word: &&Word| matches!(word.as_str(), Some("-H" | "-L" | "-P" | "-E" | "--"));
        let is_start = |word: &&Word| !matches!(word.bytes(), [b'-', ..] | b"(" | b"!");
        let starts: Vec<_> = arguments.iter().skip_while(is_leading).take_while(is_start).collect();
        self.places(&starts)
    }

    /// The path that a word names, or for a pattern the folder that holds its matches.
    pub(crate) fn place(&self, word: &Word) -> Option<PathBuf> {
        let (text, path) = (Path::new(word.as_os_str()?), self.path(word)?);
        if !paths::has_wildcard(text) || path.symlink_metadata().is_ok() {
            return Some(path);
        }
        paths::from_folder(self.folder.as_deref(), &paths::before_wildcard(text))
    }

    /// Where these words lead, or the call's folder if there are none.
    pub(crate) fn places(&self, words: &[&Word]) -> Vec<PathBuf> {
        if words.is_empty() {
            return self.folder.iter().cloned().collect();
        }
        let mut places = Vec::new();
        for word in words {
            places.extend(self.place(word));
            places.extend_from_slice(word.listed_in());
        }
        places.dedup();
        places
    }

    /// What a git call lists, given the words after `git`.
    fn listed_by_git(&self, arguments: &[Word]) -> Vec<PathBuf> {
        const VALUES: &[&str] = &["-C", "-e", "-f", "-x", "--exclude", "--git-dir", "--work-tree"];
        let name = self.vcs.as_ref().map_or("", |vcs| &vcs.name);
        let Some(subcommand) = name.strip_prefix("git ") else { return Vec::new() };
        let after = arguments.iter().position(|word| word.as_str() == Some(subcommand));
        let words = after.map_or(&[][..], |at| &arguments[at + 1..]);
        let split = Scanner::new(words, |option| VALUES.contains(&option)).split();
        let skipped = match subcommand {
            "ls-files" => 0,
            "grep" if split.has(&["-l", "-L", "--name-only", "--files-with-matches"]) => {
                split.separator.unwrap_or(usize::from(!split.has(&["-e", "-f"])))
            }
            "diff" if split.has(&["--name-only"]) => split.separator.unwrap_or(usize::MAX),
            _ => return Vec::new(),
        };
        self.places(split.operands.get(skipped..).unwrap_or_default())
    }
}
