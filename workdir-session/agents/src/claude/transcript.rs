//! Claude Code's transcripts. Each record repeats the session and the folder.

use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use memchr::memmem::Finder;
use workdir_json::Raw;
use workdir_session::Agent;

use super::stay::{self, Stay, TimeText, WORDS};
use crate::transcript::read_line;
use crate::{DENIAL_START, Entry, Object, Position, Reader, Sink};

/// How the result of a refused call starts. Older releases give it no other mark.
const REFUSALS: [&str; 8] = [
    DENIAL_START,
    "The user doesn't want to ",
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions ",
    "PreToolUse:",
    "Hook PreToolUse:",
    "<tool_use_error>File is in a directory that is denied",
];

static CALL: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\"tool_use\""));
static ERROR: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\"is_error\""));

struct Transcript {
    position: Position,
    stay: Stay,
}

pub(super) fn open(first: &Object<'_>, _: &Path) -> Option<Box<dyn Reader>> {
    first.raw(&["sessionId", "leafUuid", "snapshot"])?;
    let position = Position::new(Agent::Claude, String::new(), None);
    Some(Box::new(Transcript { position, stay: Stay::default() }))
}

/// The idle lines since the last record that was read.
#[derive(Default)]
struct Idle<'a> {
    lines: Vec<&'a [u8]>,
    latest: Option<&'a TimeText>,
    /// How many of those that had to be read were damaged.
    damaged: u64,
}

impl Reader for Transcript {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        self.read_after(&mut Idle::default(), record, sink);
    }

    fn read_lines(&mut self, text: &[u8], sink: Sink<'_>) -> u64 {
        let (mut idle, mut damaged) = (Idle::default(), 0);
        WORDS.lines(text, |line, quotes| {
            if (self.position.has_title || stay::is_sidechain(line))
                && let Some(time) = self.stay.time_of_idle(line, quotes)
            {
                idle.lines.push(line);
                idle.latest = idle.latest.max(Some(time));
            } else {
                damaged += read_line(line, |record| self.read_after(&mut idle, record, sink));
            }
        });
        while let Some(last) = idle.lines.pop() {
            damaged += read_line(last, |record| self.read_after(&mut idle, record, sink));
        }
        damaged + idle.damaged
    }
}

impl Transcript {
    /// Reads a record, and first the idle lines before it, unless it shows that the session stayed
    /// where it was until after them.
    fn read_after(&mut self, idle: &mut Idle<'_>, record: &Object<'_>, sink: Sink<'_>) {
        let time = record.time("timestamp");
        let time_text =
            time.and(record.raw("timestamp")).and_then(|raw| stay::time_text(raw.bytes()));
        let mut stays = self.stay.has(record);
        if !stays || time_text < idle.latest {
            for line in &idle.lines {
                idle.damaged += read_line(line, |record| self.read(record, sink));
            }
            stays = self.stay.has(record);
        }
        idle.lines.clear();
        idle.latest = None;

        let message = record.raw("message").map(Raw::bytes).unwrap_or_default();
        // Other kinds of record repeat a call.
        let has_call = record.is("type", "assistant") && CALL.find(message).is_some();
        if record.raw("sessionId").is_none() || (!has_call && record.raw("cwd").is_none()) {
            return;
        }
        if !stays {
            self.position.follow(record);
            self.stay = Stay::at(record);
        }
        self.stay.since = self.stay.since.or(time_text.copied());
        sink(self.position.entry(time));
        if has_call {
            let blocks = record.object("message").objects("content");
            for block in blocks.filter(|block| block.is("type", "tool_use")) {
                self.read_block(&block, time, sink);
            }
        } else if may_have_error(message) {
            self.read_errors(record, sink);
        } else if !self.position.has_title
            && record.is("type", "user")
            && !record.mentions("isMeta", "true")
            && !record.mentions("isSidechain", "true")
        {
            self.position.emit_title(&record.object("message"), "content", sink);
        }
    }
}

/// Every result of a shell command has the field, and in most it is false.
fn may_have_error(message: &[u8]) -> bool {
    let mut values = ERROR.find_iter(message).map(|at| &message[at + ERROR.needle().len()..]);
    values.any(|value| !value.starts_with(b":false"))
}

fn is_refusal(result: &Object<'_>) -> bool {
    let Some(content) = result.raw("content") else { return false };
    // Most errors are the long output of a command, which is not worth decoding.
    if !REFUSALS.iter().any(|start| content.may_start_with(start)) {
        return false;
    }
    let text = result.message("content").unwrap_or_default();
    REFUSALS.iter().any(|start| text.starts_with(start))
}

impl Transcript {
    fn read_errors(&self, record: &Object<'_>, sink: Sink<'_>) {
        let is_marked = record.object("permissionDecision").is("decision", "reject");
        let blocks = record.object("message").objects("content");
        for block in blocks.filter(|block| block.mentions("is_error", "true")) {
            if is_marked || is_refusal(&block) {
                self.position.emit_refusal(&block, "tool_use_id", sink);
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
