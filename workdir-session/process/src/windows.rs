//! Windows, from sysinfo. It has no process sessions or groups, and every shell has a console.

use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use workdir_core::hash::fingerprint;

use super::Process;

pub(super) fn find(pid: u32) -> Option<Process> {
    let mut system = System::new();
    let (pid, kind) =
        (Pid::from_u32(pid), ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, kind);
    let parent = system.process(pid)?.parent();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(parent.as_slice()),
        false,
        ProcessRefreshKind::nothing(),
    );
    let process = system.process(pid)?;
    // An orphan keeps its parent's id, which a later process may have taken.
    let is_older = |parent: &Pid| {
        system.process(*parent).is_some_and(|parent| parent.start_time() <= process.start_time())
    };
    let arguments = process.cmd().iter().skip(1).map(|word| word.as_encoded_bytes());
    Some(Process {
        parent: parent.filter(is_older).map_or(0, Pid::as_u32),
        started: process.start_time(),
        has_terminal: true,
        words: super::words(
            [process.name().to_ascii_lowercase().as_encoded_bytes()].into_iter().chain(arguments),
        ),
        ..Process::default()
    })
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
