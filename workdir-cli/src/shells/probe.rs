//! Asks a real shell what its start-up files did.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use workdir_signals::Request;
use workdir_signals::setup::on_path;

use crate::args::Shell;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_OUTPUT: u64 = 1 << 20;
/// Starts the line that answers, since start-up files may print too.
pub(super) const MARK: &str = "workdir-answer=";

/// How to ask one kind of shell.
pub(crate) struct Probe {
    /// Its names on the `PATH`, the preferred one first.
    pub(super) programs: &'static [&'static str],
    /// The arguments that run a script, and then print a line of [`MARK`] and `$answer`.
    pub(super) run: fn(&str) -> [String; 2],
    /// The flags that start it as a terminal does.
    pub(crate) as_terminal: &'static [&'static str],
    /// A script that sets `answer` to 0 if the hook is loaded.
    pub(crate) hook_test: &'static str,
}

/// fish reads this as a POSIX shell does.
pub(super) fn run_posix(script: &str) -> [String; 2] {
    ["-c".to_owned(), format!("{script}; printf '\\n{MARK}%s\\n' \"$answer\"")]
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProbeError {
    #[error("it is not installed")]
    NotInstalled,
    #[error("it took over {} seconds to start", TIME_LIMIT.as_secs())]
    TooSlow,
    #[error("it ended, or ran another program, as it started")]
    NoAnswer,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Starts the shell with `flags` and no terminal, runs `script`, and returns its `$answer`.
pub(crate) fn ask(
    shell: Shell,
    flags: &[&str],
    script: &str,
    request: &Request,
) -> Result<String, ProbeError> {
    // A pipe would stay open for as long as anything that a start-up file left running.
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new(program(shell, request).ok_or(ProbeError::NotInstalled)?);
    command.args(flags).args((shell.profile().probe.run)(script));
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null());
    let mut child = spawn_detached(&mut command)?;
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > TIME_LIMIT {
            kill(&mut child)?;
            return Err(ProbeError::TooSlow);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(MAX_OUTPUT).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let answer = text.lines().rev().find_map(|line| line.strip_prefix(MARK));
    answer.map(str::to_owned).ok_or(ProbeError::NoAnswer)
}

fn program(shell: Shell, request: &Request) -> Option<PathBuf> {
    if Shell::of_user(request) == Some(shell)
        && let Some(own) = request.var("SHELL").map(Path::new)
        && own.is_absolute()
        && own.is_file()
    {
        return Some(own.to_owned());
    }
    shell.profile().probe.programs.iter().find_map(|name| on_path(name, request).next())
}

/// An interactive shell takes over the terminal of its session, so it gets a session with none.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no safe way to start a session")]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::unix::process::CommandExt;
    // SAFETY: `setsid` is safe to call between fork and exec, and nothing here allocates.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) }.spawn()
}

/// A shell may change its console's title and encoding, so it gets a hidden one of its own.
#[cfg(windows)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::process::CommandExt;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW).spawn()
}

/// Ends the shell, and the command that it waits for.
#[cfg(unix)]
fn kill(child: &mut Child) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};
    Ok(kill_process_group(Pid::from_child(child), Signal::KILL)?)
}

#[cfg(windows)]
fn kill(child: &mut Child) -> io::Result<()> {
    child.kill()
}
