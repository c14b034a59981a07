//! Reading files of bounded size, and replacing files whole.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, OpenOptionsExt};
use std::path::Path;

/// One kibibyte.
pub const KIB: u64 = 1024;
/// One mebibyte.
pub const MIB: u64 = 1024 * KIB;

/// Reads a file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if metadata.file_type().is_fifo() {
        // Opening one waits for a writer, perhaps for ever.
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is a pipe, not a file"));
    }
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    let (mut file, expected) = (File::open(path)?, metadata.len() as usize);
    // Getting just the expected bytes, with room for one more, shows the end without another call.
    let mut bytes = vec![0; expected + 1];
    let length = file.read(&mut bytes)?;
    bytes.truncate(length);
    if length != expected {
        let start = std::mem::take(&mut bytes);
        read_into(start.as_slice().chain(file), limit, &mut bytes)?;
    }
    Ok(bytes)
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

/// Makes a folder, and its parents, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a file that only this user can read, making it if need be.
pub fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create(true).truncate(false).mode(0o600).open(path)
}

/// Replaces `path` whole, through the sibling `draft`, so that no reader sees half a file.
/// `finish` gets the written draft, to sync it or set its time or mode.
pub fn replace(
    path: &Path,
    draft: &Path,
    bytes: &[u8],
    finish: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    // A writer that was killed leaves its draft behind.
    let _ = fs::remove_file(draft);
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(draft)?;
    file.write_all(bytes)
        .and_then(|()| finish(&file))
        .and_then(|()| fs::rename(draft, path))
        .inspect_err(|_| drop(fs::remove_file(draft)))
}
