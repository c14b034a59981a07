//! The draft from which a user's file is replaced.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The right to a draft of a fixed name, by which the next run clears up after one that was killed.
pub(super) struct Draft {
    pub(super) path: PathBuf,
    _folder_lock: File,
}

impl Draft {
    /// Removes any draft of `target` that was left. There is no right to it while another run is at
    /// work in the folder, or where a folder cannot be locked.
    pub(super) fn claim(target: &Path) -> Option<Self> {
        let folder = target.parent().filter(|folder| folder.is_dir())?;
        let folder = File::open(folder).ok()?;
        folder.try_lock().ok()?;
        let mut name = OsString::from(".");
        name.push(target.file_name()?);
        name.push(".workdir-draft");
        let path = target.with_file_name(name);
        let _ = fs::remove_file(&path);
        Some(Self { path, _folder_lock: folder })
    }
}
