//! Paths: resolving them, and showing them.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use super::text;

/// Linux's `PATH_MAX`. Nothing longer names a file, and walking it would be quadratic.
pub const LONGEST_PATH: usize = 4096;

/// `path` with symlinks resolved as far as it exists, and the rest appended.
pub fn real(path: &Path) -> PathBuf {
    let resolve = |existing: &Path| {
        let real = existing.canonicalize().ok()?;
        Some(normalize(&real.join(path.strip_prefix(existing).ok()?)))
    };
    let resolvable = path.is_absolute() && path.as_os_str().len() <= LONGEST_PATH;
    let resolved = resolvable.then(|| path.ancestors().find_map(resolve));
    resolved.flatten().unwrap_or_else(|| path.to_owned())
}

/// Folds `.` and `..` away without looking at the file system, as a shell's `cd` does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// `path` as seen from `folder`, if that gives an absolute path that could exist.
pub fn from_folder(folder: Option<&Path>, path: &Path) -> Option<PathBuf> {
    let joined = folder.unwrap_or(Path::new("")).join(path);
    let possible = joined.is_absolute() && joined.as_os_str().len() <= LONGEST_PATH;
    possible.then(|| normalize(&joined))
}

/// Replaces a leading `~` with the home folder.
pub fn expand_home<'a>(path: &'a Path, home: Option<&Path>) -> Cow<'a, Path> {
    match (path.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => {
            home.components().chain(rest.components()).collect::<PathBuf>().into()
        }
        _ => path.into(),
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

/// A repo's name, for a message.
pub fn name(path: &Path) -> String {
    text::printable(&last_part(path).to_string_lossy()).into_owned()
}

/// A path for a message.
pub fn show(path: &Path, home: Option<&Path>) -> String {
    let shown = match below_home(path, home) {
        Some(rest) if rest.as_os_str().is_empty() => "~".into(),
        Some(rest) => format!("~/{}", rest.display()).into(),
        None => path.to_string_lossy(),
    };
    text::printable(&shown).into_owned()
}

/// A path for a command line that a message suggests.
pub fn show_quoted(path: &Path, home: Option<&Path>) -> String {
    match below_home(path, home).filter(|rest| !rest.as_os_str().is_empty()) {
        Some(rest) => format!("~/{}", text::show_word(rest.as_os_str().as_bytes())),
        None => text::show_word(path.as_os_str().as_bytes()),
    }
}

fn below_home<'a>(path: &'a Path, home: Option<&Path>) -> Option<&'a Path> {
    path.strip_prefix(home.filter(|home| home.parent().is_some())?).ok()
}
