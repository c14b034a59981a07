//! `prompt`.

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::output;

pub(super) fn run(workdir: &Workdir, request: &Request, pid: Option<u32>) -> Outcome {
    let segment = match pid {
        Some(pid) => workdir.prompt(&request.clone().with_shell_pid(pid)),
        None => workdir.prompt(request),
    };
    Ok(output::lines((!segment.is_empty()).then_some(segment.as_bytes()))?)
}
