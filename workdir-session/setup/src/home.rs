//! Names a binary under home through `$HOME`, so that two machines can share an agent's settings.

use std::path::Path;

use serde_json::Value;
use workdir_agents::Hooks;
use workdir_core::Request;
use workdir_core::quoting::quote_posix;

const HOME: &str = "$HOME/";

/// Rewrites each shell line that starts with `program`. A module runs no shell, and the shells of
/// Windows do not agree on how a variable is written.
pub(super) fn contract(hooks: &mut Hooks, program: &Path, request: &Request) {
    let Hooks::Entries { entries, .. } = hooks else { return };
    let Some(rest) = below_home(program, request) else { return };
    let full = quote_posix(&program.to_string_lossy());
    for entry in entries {
        let Some(arguments) = entry.command.strip_prefix(&full) else { continue };
        let command = format!("\"{HOME}{rest}\"{arguments}");
        let as_json = |text: &str| Value::from(text).to_string();
        entry.json = entry.json.replace(&as_json(&entry.command), &as_json(&command));
        entry.command = command;
    }
}

/// The path that a hook's first word stands for on this machine.
pub(super) fn expand(word: &str, request: &Request) -> Option<String> {
    Some(request.home()?.join(word.strip_prefix(HOME)?).to_str()?.to_owned())
}

/// A hook with a variable is known again only by a plain path that ends in the usual name.
fn below_home<'a>(program: &'a Path, request: &Request) -> Option<&'a str> {
    let rest = program.strip_prefix(request.home()?).ok()?.to_str()?;
    (cfg!(unix) && program.ends_with("workdir") && quote_posix(rest) == rest).then_some(rest)
}
