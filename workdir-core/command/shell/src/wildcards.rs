//! The paths that a shell would put in place of a pattern.

use std::fs;
use std::path::{Path, PathBuf};

use workdir_core::glob::Matcher;
use workdir_core::paths;

const MAX_MATCHES: usize = 256;
const MAX_LISTED: usize = 4096;

/// The paths that an absolute pattern matches. A path that exists stands for itself.
pub fn expand(pattern: &Path) -> Vec<PathBuf> {
    let start = paths::before_wildcard(pattern);
    if pattern.symlink_metadata().is_ok() {
        return vec![pattern.to_owned()];
    }
    let parts = pattern.iter().skip(start.iter().count());
    let mut matches = vec![start];
    for part in parts {
        let part = part.to_string_lossy();
        let Some(matcher) = Matcher::new(&part, true) else { return Vec::new() };
        let folders = std::mem::take(&mut matches);
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten().take(MAX_LISTED) {
            let name = entry.file_name();
            let is_hidden = name.as_encoded_bytes().starts_with(b".") && !part.starts_with('.');
            if !is_hidden && matcher.is_match(&name) {
                matches.push(entry.path());
            }
        }
        matches.truncate(MAX_MATCHES);
    }
    matches
}
