//! Linux and macOS.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use rustix::fs::{Access, AtFlags, Mode, OFlags};

/// The variables that can name the home folder, best first.
pub const HOME_VARIABLES: &[&str] = &["HOME"];

/// The name or path that these bytes spell.
pub fn os_str(bytes: &[u8]) -> Cow<'_, OsStr> {
    OsStr::from_bytes(bytes).into()
}

/// A variable's name in the form in which names are compared.
pub fn variable_name(name: Cow<'_, OsStr>) -> Cow<'_, OsStr> {
    name
}

/// A path from a shell or an agent, as the system spells it.
pub fn native(path: &Path) -> Cow<'_, Path> {
    path.into()
}

/// An existing path with its symlinks resolved.
pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// The process's folder, with its symlinks resolved.
pub fn current_dir() -> io::Result<PathBuf> {
    std::env::current_dir()
}

/// Options that make a new file private, and never wait for the other end of a named pipe.
pub(crate) fn open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600).custom_flags(OFlags::NONBLOCK.bits().cast_signed());
    options
}

/// Whether this is a named pipe.
pub fn is_pipe(metadata: &Metadata) -> bool {
    metadata.file_type().is_fifo()
}

/// Makes a folder, and its parents, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    create_folder_with_mode(path, 0o700)
}

/// Makes a folder and its parents.
pub fn create_folder(path: &Path) -> io::Result<()> {
    create_folder_with_mode(path, 0o777)
}

fn create_folder_with_mode(path: &Path, mode: u32) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
    let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
    for folder in missing.into_iter().rev() {
        match DirBuilder::new().mode(mode).create(folder) {
            Ok(()) => {
                let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
                if let Ok(made) = rustix::fs::open(folder, flags, Mode::empty()) {
                    give_to_folder_owner(&made.into(), folder);
                }
            }
            // Another process has just made it.
            Err(_) if folder.is_dir() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Gives what root has just made at `path` to the owner of its folder, who could otherwise not
/// write it. A file system that refuses is no reason to fail.
pub(crate) fn give_to_folder_owner(made: &File, path: &Path) {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return };
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let give = || -> io::Result<()> {
        let folder = rustix::fs::open(folder, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let owner = rustix::fs::fstat(&folder)?;
        // A link on the way may have changed, so this folder must be seen to hold the file.
        let held = rustix::fs::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
        let own = rustix::fs::fstat(made)?;
        if owner.st_uid == 0 || (held.st_dev, held.st_ino) != (own.st_dev, own.st_ino) {
            return Ok(());
        }
        std::os::unix::fs::fchown(made, Some(owner.st_uid), Some(owner.st_gid))
    };
    let _ = give();
}

/// Whether this process may make files in a folder.
pub fn is_writable(folder: &Path) -> bool {
    rustix::fs::access(folder, Access::WRITE_OK).is_ok()
}

/// Makes a private file read-only.
pub fn set_read_only(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o400))
}

/// Moves `draft` over `path`, even if that is read-only.
pub fn replace(draft: &Path, path: &Path) -> io::Result<()> {
    fs::rename(draft, path)
}

/// Makes a rename in this folder survive a crash.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Gives a file the mode of the one that it will replace, and its owner if that is allowed.
pub fn copy_access(from: &Metadata, to: &File) -> io::Result<()> {
    let _ = std::os::unix::fs::fchown(to, Some(from.uid()), Some(from.gid()));
    to.set_permissions(from.permissions())
}

/// Whether a new file in this one's place would lose its other names or its extended attributes.
pub fn must_keep_inode(path: &Path, metadata: &Metadata) -> bool {
    // No attribute's name fits in one byte.
    let names = rustix::fs::listxattr(path, &mut [0_u8; 1][..]);
    metadata.nlink() > 1 || names == Err(rustix::io::Errno::RANGE)
}

/// The device that holds a file.
pub fn device(metadata: &Metadata) -> u64 {
    metadata.dev()
}

/// A value that is equal for all the paths that lead to one file.
pub fn file_id(_path: &Path, metadata: &Metadata) -> Option<FileId> {
    Some((metadata.dev(), metadata.ino()))
}

/// What [`file_id`] gives.
pub type FileId = (u64, u64);

/// Whether a file belongs to this user, or to the one who ran `sudo`. gix-sec has the same rule,
/// but reads `SUDO_UID` from the process and not from the request.
pub fn is_own(_path: &Path, metadata: &Metadata, sudo_uid: Option<&OsStr>) -> bool {
    let user = rustix::process::geteuid().as_raw();
    let sudoer = || sudo_uid?.to_str()?.parse().ok();
    metadata.uid() == user || (user == 0 && Some(metadata.uid()) == sudoer())
}

/// The command that starts `program` as a shell would.
pub fn command(program: &OsStr) -> Command {
    Command::new(program)
}

/// Replaces this process with the command, so it returns only an error.
pub fn exec(command: &mut Command) -> io::Result<ExitStatus> {
    Err(command.exec())
}
