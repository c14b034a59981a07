//! `init`.

use std::path::Path;

use workdir_signals::setup::{Installer, on_path};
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
    // A build that is not installed must still be found from every folder.
    let command = if on_path("workdir", request).next().is_some() {
        shell.command(Path::new("workdir"), app)
    } else {
        shell.command(Installer::new(app, request).program(), app)
    };
    let script = shell.script(&command, Extras { guard, prompt });
    Ok(output::print(|out| out.write_all(script.as_bytes()))?)
}
