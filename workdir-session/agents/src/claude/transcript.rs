//! Claude Code's transcripts. Each record repeats the session and the folder.

use std::path::Path;
use std::time::SystemTime;

use memchr::memmem::Finder;
use workdir_session::Agent;

use crate::{Entry, Object, Position, Reader, Sink};

/// The fields that say where a session is.
const PLACE: [&str; 3] = ["sessionId", "cwd", "gitBranch"];

struct Transcript {
    position: Position,
    /// Those fields of the last record, as a line spells them.
    place: [Finder<'static>; 3],
    /// A subagent's transcript has no title to wait for.
    is_subagent: bool,
}

pub(super) fn open(first: &Object<'_>, _: Option<&Path>) -> Option<Box<dyn Reader>> {
    let is_its = first.raw("sessionId leafUuid snapshot").is_some();
    // A fork has no mark of its own.
    let position =
        Position { may_be_fork: true, ..Position::new(Agent::Claude, String::new(), None) };
    is_its.then(|| {
        Box::new(Transcript {
            position,
            place: PLACE.map(|_| Finder::new("\n")),
            is_subagent: false,
        }) as _
    })
}

impl Reader for Transcript {
    fn call_mark(&self) -> Option<&'static str> {
        Some("\"tool_use\"")
    }

    fn stays(&self, line: &[u8]) -> bool {
        (self.position.has_title || self.is_subagent)
            && self.place.iter().all(|field| field.find(line).is_some())
    }

    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        // Other kinds of record repeat a call.
        let has_call = record.is("type", "assistant") && record.mentions("message", "\"tool_use\"");
        if record.raw("sessionId").is_none() || (record.raw("cwd").is_none() && !has_call) {
            return;
        }
        self.position.follow(record);
        self.note_place(record);
        let time = record.time("timestamp");
        sink(self.position.entry(time));
        if has_call {
            let blocks = record.object("message").objects("content");
            blocks
                .filter(|block| block.is("type", "tool_use"))
                .for_each(|block| self.read_block(&block, time, sink));
        } else if !self.position.has_title
            && record.is("type", "user")
            && !record.mentions("isMeta", "true")
            && !self.is_subagent
        {
            self.position.emit_title(&record.object("message"), "content", sink);
        }
    }
}

impl Transcript {
    fn note_place(&mut self, record: &Object<'_>) {
        self.is_subagent = record.mentions("isSidechain", "true");
        for (name, field) in PLACE.iter().zip(&mut self.place) {
            // No line holds a newline, so without one of the fields every record is read.
            let value = record.raw(name).map_or("\n", |value| value.get());
            if field.needle().get(name.len() + 3..) != Some(value.as_bytes()) {
                *field = Finder::new(&format!("\"{name}\":{value}")).into_owned();
            }
        }
    }

    fn read_block(&self, block: &Object<'_>, time: Option<SystemTime>, sink: Sink<'_>) {
        if !block.is("name", "Batch") && !block.is("name", "BatchTool") {
            return self.position.emit_call(block, ["name", "id", "input"], time, sink);
        }
        // Early releases could send several calls as one.
        for (inner, number) in block.object("input").objects("invocations").zip(0..) {
            let id = block.text("id").map(|id| format!("{id}.{number}"));
            let call = self.position.call(inner.string("tool_name"), id, inner.raw("input"));
            sink(Entry { call: Some(&call), ..self.position.entry(time) });
        }
    }
}
