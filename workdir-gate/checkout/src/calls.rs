//! A command's calls, each with its effects.

use std::path::Path;

use workdir_command::{Effects, Invocation};

pub(crate) type Calls<'a> = [(&'a Invocation, Effects)];

/// Whether `path` is in a checkout that the command itself makes, which the disk cannot show yet.
pub(crate) fn is_in_new_checkout(path: &Path, calls: &Calls<'_>) -> bool {
    new_checkouts(calls).any(|folder| path.starts_with(folder) && !folder.join(".git").exists())
}

/// The folders that the command makes checkouts in.
pub(crate) fn new_checkouts<'a>(calls: &'a Calls<'_>) -> impl Iterator<Item = &'a Path> {
    calls.iter().filter_map(|(_, effects)| effects.vcs.as_ref()?.new_checkout.as_deref())
}
