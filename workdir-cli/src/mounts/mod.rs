//! Ending in time on a system whose mounts can die.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub(crate) use linux::{can_die, go_on_in_child, leave_threads_behind};

#[cfg(not(target_os = "linux"))]
pub(crate) fn can_die() -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn go_on_in_child() {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn leave_threads_behind(_code: u8) {}
