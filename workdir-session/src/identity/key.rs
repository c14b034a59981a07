//! A session's key, which is also the name of its state file.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use workdir_core::hash::fingerprint;

use crate::{Host, Process, Processes};

const MAX_NAME: usize = 160;
const NO_SPACE: &str = "00000000";

/// A name or id as itself, escaped; or a process as `@space.pid.start`.
///
/// The first release put the host's name before the `@`. A laptop's changes with its network, so
/// such a key is still read, but without regard to that name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Key(String);

impl Key {
    pub(crate) fn named(name: &[u8]) -> Self {
        Self(escape(name))
    }

    pub(crate) fn of_process(host: &Host, pid: u32, started: u64) -> Self {
        Self(format!("@{:08x}.{pid}.{started}", host.space))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The key of a subagent of this session.
    pub(crate) fn of_subagent(&self, id: &str) -> Self {
        Self::named(format!("{}/{id}", self.0).as_bytes())
    }

    /// The name or id that it was made from.
    pub(crate) fn unescaped(&self) -> String {
        percent_encoding::percent_decode_str(&self.0).decode_utf8_lossy().into_owned()
    }

    /// The space of a process's key, and the `pid.start` after it.
    fn process(&self) -> Option<(&str, &str)> {
        self.0.split_once('@')?.1.split_once('.')
    }

    pub(crate) fn pid(&self) -> Option<u32> {
        self.process()?.1.split_once('.')?.0.parse().ok()
    }

    pub(crate) fn is_process(&self) -> bool {
        self.process().is_some()
    }

    /// Whether it is a process's key with a host's name in front.
    pub(crate) fn has_host(&self) -> bool {
        self.is_process() && !self.0.starts_with('@')
    }

    /// The key as it is written today.
    pub(crate) fn without_host(&self) -> Self {
        Self(self.0[self.0.find('@').unwrap_or(0)..].to_owned())
    }

    /// Whether the two name one session. The first release had the space 0 on macOS.
    pub(crate) fn is_same_session(&self, other: &Self) -> bool {
        match self.process().zip(other.process()) {
            Some((a, b)) => a.1 == b.1 && (a.0 == b.0 || a.0 == NO_SPACE || b.0 == NO_SPACE),
            None => self == other,
        }
    }

    /// Its process, or `Some(None)` if that has ended, or `None` if that cannot be seen from here.
    pub(crate) fn find(&self, processes: &dyn Processes) -> Option<Option<Process>> {
        let (space, rest) = self.process()?;
        if u32::from_str_radix(space, 16) != Ok(processes.host().space) {
            return None;
        }
        let (pid, started) = rest.split_once('.')?;
        // A session whose leader has gone has no start time, and nothing to watch.
        let started = started.parse().ok().filter(|&started: &u64| started != 0)?;
        Some(processes.find(pid.parse().ok()?).filter(|process| process.started == started))
    }

    /// Whether its process still runs, or `None` if that cannot be seen from here.
    pub(crate) fn is_alive(&self, processes: &dyn Processes) -> Option<bool> {
        self.find(processes).map(|process| process.is_some())
    }
}

/// Keys come back from state files, and must never lead out of the state folder.
impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let valid =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_%@.~".contains(&byte));
        if valid && !text.starts_with('.') { Ok(Self(text)) } else { Err("not a session key") }
    }
}

/// Capitals are escaped too, because macOS does not tell `A.yaml` from `a.yaml`.
fn escape(name: &[u8]) -> String {
    let mut escaped = String::new();
    for &byte in name.iter().take(MAX_NAME + 1) {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => escaped.push(byte.into()),
            _ => {
                let _ = write!(escaped, "%{byte:02x}");
            }
        }
    }
    if escaped.len() > MAX_NAME {
        escaped.truncate(MAX_NAME);
        let _ = write!(escaped, "~{:016x}", fingerprint(name));
    }
    escaped
}
