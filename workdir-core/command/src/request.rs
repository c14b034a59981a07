//! The program calls in a request's command.

use std::path::PathBuf;
use std::rc::Rc;

use workdir_core::{Command, Context, Request, Warning, paths};

use crate::Invocation;

/// The program calls in the request's command, in order. The command is read once in a run, and
/// one that cannot be read raises a warning.
pub fn invocations(context: &Context<'_>) -> Rc<Vec<Invocation>> {
    context.memo(|| {
        let request = context.request();
        let Some(command) = request.given_command() else { return Vec::new() };
        let mut calls = read(command, request).unwrap_or_else(|why| {
            let message = format!("the command was not checked, because {why}");
            context.warn(Warning::new(Warning::COMMAND_UNREADABLE, message));
            Vec::new()
        });
        for call in &mut calls {
            call.inherit_repository(request);
        }
        calls
    })
}

/// What the request's command would write or delete, with symlinks resolved.
pub fn writes(context: &Context<'_>) -> Vec<PathBuf> {
    let calls = invocations(context);
    calls.iter().flat_map(|call| call.effects().written).map(|path| paths::real(&path)).collect()
}

#[cfg(feature = "shell")]
fn read(command: &Command, request: &Request) -> Result<Vec<Invocation>, crate::shell::ReadError> {
    let script = match command {
        Command::Words(words) => crate::shell::read_words(words, request.command_folder(), request),
        Command::Text(text) => crate::shell::read(text, request.command_folder(), request),
    };
    Ok(script?.into_invocations())
}

#[cfg(not(feature = "shell"))]
fn read(command: &Command, request: &Request) -> Result<Vec<Invocation>, &'static str> {
    const NO_READER: &str = "this program was built without the `shell` feature";
    let Command::Words(words) = command else { return Err(NO_READER) };
    let call = Invocation::new(request.command_folder(), words);
    match crate::shell_input(call.program().unwrap_or_default(), call.arguments()) {
        Some((crate::ShellInput::Text(_), _)) => Err(NO_READER),
        _ => Ok(vec![call]),
    }
}
