use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::ExitStatus;

use workdir_core::platform;

/// Hands this process over to a command that runs in `folder`, and which so keeps its stdio,
/// signals and exit code. Where the system cannot do that, as on Windows, this waits and returns
/// the status.
pub fn exec(program: &OsStr, arguments: &[OsString], folder: &Path) -> io::Result<ExitStatus> {
    let is_there = platform::current_dir().is_ok_and(|here| here == folder);
    let mut command = platform::command(program);
    if !is_there {
        command.env("PWD", folder);
        // `Command` would report a missing folder as a missing program.
        std::env::set_current_dir(folder).map_err(|cause| {
            io::Error::other(format!("cannot enter {}: {cause}", folder.display()))
        })?;
    }
    platform::exec(command.args(arguments))
}
