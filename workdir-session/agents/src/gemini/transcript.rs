//! Gemini CLI's transcripts. A message is written again whenever it changes, under the same ids.

use std::path::Path;

use workdir_core::files::{self, KIB};
use workdir_core::paths;
use workdir_core::text::without_bom;
use workdir_session::Agent;

use crate::transcript::stem;
use crate::{Object, Position, Reader, Sink};

struct Transcript(Position);

pub(super) fn open(first: &Object<'_>, path: &Path) -> Option<Box<dyn Reader>> {
    let own = first.raw("projectHash").and(first.string("sessionId"))?;
    Some(start(own, first.is("kind", "subagent"), path))
}

pub(super) fn open_headless(record: &Object<'_>, path: &Path) -> Option<Box<dyn Reader>> {
    let depth = path.ancestors().skip(1).take(2).position(|folder| folder.ends_with("chats"))?;
    record.raw(&["id", "$set"])?;
    // The name is `session-TIME-ID`, with only the start of the id.
    let own = stem(path)?.rsplit('-').next()?.to_owned();
    Some(start(own, depth > 0, path))
}

fn start(own: String, is_subagent: bool, path: &Path) -> Box<dyn Reader> {
    let folders = || path.ancestors().skip(1).take(3);
    // A subagent's file is in a folder that is named for its parent.
    let parent = folders().next().filter(|folder| is_subagent && !folder.ends_with("chats"));
    let session =
        parent.map_or(own, |folder| paths::last_part(folder).to_string_lossy().into_owned());
    let root =
        folders().find_map(|folder| files::read(&folder.join(".project_root"), 8 * KIB).ok());
    let cwd = root.map(|bytes| paths::from_bytes(without_bom(&bytes).trim_ascii()));
    let position = Position::new(Agent::Gemini, session, cwd);
    Box::new(Transcript(Position { has_title: is_subagent, ..position }))
}

impl Reader for Transcript {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        self.read_message(record, sink);
        for message in record.object("$set").objects("messages") {
            self.read_message(&message, sink);
        }
    }
}

impl Transcript {
    fn read_message(&mut self, message: &Object<'_>, sink: Sink<'_>) {
        let time = message.time(&["timestamp", "startTime"]);
        sink(self.0.entry(time));
        if message.is("type", "user") {
            self.0.emit_title(message, "content", sink);
        }
        for call in message.objects("toolCalls") {
            self.0.emit_call(&call, ["name", "id", "args"], time, sink);
            if is_refused(&call) {
                self.0.emit_refusal(&call, "id", sink);
            }
        }
    }
}

/// Whether the person cancelled the call, or a hook or a policy stopped it.
fn is_refused(call: &Object<'_>) -> bool {
    let is_stopped = |result: Object<'_>| {
        let error = result.object("functionResponse").object("response").text("error");
        let starts = ["Tool execution blocked", "Tool execution denied", "Tool execution for "];
        error.is_some_and(|error| starts.iter().any(|start| error.starts_with(start)))
    };
    call.is("status", "cancelled")
        || (call.is("status", "error") && call.objects("result").any(is_stopped))
}
