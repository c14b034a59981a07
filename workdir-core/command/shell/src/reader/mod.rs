//! Reads shell text into the program calls that it would make. It never runs anything.
//!
//! It follows `cd`, `pushd`, subshells, lists, pipes, assignments, substitutions, `bash -c`,
//! `eval` and wrappers such as `sudo`. Quoted text and here-documents are data. What depends on
//! the moment of running, such as `$X` or a `cd` that may not run, is reported as unknown. A `cd`
//! that must fail leaves the folder as it was.
//!
//! ```
//! # use workdir_shell as shell;
//! # use workdir_core::Request;
//! let (request, org) = (Request::new("/"), std::path::absolute("/org").unwrap());
//! let script = shell::read("cd web && sudo npm >log ci", &org, &request)?;
//! let npm = &script.invocations()[1];
//! assert_eq!(npm.folder(), Some(&*org.join("web")));
//! assert_eq!(npm.arguments()[0].as_str(), Some("ci"));
//! # Ok::<(), shell::ReadError>(())
//! ```

mod builtins;
mod disk;
mod error;
mod here_documents;
mod interpreter;
mod list;
mod parser;
mod pending;
mod script;
mod state;
mod tokens;
mod words;

use std::ffi::OsStr;
use std::path::Path;

use workdir_core::Request;

use self::disk::Disk;
pub use self::error::ReadError;
use self::interpreter::Interpreter;
pub use self::script::Script;
use workdir_command::Word;

/// Reads `text` as if a shell in `folder` were given it. `request` supplies the home folder.
///
/// The disk says whether a `cd` would work. If `folder` itself is not on it, each is taken to.
pub fn read(
    text: impl AsRef<OsStr>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    read_on(disk_for(folder), text.as_ref(), folder, request)
}

/// Reads text that has already run. The disk may have changed since, so each `cd` is taken to work.
pub fn read_past(
    text: impl AsRef<OsStr>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    read_on(Disk::ignored(), text.as_ref(), folder, request)
}

/// Reads a command that is already split into words, looking inside `bash -c`.
pub(crate) fn read_words(
    words: impl IntoIterator<Item = impl AsRef<OsStr>>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    let mut interpreter = Interpreter::new(folder, disk_for(folder), request);
    interpreter.run_words(words.into_iter().map(Word::known).collect())?;
    Ok(interpreter.finish())
}

fn read_on(
    disk: Disk,
    text: &OsStr,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    let mut interpreter = Interpreter::new(folder, disk, request);
    interpreter.run_text(text.as_encoded_bytes())?;
    Ok(interpreter.finish())
}

fn disk_for(folder: &Path) -> Disk {
    if folder.is_dir() { Disk::default() } else { Disk::ignored() }
}
