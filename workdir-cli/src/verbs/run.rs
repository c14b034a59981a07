//! `run`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

use workdir_signals::{Confidence, Request, Workdir};

use super::Outcome;
use crate::failure::Failure;
use crate::output;

/// Replaces this process, so the command keeps its stdio, signals and exit code.
pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    min: Confidence,
    words: &[OsString],
) -> Outcome {
    let (program, arguments) =
        words.split_first().ok_or_else(|| Failure::Usage("name a command to run".to_owned()))?;
    let launch = workdir.launch(&request.clone().argv(words), min);
    output::warnings(launch.answer().warnings());
    let folder = launch.folder().map_err(Clone::clone)?;

    let mut command = Command::new(program);
    if std::env::current_dir().ok().as_deref() != Some(folder) {
        // Done here and not by `Command`, which would report a missing folder as a missing program.
        std::env::set_current_dir(folder).map_err(|cause| {
            Failure::Usage(format!("cannot enter {}: {cause}", folder.display()))
        })?;
        command.env("PWD", folder);
    }
    let cause = command.args(arguments).exec();
    Err(Failure::CannotStart { program: program.display().to_string(), cause })
}
