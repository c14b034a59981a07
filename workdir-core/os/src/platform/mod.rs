//! Everything that differs between operating systems, apart from the process tree.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::OsStr;

use unicode_normalization::UnicodeNormalization;

pub use system::*;

/// The folders in home that macOS asks the user's permission to read, or that Windows fills with
/// programs' own files. A search for repos passes over them.
pub const PROTECTED_FOLDERS: &[&str] = if cfg!(target_os = "macos") {
    &[
        "Applications",
        "Desktop",
        "Documents",
        "Downloads",
        "Library",
        "Movies",
        "Music",
        "Pictures",
        "Public",
    ]
} else if cfg!(windows) {
    &["AppData"]
} else {
    &[]
};

/// Whether a typed name means a file's. A keyboard gives no choice of how an accent is encoded, and
/// the usual volumes of macOS and Windows disregard case.
///
/// Whole paths need no such care, because resolving a path gives each name as it is on disk.
pub fn is_same_name(a: &OsStr, b: &OsStr) -> bool {
    let (Some(a), Some(b)) = (a.to_str(), b.to_str()) else { return a == b };
    if cfg!(any(windows, target_os = "macos")) {
        return a.to_lowercase().nfd().eq(b.to_lowercase().nfd());
    }
    a.nfd().eq(b.nfd())
}
