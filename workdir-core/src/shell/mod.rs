//! Reads shell text into the program calls that it would make. It never runs anything.
//!
//! It follows `cd`, `pushd`, subshells, lists, pipes, assignments, substitutions, `bash -c`,
//! `eval` and wrappers such as `sudo`. Quoted text and here-documents are data. What depends on
//! the moment of running, such as `$X` or a `cd` inside an `if`, is reported as unknown.
//!
//! ```
//! # use std::path::Path;
//! # use workdir_core::{Request, shell};
//! let request = Request::new("/");
//! let script = shell::read("cd web && sudo npm >log ci", Path::new("/org"), &request)?;
//! let npm = &script.invocations()[1];
//! assert_eq!(npm.folder(), Some(Path::new("/org/web")));
//! assert_eq!(npm.arguments()[0].as_str(), Some("ci"));
//! # Ok::<(), shell::ReadError>(())
//! ```

mod builtins;
mod machine;
mod parser;
mod pending;
mod plain;
mod tokens;
mod words;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use self::machine::Machine;
use crate::{Invocation, Request, Word};

/// What a command would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    invocations: Vec<Invocation>,
    final_folder: Option<Arc<Path>>,
}

impl Script {
    /// The calls, in order, builtins such as `cd` among them.
    pub fn invocations(&self) -> &[Invocation] {
        &self.invocations
    }

    /// The folder that the shell would be left in, if that is known.
    pub fn final_folder(&self) -> Option<&Path> {
        self.final_folder.as_deref()
    }

    pub(crate) fn into_invocations(self) -> Vec<Invocation> {
        self.invocations
    }
}

/// Why text could not be read. Each message is a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The text is longer than 256 KiB.
    #[error("it is over the limit of 256 KiB; put it in a script file")]
    TooLong,
    /// The text is not bash, or is bash that the grammar does not know.
    #[error("it does not parse as bash; check its quotes and brackets")]
    Syntax,
    /// Following the text would take too much time or memory.
    #[error("it is too deeply nested or too intricate to follow; split it up")]
    TooIntricate,
}

/// Reads `text` as if a shell in `folder` were given it. `request` supplies the home folder.
pub fn read(
    text: impl AsRef<OsStr>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    let mut machine = Machine::new(folder, request);
    machine.run_text(text.as_ref().as_bytes())?;
    Ok(machine.finish())
}

/// Reads a command that is already split into words, looking inside `bash -c`.
pub fn read_words(
    words: impl IntoIterator<Item = impl AsRef<OsStr>>,
    folder: &Path,
    request: &Request,
) -> Result<Script, ReadError> {
    let mut machine = Machine::new(folder, request);
    machine.run_words(words.into_iter().map(Word::known).collect())?;
    Ok(machine.finish())
}
