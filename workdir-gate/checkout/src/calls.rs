//! A command's calls, each with its effects.

use std::path::{Path, PathBuf};

use workdir_command::{Effects, Invocation};

pub(crate) type Calls<'a> = [(&'a Invocation, Effects)];

/// Whether `path` is in a checkout that the command itself makes, which the disk cannot show yet.
pub(crate) fn is_in_new_checkout(path: &Path, calls: &Calls<'_>) -> bool {
    let mut made =
        calls.iter().filter_map(|(_, effects)| effects.vcs.as_ref()?.new_checkout.as_ref());
    made.any(|folder: &PathBuf| path.starts_with(folder))
}
