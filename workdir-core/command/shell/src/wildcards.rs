//! The paths that a shell would put in place of a pattern.

use std::fs;
use std::path::{Path, PathBuf};

use workdir_core::glob::Matcher;
use workdir_core::{Context, Warning, paths};

/// How many names are tried against each part of a pattern.
const MAX_LISTED: usize = 20_000;

/// The paths that an absolute pattern matches. A path that exists stands for itself. It warns if
/// there may be more.
pub fn expand(pattern: &Path, context: &Context<'_>) -> Vec<PathBuf> {
    let (matches, is_all) = matches(pattern);
    if !is_all {
        let problem = format!("a pattern was checked against only {MAX_LISTED} names");
        context.warn(Warning::new(Warning::COMMAND_UNREADABLE, problem).with_remedy("narrow it"));
    }
    matches
}

/// The matches, and whether they are all.
pub(crate) fn matches(pattern: &Path) -> (Vec<PathBuf>, bool) {
    let start = paths::before_wildcard(pattern);
    if pattern.symlink_metadata().is_ok() {
        return (vec![pattern.to_owned()], true);
    }
    let parts = pattern.iter().skip(start.iter().count());
    let (mut matches, mut is_all) = (vec![start], true);
    for part in parts {
        let part = part.to_string_lossy();
        let Some(matcher) = Matcher::new(&part, true) else { return (Vec::new(), true) };
        let folders = std::mem::take(&mut matches);
        let mut entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        for entry in entries.by_ref().take(MAX_LISTED) {
            let name = entry.file_name();
            let is_hidden = name.as_encoded_bytes().starts_with(b".") && !part.starts_with('.');
            if !is_hidden && matcher.is_match(&name) {
                matches.push(entry.path());
            }
        }
        is_all &= entries.next().is_none();
    }
    (matches, is_all)
}
