//! Copilot CLI's event logs. A subagent's calls are in its parent's.

use std::path::Path;

use workdir_session::Agent;

use crate::{Object, Position, Reader, Sink};

struct Transcript(Position);

pub(super) fn open(first: &Object<'_>, _: &Path) -> Option<Box<dyn Reader>> {
    if !first.is("type", "session.start") {
        return None;
    }
    let data = first.object("data");
    let context = data.object("context");
    let position = Position::new(Agent::Copilot, data.string("sessionId")?, context.folder("cwd"));
    Some(Box::new(Transcript(Position { branch: context.string("branch"), ..position })))
}

pub(super) fn open_headless(record: &Object<'_>, path: &Path) -> Option<Box<dyn Reader>> {
    if !path.ends_with("events.jsonl") || record.raw("data").is_none() {
        return None;
    }
    let session = path.parent()?.file_name()?.to_str()?.to_owned();
    Some(Box::new(Transcript(Position::new(Agent::Copilot, session, None))))
}

impl Reader for Transcript {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        let time = record.time("timestamp");
        let data = || record.object("data");
        match record.text("type").as_deref() {
            Some("tool.execution_start") => {
                self.0.emit_call(&data(), ["toolName", "toolCallId", "arguments"], time, sink)
            }
            Some("tool.execution_complete") if record.mentions("data", "\"error\"") => {
                let data = data();
                let error = data.object("error");
                if error.is("code", "denied") || error.is("code", "rejected") {
                    self.0.emit_refusal(&data, "toolCallId", sink);
                }
            }
            // A prompt that the person cancels leaves the call with no result.
            Some("permission.completed") if data().object("result").is("kind", "cancelled") => {
                self.0.emit_refusal(&data(), "toolCallId", sink)
            }
            Some("user.message") => self.0.emit_title(&data(), "content", sink),
            Some("session.context_changed") => {
                let data = data();
                self.0.cwd = data.folder("cwd").or(self.0.cwd.take());
                self.0.branch = data.string("branch");
            }
            _ => {}
        }
        sink(self.0.entry(time));
    }
}
