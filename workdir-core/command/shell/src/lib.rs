//! Reads a request's command into the program calls that it would make. It never runs anything.
//!
//! This program asks what a command would write, without running it:
//!
//! ```
//! use std::sync::Arc;
//!
//! use workdir_core::{App, Engine, Request};
//! use workdir_locator::{FileSystem, Options};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let locator = Arc::new(FileSystem::new(Options::default()));
//!     let engine = Engine::new(App::default(), locator);
//!     let request = Request::new(scratch.path()).argv(["touch", "notes.txt"]);
//!     let writes = workdir_shell::writes(&engine.context(&request));
//!     assert_eq!(writes, [request.cwd().join("notes.txt")]);
//!     Ok(())
//! }
//! ```

#[cfg(feature = "parser")]
mod reader;
pub mod wildcards;

use std::path::PathBuf;
use std::rc::Rc;

use workdir_core::{Command, Context, Request, Warning, paths};

use workdir_command::Invocation;

#[cfg(feature = "parser")]
pub use self::reader::{MAX_TEXT, ReadError, Script, read, read_past, read_past_partly};

/// The program calls in the request's command, in order. The command is read once in a run, and
/// one that cannot be read to its end raises a warning and gives the calls before the trouble.
pub fn invocations(context: &Context<'_>) -> Rc<Vec<Invocation>> {
    context.memo(|| {
        let request = context.request();
        let Some(command) = request.given_command() else { return Vec::new() };
        let (mut calls, unread) = read_command(command, request);
        if let Some(why) = unread {
            let message = if calls.is_empty() {
                format!("the command was not checked, because {why}")
            } else {
                format!("only part of the command was checked, because {why}")
            };
            context.warn(Warning::new(Warning::COMMAND_UNREADABLE, message));
        }
        for call in &mut calls {
            call.inherit_repository(request);
        }
        calls
    })
}

/// What the request's command would write or delete, with symlinks resolved.
pub fn writes(context: &Context<'_>) -> Vec<PathBuf> {
    let mut writes = Vec::new();
    for call in invocations(context).iter() {
        let effects = call.effects();
        writes.extend(effects.written.iter().map(|path| effects.resolve(path)));
        if let Some(vcs) = &effects.vcs {
            writes.extend(vcs.written_paths().iter().map(|path| paths::real(path)));
        }
    }
    writes
}

#[cfg(feature = "parser")]
fn read_command(command: &Command, request: &Request) -> (Vec<Invocation>, Option<ReadError>) {
    let script = match command {
        Command::Words(words) => reader::read_words(words, request.command_folder(), request),
        Command::Text(text) => reader::read_partly(text, request.command_folder(), request),
    };
    let unread = script.unread();
    (script.into_invocations(), unread)
}

#[cfg(not(feature = "parser"))]
fn read_command(command: &Command, request: &Request) -> (Vec<Invocation>, Option<&'static str>) {
    const NO_READER: &str = "this program was built without the `shell` feature";
    let Command::Words(words) = command else { return (Vec::new(), Some(NO_READER)) };
    let call = Invocation::new(request.command_folder(), words);
    match workdir_command::shell_input(call.program().unwrap_or_default(), call.arguments()) {
        Some((workdir_command::ShellInput::Text(_), _)) => (Vec::new(), Some(NO_READER)),
        _ => (vec![call], None),
    }
}
