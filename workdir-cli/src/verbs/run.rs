//! `run`.

use std::ffi::OsString;

use workdir_signals::{Confidence, Request, Workdir};

use super::Outcome;
use crate::failure::Failure;
use crate::output;

pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    min: Confidence,
    quiet: bool,
    words: &[OsString],
) -> Outcome {
    let (program, arguments) =
        words.split_first().ok_or_else(|| Failure::Usage("name a command to run".to_owned()))?;
    let launch = workdir.launch(&request.clone().argv(words), min);
    output::warnings(launch.answer().warnings());
    let folder = launch.folder().map_err(Clone::clone)?;
    if !quiet && folder != request.cwd() {
        output::note(&format!("running in {}", request.show(folder)));
    }
    match workdir_signals::exec(program, arguments, folder) {
        // Windows has exit codes that do not fit in a byte.
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(cause) => Err(Failure::CannotStart { program: program.display().to_string(), cause }),
    }
}
