//! Process look-ups: the only code that differs between platforms.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "linux.rs")]
mod platform;

/// A table of running processes. The default is the system's; tests pass their own.
pub trait Processes: Send + Sync {
    /// The process with this id, if it is running and can be seen.
    fn find(&self, pid: u32) -> Option<Process>;

    /// Where these ids mean something.
    fn host(&self) -> Host;
}

/// A machine, and the space within it in which a pid and a start time name one process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    pub(crate) name: String,
    pub(crate) space: u32,
}

impl Host {
    /// `space` differs between PID namespaces, and between boots if start times count from boot.
    pub fn new(name: impl Into<String>, space: u32) -> Self {
        Self { name: name.into(), space }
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
    /// When it started, in any unit.
    pub started: u64,
    /// Whether it has a controlling terminal.
    pub has_terminal: bool,
    /// Whether it was forked and has run no program since, as a subshell is.
    pub is_fork: bool,
    /// The start of its command line.
    pub words: Vec<String>,
}

pub(crate) struct System;

impl Processes for System {
    fn find(&self, pid: u32) -> Option<Process> {
        platform::find(pid)
    }

    fn host(&self) -> Host {
        Host::new(rustix::system::uname().nodename().to_string_lossy(), platform::space())
    }
}

/// The first few of the words that NUL bytes separate.
fn words<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let words = parts.filter(|word| !word.is_empty()).take(16);
    words.map(|word| String::from_utf8_lossy(word).into_owned()).collect()
}
