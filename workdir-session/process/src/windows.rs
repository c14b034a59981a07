//! Windows, from sysinfo. It has no process sessions or groups, and every shell has a console.

use std::collections::BTreeSet;
use std::iter;
use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use workdir_core::hash::fingerprint;

use super::Process;

/// One of these lies beside each program of Git Bash, MSYS2 or Cygwin.
const FORKING_RUNTIMES: [&str; 2] = ["msys-2.0.dll", "cygwin1.dll"];
/// Ids can form a ring, since start times are only to the second.
const MAX_ANCESTORS: usize = 64;

/// Each refresh takes a snapshot of all processes, so one walk shares two of them.
#[derive(Debug, Default)]
pub(super) struct Table {
    system: System,
    /// The processes whose command lines have been read.
    detailed: BTreeSet<Pid>,
}

impl Table {
    /// Reads the command lines of a process and its ancestors.
    fn load(&mut self, pid: Pid) {
        // A process that is missing may be newer than the last snapshot.
        if self.system.process(pid).is_none() {
            let kind = ProcessRefreshKind::nothing();
            self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, kind);
        }
        let line = iter::successors(self.system.process(pid), |process| self.parent(process));
        let mut unread: Vec<_> = line.take(MAX_ANCESTORS).map(sysinfo::Process::pid).collect();
        unread.retain(|&pid| self.detailed.insert(pid));
        if !unread.is_empty() {
            let kind = ProcessRefreshKind::nothing()
                .with_cmd(UpdateKind::Always)
                .with_exe(UpdateKind::Always);
            self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&unread), false, kind);
        }
    }

    /// An orphan keeps its parent's id, which a later process may have taken.
    fn parent(&self, process: &sysinfo::Process) -> Option<&sysinfo::Process> {
        let parent = self.system.process(process.parent()?)?;
        (parent.start_time() <= process.start_time()).then_some(parent)
    }
}

pub(super) fn find(pid: u32, table: &mut Table) -> Option<Process> {
    let pid = Pid::from_u32(pid);
    table.load(pid);
    let process = table.system.process(pid)?;
    let parent = table.parent(process);
    let arguments = process.cmd().iter().skip(1).map(|word| word.as_encoded_bytes());
    Some(Process {
        parent: parent.map_or(0, |parent| parent.pid().as_u32()),
        started: process.start_time(),
        has_terminal: true,
        is_fork: parent.is_some_and(|parent| is_fork(process, parent)),
        words: super::words(
            [process.name().to_ascii_lowercase().as_encoded_bytes()].into_iter().chain(arguments),
        ),
        ..Process::default()
    })
}

/// Git Bash forks by starting its program again with the same command line. A `cmd` typed in `cmd`
/// looks the same, but is a new shell.
fn is_fork(process: &sysinfo::Process, parent: &sysinfo::Process) -> bool {
    let Some(program) = process.exe() else { return false };
    parent.exe() == Some(program)
        && parent.cmd() == process.cmd()
        && FORKING_RUNTIMES.iter().any(|name| program.with_file_name(name).is_file())
}

/// Start times are on the wall clock, and a Windows machine keeps its name on every network.
pub(super) fn space() -> u32 {
    fingerprint(System::host_name().unwrap_or_default().as_bytes()) as u32
}

/// PowerShell does not move its process when it changes folder, so the process's says nothing.
pub(super) fn folder(_pid: u32) -> Option<PathBuf> {
    None
}

pub(super) fn reads_terminal(_pid: u32) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};
    use std::{env, fs};

    use super::*;

    /// The test runs a copy of its own program, which runs itself again with the same words.
    #[test]
    fn only_a_program_of_git_bash_forks() {
        let own = env::current_exe().unwrap();
        let run = |program: &PathBuf, role: &str| {
            let mut command = Command::new(program);
            let output = command.arg("only_a_program_of_git_bash_forks").env("ROLE", role).output();
            String::from_utf8(output.unwrap().stdout).unwrap()
        };
        if let Ok(role) = env::var("ROLE") {
            let is_fork = find(std::process::id(), &mut Table::default()).unwrap().is_fork;
            let below = if role == "shell" { run(&own, "child") } else { String::new() };
            fs::write(own.with_file_name(role), is_fork.to_string()).expect(&below);
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let shell = folder.path().join("bash.exe");
        fs::copy(&own, &shell).unwrap();
        let forks = || {
            let shown = run(&shell, "shell");
            ["shell", "child"]
                .map(|role| fs::read_to_string(folder.path().join(role)).expect(&shown))
        };
        assert_eq!(forks(), ["false", "false"]);
        fs::write(folder.path().join("msys-2.0.dll"), "").unwrap();
        assert_eq!(forks(), ["false", "true"]);
    }

    #[test]
    fn a_process_newer_than_the_snapshot_is_found() {
        let mut table = Table::default();
        find(std::process::id(), &mut table).unwrap();
        let mut child = Command::new("cmd")
            .arg("/d")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let found = find(child.id(), &mut table);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(found.unwrap().parent, std::process::id());
    }
}
