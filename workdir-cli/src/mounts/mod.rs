//! Ending in time on a system whose mounts can die.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub(crate) use linux::{go_on_in_child, leave_threads_behind, risk};

/// How likely the system's mounts are to stop answering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    /// They are all on disks or in memory.
    None,
    Unknown,
    /// One depends on a server.
    Server,
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn risk() -> Risk {
    Risk::Unknown
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn go_on_in_child() {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn leave_threads_behind(_code: u8) {}
