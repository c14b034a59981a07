//! `init`.

use workdir_signals::setup::Installer;
use workdir_signals::{App, Request};

use super::Outcome;
use crate::args::Shell;
use crate::failure::Failure;
use crate::output;
use crate::shells::Extras;

pub(super) fn run(
    app: &App,
    request: &Request,
    shell: Shell,
    guard: bool,
    prompt: bool,
) -> Outcome {
    if guard && shell.profile().guard.is_none() {
        return Err(Failure::Usage(format!(
            "{shell} has no guard for typed commands; leave out --guard"
        )));
    }
    // The `PATH` may lack this binary, or have another of its name first.
    let command = shell.command(Installer::new(app, request).program(), app);
    let script = shell.script(&command, Extras { guard, prompt });
    Ok(output::print(|out| out.write_all(script.as_bytes()))?)
}
