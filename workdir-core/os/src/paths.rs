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
    let (folder, path) = (folder.unwrap_or(Path::new("")), platform::native(path));
    let mut joined = PathBuf::with_capacity(folder.as_os_str().len() + 1 + path.as_os_str().len());
    joined.extend([folder, &path]);
    if !joined.is_absolute() || joined.as_os_str().len() > MAX_PATH {
        return None;
    }
    Some(if is_plainly_normal(&joined) { joined } else { normalize(&joined) })
}

/// Whether an absolute path's bytes show that it has nothing to fold, which is far quicker to learn
/// than its components.
fn is_plainly_normal(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_folded = |name: &[u8]| matches!(name, b"" | b"." | b"..");
    cfg!(unix) && !bytes.split(|&byte| byte == b'/').skip(1).any(is_folded)
}

/// Replaces a leading `~` with the home folder.
pub fn expand_home<'a>(path: &'a Path, home: Option<&Path>) -> Cow<'a, Path> {
    if !path.as_os_str().as_encoded_bytes().starts_with(b"~") {
        return platform::native(path);
    }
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

/// Whether a [normalized](normalize) path is `/dev` or lies in it, and so is nobody's work.
pub fn is_device(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes.get(1..4) == Some(b"dev") && path.starts_with("/dev")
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
    path.iter().take_while(|part| !has_wildcard(part.as_ref())).collect()
}

/// Whether a shell would take the path for a pattern.
pub fn has_wildcard(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().iter().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{'))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_joined_path_has_nothing_left_to_fold() {
        for (path, expected) in [
            ("b/.c/..d", "/a/b/.c/..d"),
            ("", "/a"),
            ("b/", "/a/b"),
            ("b/.", "/a/b"),
            ("./b//c", "/a/b/c"),
            ("b/../..", "/"),
            ("//b", "/b"),
        ] {
            let joined = from_folder(Some(Path::new("/a")), Path::new(path)).unwrap();
            assert_eq!(joined.as_os_str(), expected);
        }
    }

    #[test]
    fn only_what_is_in_dev_is_a_device() {
        let paths = ["/dev", "/dev/null", "/devel/a", "xdev/a", "/"].map(Path::new);
        assert_eq!(paths.map(is_device), [true, true, false, false, false]);
    }
}
