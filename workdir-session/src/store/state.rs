//! The state file's format. It holds paths and times, never commands, prompts or file contents.
//! A new field needs no new version, as long as its absence means what the older files meant.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use workdir_core::text::without_bom;

use super::encoding::exact_path;
use crate::identity::Key;
use crate::{Memory, Provisional};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) binding: Option<ExactPath>,
    /// The pinned folders after `binding`, which is the first.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) more_pins: Vec<ExactPath>,
    /// The pin was made for the session from outside it, so its agent may not change it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) imposed: bool,
    /// What was known of the pinned folder if it was a checkout, by which its loss can be seen.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) pinned_checkouts: Vec<PinnedCheckout>,
    /// The shells and agents that set or use the pin. It lasts while any of them lives.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) holders: Vec<Key>,
    /// `unbind` has cut the session off from the shells above it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) detached: bool,
    pub(crate) repos: Memory,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) agent: AgentState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinnedCheckout {
    pub(crate) path: ExactPath,
    /// When its `.git` was made, in milliseconds since 1970.
    pub(crate) created: Option<u64>,
}

/// What only an agent's hook writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentState {
    /// The shells above the agent, for commands that run where the process tree is hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) shells: Vec<Key>,
    /// Fingerprints of the ids of the last calls that were counted.
    #[serde(skip_serializing_if = "is_default")]
    pub calls: Vec<u64>,
    /// Whether the hook runs before calls, so that an after-call payload is a repeat.
    #[serde(skip_serializing_if = "is_default")]
    pub hooked_before: bool,
    /// How many prompts the hook has seen.
    #[serde(skip_serializing_if = "is_default")]
    pub prompts: u32,
    /// A fingerprint of the current turn's ids, if its prompt was seen and was not private.
    #[serde(skip_serializing_if = "is_default")]
    pub public_turn: Option<u64>,
    /// The main checkout of the folder that the first prompt came from.
    #[serde(skip_serializing_if = "is_default")]
    pub first_project: Option<ExactPath>,
    /// A fingerprint of the focus that the agent was last told about.
    #[serde(skip_serializing_if = "is_default")]
    pub told: Option<u64>,
    /// Whether its context has lost the note, at a moment when no new one could be given.
    #[serde(skip_serializing_if = "is_default")]
    pub owes_note: bool,
    /// A fingerprint of the message that the user was last shown.
    #[serde(skip_serializing_if = "is_default")]
    pub told_user: Option<u64>,
    /// Which agent it is.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) name: Option<String>,
    /// The agent's process, by which the session can be seen to have ended.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) process: Option<Key>,
    /// Whether other sessions share that process, and so its variables.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) shared: bool,
    /// Whether the file is a subagent's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) subagent: bool,
    /// Where the subagent works that made the session's latest shell call, if one made it.
    #[serde(skip_serializing_if = "is_default")]
    pub subagent_shell: Option<ExactPath>,
    /// Where its shell is, if the agent keeps one and does not say.
    #[serde(skip_serializing_if = "is_default")]
    pub shell: Option<SeenShell>,
    /// Whether any of its subagents may work in a folder that their payloads do not name.
    #[serde(skip_serializing_if = "is_default")]
    pub has_subagent_away: bool,
    /// The topics that have been mentioned.
    #[serde(skip_serializing_if = "is_default")]
    pub said: Vec<u64>,
    /// The stops that the agent can insist past, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub denied: Vec<Denial>,
    /// Fingerprints of the files and checkouts that insisting has opened.
    #[serde(skip_serializing_if = "is_default")]
    pub insisted: Vec<u64>,
    /// Notes that wait for an event which can carry them. They name paths, and never a command.
    #[serde(skip_serializing_if = "is_default")]
    pub held: Vec<String>,
    /// The branch that it last saw, or switched to.
    #[serde(skip_serializing_if = "is_default")]
    pub branch: Option<SeenBranch>,
    /// Its own worktrees, and where it is at home.
    #[serde(skip_serializing_if = "is_default")]
    pub home: crate::Home,
    /// The writes that may yet be taken back.
    #[serde(skip_serializing_if = "is_default")]
    pub provisional: Provisional,
}

/// A call that was stopped for one reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Denial {
    /// A fingerprint of the call and of the topic that it was stopped for.
    pub call: u64,
    /// A fingerprint of its id, if the agent gave one.
    pub id: Option<u64>,
    /// When it was stopped, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: u64,
}

/// The branch that a session takes a checkout to be on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenBranch {
    /// The checkout.
    pub checkout: ExactPath,
    /// The branch, or the word that the session switched to.
    pub name: String,
    /// Whether it comes from the session's own switch, and so may be a commit or a remote's branch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub switched: bool,
}

/// A shell that keeps its `cd` from one call to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SeenShell {
    /// Its folder, if that is known.
    pub folder: Option<ExactPath>,
    /// A fingerprint of the last call that may have moved it.
    pub call: Option<u64>,
    /// Whether that call's end is yet to be seen, so that `folder` is where the call began.
    pub is_moving: bool,
}

/// An absolute path that is stored with all its bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ExactPath(#[serde(with = "exact_path")] pub PathBuf);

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
        match version {
            Some(version) if version > VERSION.into() => Err(Unreadable::Newer),
            Some(1) if is_flat(text) => serde_yaml::from_str(text).map_err(|_| Unreadable::Corrupt),
            _ => Err(Unreadable::Corrupt),
        }
    }
}

/// The parser is quadratic in nesting. workdir writes almost none, but a path may hold brackets.
fn is_flat(text: &str) -> bool {
    let mut depth = 0_usize;
    text.bytes().all(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth < 256
    })
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_by_an_editor_reads_like_a_clean_one() {
        let state = State::decode(b"\xef\xbb\xbfversion: 1\r\n\r\nbinding: /a%FF\r\n").unwrap();
        assert_eq!(state.encode().unwrap(), "version: 1\nbinding: /a%FF\nrepos: []\n");
    }

    #[test]
    fn brackets_in_paths_are_no_nesting() {
        let text = format!("version: 1\nbinding: {}\n", "/[id]".repeat(300));
        assert!(State::decode(text.as_bytes()).unwrap().binding.is_some());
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
