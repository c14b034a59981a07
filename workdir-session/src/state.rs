//! The state file's format. It holds paths and times, never commands, prompts or file contents.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use workdir_core::support::text::without_bom;

use crate::Memory;
use crate::key::Key;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) binding: Option<ExactPath>,
    /// `unbind` has cut the session off from the shells above it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) detached: bool,
    pub(crate) repos: Memory,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) agent: AgentState,
}

/// What only an agent's hook writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AgentState {
    /// The shells above the agent, for commands that run where the process tree is hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) shells: Vec<Key>,
    /// Fingerprints of the ids of the last calls that were counted.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) calls: Vec<u64>,
    /// Whether the hook runs before calls, so that an after-call payload is a repeat.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hooked_before: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) prompts: u32,
    /// A fingerprint of the focus that the agent was last told about.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) told: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ExactPath(#[serde(with = "exact_path")] pub(crate) PathBuf);

#[derive(Debug, PartialEq)]
pub(crate) enum Unreadable {
    Newer,
    Corrupt,
}

impl State {
    pub(crate) fn encode(&self) -> Result<String, serde_yaml::Error> {
        Ok(format!("version: {VERSION}\n{}", serde_yaml::to_string(self)?))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let text = str::from_utf8(without_bom(bytes)).map_err(|_| Unreadable::Corrupt)?;
        // The version is found without the parser, which need not understand a later format.
        let version =
            text.lines().find_map(|line| line.strip_prefix("version:")?.trim().parse::<u64>().ok());
        // The parser is quadratic in nesting, and workdir writes almost none.
        let is_flat = || text.bytes().filter(|byte| b"[{".contains(byte)).count() < 64;
        match version {
            Some(version) if version > VERSION.into() => Err(Unreadable::Newer),
            Some(1) if is_flat() => serde_yaml::from_str(text).map_err(|_| Unreadable::Corrupt),
            _ => Err(Unreadable::Corrupt),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// An absolute path as text, with `%XX` for `%`, brackets, controls and bytes that are not UTF-8.
pub(crate) mod exact_path {
    use std::ffi::OsString;
    use std::fmt::Write;
    use std::os::unix::ffi::{OsStrExt, OsStringExt};
    use std::path::{Path, PathBuf};

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = String::new();
        for chunk in path.as_os_str().as_bytes().utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '%' | '[' | '{' | '\0'..' ' => drop(write!(text, "%{:02X}", u32::from(c))),
                    _ => text.push(c),
                }
            }
            for byte in chunk.invalid() {
                let _ = write!(text, "%{byte:02X}");
            }
        }
        serializer.serialize_str(&text)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<PathBuf, D::Error> {
        let text = String::deserialize(deserializer)?;
        let path = PathBuf::from(OsString::from_vec(
            percent_encoding::percent_decode_str(&text).collect(),
        ));
        if path.is_absolute() { Ok(path) } else { Err(D::Error::custom("not an absolute path")) }
    }
}

/// A time as milliseconds since 1970.
pub(crate) mod milliseconds {
    use std::time::{Duration, SystemTime, UNIX_EPOCH};

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        time: &SystemTime,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer
            .serialize_u64(time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<SystemTime, D::Error> {
        let since = Duration::from_millis(u64::deserialize(deserializer)?);
        UNIX_EPOCH.checked_add(since).ok_or_else(|| D::Error::custom("not a time"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_by_an_editor_reads_like_a_clean_one() {
        let state = State::decode(b"\xef\xbb\xbfversion: 1\r\n\r\nbinding: /a%FF\r\n").unwrap();
        assert_eq!(state.encode().unwrap(), "version: 1\nbinding: /a%FF\nrepos: []\n");
    }

    #[test]
    fn damage_is_told_from_a_later_format() {
        let deep = format!("version: 1\nx: {}", "[".repeat(200_000));
        let escape = "version: 1\nagent:\n  shells: [../../x]";
        for text in [
            "",
            "junk",
            "binding: /a",
            "version: 1\nbinding: a",
            "version: 1\nrepos: 3",
            &deep,
            escape,
        ] {
            assert_eq!(State::decode(text.as_bytes()), Err(Unreadable::Corrupt), "{text:.40}");
        }
        assert_eq!(State::decode(b"version: 2\n{{{ anything"), Err(Unreadable::Newer));
    }
}
