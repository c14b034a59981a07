//! Options that change a call's folder, such as `-C`.

use std::path::{Path, PathBuf};

use workdir_core::paths;

use crate::Word;

/// The folder after each of these words has been taken as a `cd`.
pub(super) fn moved_by<'a>(
    start: Option<&Path>,
    words: impl Iterator<Item = &'a Word>,
) -> Option<PathBuf> {
    let mut folder = start.map(Path::to_owned);
    for word in words {
        folder = word.as_os_str().and_then(|to| paths::from_folder(folder.as_deref(), to.as_ref()));
    }
    folder
}
