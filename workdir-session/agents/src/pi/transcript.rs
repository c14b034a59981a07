//! pi's transcripts. The first record names the session and its folder.

use std::path::Path;

use workdir_session::Agent;

use crate::transcript::stem;
use crate::{Fork, Object, Position, Reader, Sink};

struct Transcript(Position);

pub(super) fn open(first: &Object<'_>, _: &Path) -> Option<Box<dyn Reader>> {
    if !first.is("type", "session") {
        return None;
    }
    let session = first.string("id")?;
    let position = Position::new(Agent::Pi, session, first.folder("cwd"));
    Some(Box::new(Transcript(Position {
        fork: Fork::No.or_marked(first, "parentSession"),
        ..position
    })))
}

pub(super) fn open_headless(record: &Object<'_>, path: &Path) -> Option<Box<dyn Reader>> {
    if !record.is("type", "message") || record.object("message").raw("role").is_none() {
        return None;
    }
    // The name is `TIME_ID`.
    let session = stem(path)?.rsplit('_').next()?.to_owned();
    let position = Position { fork: Fork::Maybe, ..Position::new(Agent::Pi, session, None) };
    Some(Box::new(Transcript(position)))
}

impl Reader for Transcript {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        let time = record.time("timestamp");
        sink(self.0.entry(time));
        if self.0.has_title && !record.mentions("message", "\"toolCall\"") {
            return;
        }
        let message = record.object("message");
        if message.is("role", "user") {
            self.0.emit_title(&message, "content", sink);
        }
        let calls = message.objects("content").filter(|block| block.is("type", "toolCall"));
        for block in calls {
            self.0.emit_call(&block, ["name", "id", "arguments"], time, sink);
        }
    }
}
