//! Process look-ups, which differ on each platform.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "macos", windows)), path = "linux.rs")]
mod platform;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const REUSED_FOR: Duration = Duration::from_millis(250);

/// A table of running processes. The default is the system's; tests pass their own.
pub trait Processes: Send + Sync {
    /// The process with this id, if it is running and can be seen.
    fn find(&self, pid: u32) -> Option<Process>;

    /// Where these ids mean something.
    fn host(&self) -> Host;

    /// The folder that the process stands in, if that can be seen.
    fn folder(&self, _pid: u32) -> Option<PathBuf> {
        None
    }

    /// Whether the process's standard input may be a terminal.
    fn reads_terminal(&self, _pid: u32) -> bool {
        true
    }
}

/// A machine, and the space within it in which a pid and a start time name one process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    /// It differs wherever a pid and a start time could name another process.
    pub space: u32,
}

impl Host {
    /// `space` differs between machines and PID namespaces, and between boots if start times count
    /// from boot.
    pub fn new(space: u32) -> Self {
        Self { space }
    }
}

/// What the session walk needs to know about one process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Process {
    /// Its parent's id, or 0.
    pub parent: u32,
    /// The id of its session's leader, or 0.
    pub session: u32,
    /// The id of its process group, or 0.
    pub group: u32,
    /// When it started, in any unit.
    pub started: u64,
    /// Whether it has a controlling terminal.
    pub has_terminal: bool,
    /// Whether it is in the job that its terminal runs in the foreground.
    pub is_foreground: bool,
    /// Whether it was forked and has run no program since, as a subshell is.
    pub is_fork: bool,
    /// The start of its command line.
    pub words: Vec<String>,
}

/// The system's table. A walk costs more than the rest of a resolve, so a host that resolves many
/// times reuses what it has seen for a moment.
#[derive(Debug, Default)]
pub struct System(Mutex<Option<Seen>>);

#[derive(Debug)]
struct Seen {
    since: Instant,
    host: Option<Host>,
    table: platform::Table,
    processes: BTreeMap<u32, Process>,
}

impl System {
    fn with_seen<T>(&self, look: impl FnOnce(&mut Seen) -> T) -> T {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.take_if(|seen| seen.since.elapsed() > REUSED_FOR);
        look(seen.get_or_insert_with(|| Seen {
            since: Instant::now(),
            host: None,
            table: platform::Table::default(),
            processes: BTreeMap::new(),
        }))
    }
}

impl Processes for System {
    fn find(&self, pid: u32) -> Option<Process> {
        self.with_seen(|seen| match seen.processes.entry(pid) {
            Entry::Occupied(known) => Some(known.get().clone()),
            Entry::Vacant(slot) => Some(slot.insert(platform::find(pid, &mut seen.table)?).clone()),
        })
    }

    fn host(&self) -> Host {
        self.with_seen(|seen| seen.host.get_or_insert_with(|| Host::new(platform::space())).clone())
    }

    fn folder(&self, pid: u32) -> Option<PathBuf> {
        platform::folder(pid)
    }

    fn reads_terminal(&self, pid: u32) -> bool {
        platform::reads_terminal(pid)
    }
}

/// The first few of the words that NUL bytes separate.
fn words<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let words = parts.filter(|word| !word.is_empty()).take(16);
    words.map(|word| String::from_utf8_lossy(word).into_owned()).collect()
}
