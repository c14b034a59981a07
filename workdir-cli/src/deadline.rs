//! A time limit for the verbs that a person or an agent waits for all day.

use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use workdir_signals::Request;

use crate::{mounts, output};

/// With start-up and one tick, this is still under a second.
const LIMIT: Duration = Duration::from_millis(850);
const TICK: Duration = Duration::from_millis(50);
/// Less processor time than this is only the error of reading two clocks.
const LEAST_WORK: Duration = Duration::from_micros(100);

pub(crate) const GAVE_UP: &str = "the file system does not answer, so nothing was checked; look \
                                  for a mount that has died";

static LAST_OUTPUT: OnceLock<String> = OnceLock::new();
static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static IS_CANCELLED: AtomicBool = AtomicBool::new(false);
static IS_READING: AtomicBool = AtomicBool::new(false);

/// What the limit is counted from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Since {
    Start,
    /// Giving up on a call lets it past the guard, so a hook goes on while it is only slow, waits
    /// for its payload, or takes turns at a lock. That ends once it has met a dead mount.
    LastWork,
}

/// Ends the process with success once the limit has passed. State is always replaced whole, so
/// this leaves none half written.
pub(crate) fn start(since: Since, request: Request) {
    let started = Instant::now();
    HAS_STARTED.store(true, Ordering::Relaxed);
    let _ = thread::Builder::new().spawn(move || {
        let mut from = started;
        let mut worked = Duration::ZERO;
        while from.elapsed() < LIMIT {
            let tick = Instant::now();
            thread::sleep(TICK);
            let used = time_used_by_other_threads();
            if since == Since::Start || !request.skipped().is_empty() {
                from = started;
            } else if used > worked + LEAST_WORK || IS_READING.load(Ordering::Relaxed) {
                (from, worked) = (tick, used);
            }
        }
        if IS_CANCELLED.load(Ordering::Relaxed) {
            return;
        }
        if since == Since::LastWork {
            output::note(GAVE_UP);
        }
        if let Some(text) = LAST_OUTPUT.get() {
            let _ = writeln!(io::stdout(), "{text}");
        }
        mounts::leave_threads_behind(0);
        std::process::exit(0);
    });
}

/// Lifts the limit, once all that is left is to wait for a person or for the output's reader.
pub(crate) fn cancel() {
    IS_CANCELLED.store(true, Ordering::Relaxed);
}

/// Sets a line to print if the limit passes. It is not made if there is no limit.
pub(crate) fn then_print(line: impl FnOnce() -> Option<String>) {
    if HAS_STARTED.load(Ordering::Relaxed)
        && let Some(line) = line()
    {
        let _ = LAST_OUTPUT.set(line);
    }
}

/// A stream whose writer may take as long as it likes.
pub(crate) struct Unhurried<R>(pub(crate) R);

impl<R: Read> Read for Unhurried<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        IS_READING.store(true, Ordering::Relaxed);
        let length = self.0.read(buffer);
        IS_READING.store(false, Ordering::Relaxed);
        length
    }
}

#[cfg(unix)]
fn time_used_by_other_threads() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    let read = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
    read(ClockId::ProcessCPUTime).saturating_sub(read(ClockId::ThreadCPUTime))
}

#[cfg(not(unix))]
fn time_used_by_other_threads() -> Duration {
    Duration::ZERO
}
