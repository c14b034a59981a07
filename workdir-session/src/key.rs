//! A session's key, which is also the name of its state file.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use workdir_core::support::text::fingerprint;

use crate::{Host, Processes};

const LONGEST_NAME: usize = 160;

/// A name or id as itself, escaped; or a process as `host@space.pid.start`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Key(String);

impl Key {
    pub(crate) fn named(name: &[u8]) -> Self {
        Self(escape(name))
    }

    pub(crate) fn of_process(host: &Host, pid: u32, started: u64) -> Self {
        Self(format!("{}{pid}.{started}", host_prefix(host)))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether its process still runs, or `None` if that cannot be seen from here.
    pub(crate) fn is_alive(&self, processes: &dyn Processes, host: &Host) -> Option<bool> {
        let (pid, started) = self.0.strip_prefix(&host_prefix(host))?.split_once('.')?;
        // A session whose leader has gone has no start time, and nothing to watch.
        let started = started.parse().ok().filter(|&started: &u64| started != 0)?;
        Some(processes.find(pid.parse().ok()?).is_some_and(|process| process.started == started))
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

fn host_prefix(host: &Host) -> String {
    format!("{}@{:08x}.", escape(host.name.as_bytes()), host.space)
}

/// Capitals are escaped too, because macOS does not tell `A.yaml` from `a.yaml`.
fn escape(name: &[u8]) -> String {
    let mut escaped = String::new();
    for &byte in name.iter().take(LONGEST_NAME + 1) {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => escaped.push(byte.into()),
            _ => drop(write!(escaped, "%{byte:02x}")),
        }
    }
    if escaped.len() > LONGEST_NAME {
        escaped.truncate(LONGEST_NAME);
        let _ = write!(escaped, "~{:016x}", fingerprint(name));
    }
    escaped
}
