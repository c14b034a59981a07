//! `completions`.

use super::Outcome;
use crate::args::Shell;
use crate::output;

pub(super) fn run(shell: Shell) -> Outcome {
    let script = (shell.profile().completions)();
    Ok(output::print(|out| out.write_all(script.as_bytes()))?)
}
