//! Resolving and comparing paths.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use crate::platform;

/// Linux's `PATH_MAX`. Nothing longer names a file, and walking it would be quadratic.
pub const MAX_PATH: usize = 4096;

/// `path` with symlinks resolved as far as it exists, and the rest appended.
pub fn real(path: &Path) -> PathBuf {
    let path = &*platform::native(path);
    if !path.is_absolute() || path.as_os_str().len() > MAX_PATH {
        return path.to_owned();
    }
    for existing in path.ancestors() {
        if let Ok(real) = platform::canonicalize(existing)
            && let Ok(rest) = path.strip_prefix(existing)
        {
            return normalize(&real.join(rest));
        }
    }
    path.to_owned()
}

/// Folds `.` and `..` away without looking at the file system, as a shell's `cd` does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}

/// `path` as seen from `folder`, if that gives an absolute path that could exist.
pub fn from_folder(folder: Option<&Path>, path: &Path) -> Option<PathBuf> {
    let joined = folder.unwrap_or(Path::new("")).join(platform::native(path));
    let possible = joined.is_absolute() && joined.as_os_str().len() <= MAX_PATH;
    possible.then(|| normalize(&joined))
}

/// Replaces a leading `~` with the home folder.
pub fn expand_home<'a>(path: &'a Path, home: Option<&Path>) -> Cow<'a, Path> {
    match (path.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => {
            home.components().chain(rest.components()).collect::<PathBuf>().into()
        }
        _ => platform::native(path),
    }
}

/// Whether `path` lies below `folder` and is not the folder itself.
pub fn is_under(path: &Path, folder: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

/// The last component, which is a repo's name.
pub fn last_part(path: &Path) -> &OsStr {
    path.file_name().unwrap_or(path.as_os_str())
}

/// The path that these bytes spell.
pub fn from_bytes(bytes: &[u8]) -> PathBuf {
    platform::os_str(bytes).into_owned().into()
}

/// Whether two paths lead to one existing file or folder.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let id = |path: &Path| platform::file_id(path, &path.metadata().ok()?);
    id(a).is_some_and(|a| Some(a) == id(b))
}

/// The part of a path before its first component that holds a wildcard.
pub fn before_wildcard(path: &Path) -> PathBuf {
    let is_fixed =
        |part: &&OsStr| !part.as_encoded_bytes().iter().any(|byte| b"*?[{".contains(byte));
    path.iter().take_while(is_fixed).collect()
}
