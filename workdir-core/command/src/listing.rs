//! The folders whose files a call prints the names of.

use std::path::{Path, PathBuf};

use workdir_core::paths;

use crate::{Effects, Scanner, Word};

impl Effects {
    /// Where these words lead, or the call's folder if there are none.
    pub(crate) fn places(&self, words: &[&Word]) -> Vec<PathBuf> {
        if words.is_empty() {
            return self.folder.iter().cloned().collect();
        }
        let mut places = Vec::new();
        for word in words {
            places.extend(self.path(word).map(|path| before_wildcard(&path)));
            places.extend_from_slice(word.listed_in());
        }
        places.dedup();
        places
    }

    /// What a git call lists, given the words after `git`.
    pub(crate) fn listed_by_git(&self, arguments: &[Word]) -> Vec<PathBuf> {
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

/// The folder that holds whatever a pattern matches. Any other path is its own place.
fn before_wildcard(path: &Path) -> PathBuf {
    let is_plain = |part: &Path| !part.to_string_lossy().contains(['*', '?']) || part.exists();
    paths::normalize(path.ancestors().find(|part| is_plain(part)).unwrap_or(path))
}
