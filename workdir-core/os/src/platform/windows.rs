//! Windows. Files under the user's profile are already private, so no mode is set.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// The variables that can name the home folder, in git's order.
pub const HOME_VARIABLES: &[&str] = &["HOME", "USERPROFILE"];

/// The name or path that these bytes spell.
pub fn os_str(bytes: &[u8]) -> Cow<'_, OsStr> {
    OsString::from(String::from_utf8_lossy(bytes).into_owned()).into()
}

/// A variable's name in the form in which names are compared.
pub fn variable_name(name: Cow<'_, OsStr>) -> Cow<'_, OsStr> {
    name.to_ascii_uppercase().into()
}

/// A path from a shell or an agent, as the system spells it: without `\\?\`, and with a drive
/// letter in place of Git Bash's `/c/`.
pub fn native(path: &Path) -> Cow<'_, Path> {
    let Some(text) = path.to_str() else { return path.into() };
    let spelled = match text.as_bytes() {
        [b'/', drive, rest @ ..] | [b'/', drive, b':', rest @ ..]
            if drive.is_ascii_alphabetic() && matches!(rest, [] | [b'/', ..]) =>
        {
            let rest = text[text.len() - rest.len()..].trim_start_matches('/');
            format!(r"{}:\{rest}", char::from(drive.to_ascii_uppercase()))
        }
        _ => match (text.strip_prefix(r"\\?\UNC\"), text.strip_prefix(r"\\?\")) {
            (Some(share), _) => format!(r"\\{share}"),
            (None, Some(disk)) if disk.get(1..2) == Some(":") => disk.to_owned(),
            _ => return path.into(),
        },
    };
    PathBuf::from(spelled.replace('/', r"\")).into()
}

/// An existing path with its links resolved, and each name in the case that it has on disk.
pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    Ok(native(&native(path).canonicalize()?).into_owned())
}

/// The process's folder, with its links resolved.
pub fn current_dir() -> io::Result<PathBuf> {
    canonicalize(&std::env::current_dir()?)
}

/// Options for a file that no other user should read.
pub(crate) fn open_options() -> OpenOptions {
    OpenOptions::new()
}

/// Whether this is a named pipe. They have no place among files here.
pub fn is_pipe(_metadata: &Metadata) -> bool {
    false
}

/// Makes a folder and its parents.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    create_folder(path)
}

/// Makes a folder and its parents.
pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Does nothing, because a new file inherits its folder's access here.
pub(crate) fn give_to_folder_owner(_made: &File, _path: &Path) {}

/// Whether this process may make files in a folder. Only an attempt would show that it may not.
pub fn is_writable(_folder: &Path) -> bool {
    true
}

/// Makes a file read-only.
pub fn set_read_only(path: &Path) -> io::Result<()> {
    set_read_only_to(path, true)
}

fn set_read_only_to(path: &Path, is_read_only: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions)
}

/// Moves `draft` over `path`, even if that is read-only. A reader or a virus scanner can hold the
/// file for a moment, so a refusal is tried again.
pub fn replace(draft: &Path, path: &Path) -> io::Result<()> {
    for _ in 0..100 {
        match fs::rename(draft, path) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                let _ = set_read_only_to(path, false);
                std::thread::sleep(Duration::from_millis(5));
            }
            outcome => return outcome,
        }
    }
    fs::rename(draft, path)
}

/// Makes a rename in this folder survive a crash, which NTFS's journal already does.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Gives a file the access of the one that it will replace. Both inherit their folder's.
pub fn copy_access(_from: &Metadata, _to: &File) -> io::Result<()> {
    Ok(())
}

/// Whether a new file in this one's place would lose its other names. Stable Rust cannot count them
/// here.
pub fn must_keep_inode(_path: &Path, _metadata: &Metadata) -> bool {
    false
}

/// The device that holds a file. Git for Windows stops at no mount point, so all are one.
pub fn device(_metadata: &Metadata) -> u64 {
    0
}

/// A value that is equal for all the paths that lead to one file.
pub fn file_id(path: &Path, _metadata: &Metadata) -> Option<FileId> {
    canonicalize(path).ok()
}

/// What [`file_id`] gives.
pub type FileId = PathBuf;

/// Whether a file belongs to this user, by git's rule.
pub fn is_own(path: &Path, _metadata: &Metadata, _sudo_uid: Option<&OsStr>) -> bool {
    gix_sec::identity::is_path_owned_by_current_user(path).unwrap_or(true)
}

/// The command that starts `program` as a shell would, so `npm` finds `npm.cmd`.
pub fn command(program: &OsStr) -> Command {
    Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}

/// Runs the command to its end, as there is no `exec`.
pub fn exec(command: &mut Command) -> io::Result<ExitStatus> {
    // Ctrl-C reaches the command too, and this process must stay to pass its status on.
    let _ = ctrlc::set_handler(|| {});
    command.status()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_becomes_the_plain_one() {
        let cases = [
            ("/c/Users/u", r"C:\Users\u"),
            ("/c", r"C:\"),
            ("/c:/Users", r"C:\Users"),
            (r"\\?\C:\a", r"C:\a"),
            (r"\\?\UNC\host\share\a", r"\\host\share\a"),
            ("/code/a", "/code/a"),
        ];
        for (given, expected) in cases {
            assert_eq!(native(Path::new(given)).as_os_str(), expected);
        }
    }
}
