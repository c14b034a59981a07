//! Opening files, and reading those of bounded size.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use crate::platform;

/// One kibibyte.
pub const KIB: u64 = 1024;
/// One mebibyte.
pub const MIB: u64 = 1024 * KIB;

/// Opens a file for reading. A named pipe is an error, because its writer may never come.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let file = platform::open_options().read(true).open(path)?;
    let metadata = file.metadata()?;
    if platform::is_pipe(&metadata) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is a pipe, not a file"));
    }
    Ok((file, metadata))
}

/// Opens a file for writing and leaves its contents. If it or its folder is missing, it is made
/// private.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    platform::create_private_folder(path.parent().unwrap_or(path))?;
    match create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            platform::open_options().write(true).create(true).truncate(false).open(path)
        }
        created => created,
    }
}

/// Replaces the file at `path` whole, so that no reader sees half of it.
///
/// The bytes first go to a private draft beside it. A writer that holds a lock can name the `draft`,
/// and so clear up after one that was killed. `finish` sees the draft just before it is moved.
pub fn replace(
    path: &Path,
    bytes: &[u8],
    draft: Option<&Path>,
    finish: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    let mut draft = match draft {
        Some(draft) => {
            let _ = std::fs::remove_file(draft);
            NamedTempFile::from_parts(create_new(draft)?, TempPath::try_from_path(draft)?)
        }
        None => tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create_new)?,
    };
    draft.write_all(bytes)?;
    finish(draft.as_file())?;
    let mut draft = draft.into_temp_path();
    platform::replace(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Makes a private file where there is none, and opens it for writing.
fn create_new(path: &Path) -> io::Result<File> {
    let file = platform::open_options().write(true).create_new(true).open(path)?;
    platform::give_to_folder_owner(&file, path);
    Ok(file)
}

/// Reads a file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_with_metadata(path, limit).map(|(bytes, _)| bytes)
}

/// Reads a file of at most `limit` bytes, and gives its metadata too.
pub fn read_with_metadata(path: &Path, limit: u64) -> io::Result<(Vec<u8>, Metadata)> {
    let (file, metadata) = open(path)?;
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    read_into(file, limit, &mut bytes)?;
    Ok((bytes, metadata))
}

/// Reads a stream of at most `limit` bytes.
pub fn read_into(reader: impl Read, limit: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    let length = reader.take(limit + 1).read_to_end(bytes)?;
    if length as u64 > limit { Err(too_large(limit)) } else { Ok(()) }
}

/// The error that names a limit.
pub fn too_large(limit: u64) -> io::Error {
    let (size, unit) = if limit >= MIB { (limit / MIB, "MiB") } else { (limit / KIB, "KiB") };
    io::Error::new(ErrorKind::FileTooLarge, format!("it is over the limit of {size} {unit}"))
}

/// Whether the error only says that nothing is at the path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
