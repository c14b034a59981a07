//! `confirm`, which the functions of `init --guard` run before a package manager.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::failure::{Failure, REFUSED};
use crate::output;

pub(super) fn run(workdir: &Workdir, request: &Request, words: &[OsString]) -> Outcome {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(());
    }
    let Some(caution) = workdir.caution(&request.clone().argv(words)) else { return Ok(()) };
    output::note(&caution);
    if output::confirm("Run it anyway?") { Ok(()) } else { Err(Failure::Exit(REFUSED)) }
}
