//! Reads shell text into the program calls that it would make. It never runs anything.
//!
//! It follows `cd`, `pushd`, subshells, lists, pipes, assignments, substitutions, `bash -c`,
//! `eval` and wrappers such as `sudo`. Quoted text is data, and so is a here-document but for its
//! substitutions. What depends on the moment of running, such as `$X` or a `cd` that may not run,
//! is reported as unknown, though a name from a listing keeps the folder that was listed. A `cd`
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

mod braces;
mod builtins;
mod disk;
mod error;
mod interpreter;
mod list;
mod listings;
mod pending;
mod rev_parse;
mod script;
mod state;
mod syntax;
mod turns;

use std::ffi::OsStr;
use std::path::Path;

use workdir_core::Request;

use self::disk::Disk;
pub use self::error::ReadError;
use self::interpreter::Interpreter;
pub use self::script::Script;
pub use self::syntax::MAX_TEXT;
use workdir_command::Word;

/// Reads `text` as if a shell in `folder` were given it. `request` supplies the home folder.
///
/// The disk says whether a `cd` would work. If `folder` itself is not on it, each is taken to.
pub fn read(
    text: impl AsRef<OsStr>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    read_partly(text, folder, request).whole()
}

/// Like [`read`], but keeps the whole statements before any trouble. See [`Script::unread`].
pub(crate) fn read_partly(text: impl AsRef<OsStr>, folder: &Path, request: &Request) -> Script {
    read_on(disk_for(folder), text.as_ref(), folder, request)
}

/// Reads text that has already run. The disk may have changed since, so each `cd` is taken to work.
pub fn read_past(
    text: impl AsRef<OsStr>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    read_past_partly(text, folder, request).whole()
}

/// Like [`read_past`], but keeps the whole statements before any trouble. See [`Script::unread`].
pub fn read_past_partly(text: impl AsRef<OsStr>, folder: &Path, request: &Request) -> Script {
    read_on(Disk::ignored(), text.as_ref(), folder, request)
}

/// Reads a command that is already split into words, looking inside `bash -c`.
pub(crate) fn read_words(
    words: impl IntoIterator<Item = impl AsRef<OsStr>>,
    folder: &Path,
    request: &Request,
) -> Script {
    let mut interpreter = Interpreter::new(folder, disk_for(folder), request);
    let outcome = interpreter.run_words(words.into_iter().map(Word::known).collect());
    interpreter.finish(outcome.err())
}

fn read_on(disk: Disk, text: &OsStr, folder: &Path, request: &Request) -> Script {
    let mut interpreter = Interpreter::new(folder, disk, request);
    let outcome = interpreter.run_text(text.as_encoded_bytes());
    interpreter.finish(outcome.err())
}

fn disk_for(folder: &Path) -> Disk {
    if folder.is_dir() { Disk::default() } else { Disk::ignored() }
}
