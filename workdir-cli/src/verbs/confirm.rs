//! `confirm`, which the functions of `init --guard` run before a package manager.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::failure::{Failure, REFUSED};
use crate::{deadline, keyboard, output};

/// With `offer`, it may print a folder, which the caller must enter before it runs the command.
pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    offer: bool,
    words: &[OsString],
) -> Outcome {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(());
    }
    let Some(caution) = workdir.caution(&request.clone().argv(words)) else { return Ok(()) };
    deadline::cancel();
    output::note(&caution.message());
    if keyboard::has_typed_ahead() {
        output::note("did not run it, since more was typed ahead; type it alone to be asked");
        return Err(Failure::Exit(REFUSED));
    }
    if offer
        && let Some(folder) = caution.run_from()
        && output::confirm(&format!("Go to {} and run it there?", request.show(folder)))
    {
        return Ok(output::lines([folder.as_os_str().as_encoded_bytes()])?);
    }
    if output::confirm("Run it anyway?") { Ok(()) } else { Err(Failure::Exit(REFUSED)) }
}
