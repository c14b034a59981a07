//! Streams a Claude Code transcript or a Codex rollout, one line at a time.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::time::SystemTime;

use memchr::memmem::Finder;
use workdir_core::support::files::MIB;
use workdir_core::support::text::without_bom;

use super::json::{self, Object};
use super::rollout::Rollout;
use super::{Agent, ToolCall, claude};

const LONGEST_LINE: u64 = 64 * MIB;

/// A moment in a session: where it stood, and the call that it made, if it made one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The agent.
    pub agent: Agent,
    /// The session's id. A subagent has its parent's.
    pub session: &'a str,
    /// The session's folder.
    pub cwd: Option<&'a Path>,
    /// The transcript's own clock.
    pub time: Option<SystemTime>,
    /// The call. A resumed session may repeat one, under the same [`ToolCall::id`].
    pub call: Option<&'a ToolCall>,
}

/// Passes each entry to `sink`, and returns how many lines were skipped for being damaged or
/// over 64 MiB. It knows the agent from the records.
pub fn read_transcript(
    mut reader: impl BufRead,
    mut sink: impl FnMut(Entry<'_>),
) -> io::Result<u64> {
    let (mut line, mut skipped) = (Vec::new(), 0);
    let (mut rollout, tool_use) = (Rollout::default(), Finder::new("\"tool_use\""));
    loop {
        line.clear();
        let length = reader.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line)?;
        if length == 0 {
            rollout.flush(&mut sink);
            return Ok(skipped);
        }
        if length as u64 > LONGEST_LINE && !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
            (line, skipped) = (Vec::new(), skipped + 1);
            continue;
        }
        let text = json::lossy(without_bom(&line).trim_ascii());
        match Object::parse(&text) {
            Ok(record) if record.raw("sessionId").is_some() => {
                read_claude(&record, &tool_use, &mut sink)
            }
            Ok(record) => rollout.read(&record, &mut sink),
            Err(_) => skipped += u64::from(!text.is_empty()),
        }
    }
}

fn read_claude(record: &Object<'_>, tool_use: &Finder<'_>, sink: &mut impl FnMut(Entry<'_>)) {
    let Some(session) = record.text("sessionId") else { return };
    let cwd = record.text("cwd");
    let cwd = cwd.as_deref().map(Path::new);
    let entry = Entry {
        agent: Agent::Claude,
        session: &session,
        cwd,
        time: record.time("timestamp"),
        call: None,
    };
    if cwd.is_some() {
        sink(entry);
    }
    // Other records repeat a call, and most messages hold none.
    let message =
        record.raw("message").filter(|_| record.text("type").as_deref() == Some("assistant"));
    let message = message.filter(|message| tool_use.find(message.get().as_bytes()).is_some());
    for block in Object::of(message).items("content") {
        let block = Object::of(Some(block));
        if block.text("type").as_deref() == Some("tool_use") {
            let mut call = ToolCall {
                session: Some(session.to_string()),
                id: block.string("id"),
                cwd: record.folder("cwd"),
                tool: block.string("name").unwrap_or_default(),
                ..ToolCall::default()
            };
            claude::read_input(&mut call, &block.object("input"));
            sink(Entry { call: Some(&call), ..entry });
        }
    }
}
