//! `prompt`.

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::output;

pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    pid: Option<u32>,
    names_folder: bool,
) -> Outcome {
    let mut request = request.clone();
    if let Some(pid) = pid {
        request = request.with_shell_pid(pid);
        if !names_folder && let Some(folder) = workdir.shell_folder(pid) {
            request = request.at(folder);
        }
    }
    let segment = workdir.prompt(&request);
    if !segment.is_empty() {
        output::lines([segment.as_bytes()])?;
    }
    Ok(())
}
