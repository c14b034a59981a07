//! Streams a Claude Code transcript or a Codex rollout, one line at a time.

use std::io::{self, BufRead};
use std::path::Path;
use std::time::SystemTime;

use memchr::memmem::Finder;
use workdir_core::support::files::MIB;
use workdir_core::support::text::without_bom;

use super::json::{self, Object};
use super::rollout::Rollout;
use super::{Agent, ToolCall, claude};

const LONGEST_LINE: usize = 64 * MIB as usize;
const END: usize = 1024;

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
pub fn read_transcript(mut input: impl BufRead, sink: impl FnMut(Entry<'_>)) -> io::Result<u64> {
    let mut reader = Reader { sink, rollout: Rollout::default(), stand: None, skipped: 0 };
    let tool_use = Finder::new("\"tool_use\"");
    let (mut line, mut quiet) = (Vec::new(), Vec::new());
    while let Some(fits) = read_line(&mut input, &mut line)? {
        let may_call = tool_use.find(&line).is_some();
        if !fits {
            reader.skipped += 1;
        } else if !may_call
            && reader.stand.as_ref().is_some_and(|stand| stand.is_repeated_by(&line))
        {
            // Most bytes are in lines that only add a later time, so only the last of them is read.
            std::mem::swap(&mut line, &mut quiet);
        } else {
            reader.read(&line, may_call, &mut quiet);
        }
    }
    reader.read(&quiet, false, &mut Vec::new());
    reader.rollout.flush(&mut reader.sink);
    Ok(reader.skipped)
}

/// Reads the next line, if there is one, and says whether it is within the limit.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<bool>> {
    let mut length = 0;
    line.clear();
    line.shrink_to(MIB as usize);
    loop {
        let chunk = input.fill_buf()?;
        let end = memchr::memchr(b'\n', chunk);
        let (part, is_last) = (&chunk[..end.unwrap_or(chunk.len())], chunk.is_empty());
        length += part.len();
        if length <= LONGEST_LINE {
            line.extend_from_slice(part);
        }
        let used = part.len() + usize::from(end.is_some());
        input.consume(used);
        if end.is_some() || is_last {
            return Ok((end.is_some() || length > 0).then_some(length <= LONGEST_LINE));
        }
    }
}

struct Reader<S> {
    sink: S,
    rollout: Rollout,
    stand: Option<Stand>,
    skipped: u64,
}

/// The session and folder of the last Claude record, as they are spelled in a line.
struct Stand {
    session: Finder<'static>,
    cwd: Finder<'static>,
}

impl Stand {
    fn of(record: &Object<'_>, line: &str) -> Option<Self> {
        let field = |name| {
            let value = json::span(line, record.raw(name)?);
            let start = line.get(..value.start)?.rfind(name)?.checked_sub(1)?;
            Some(Finder::new(line.as_bytes().get(start..value.end)?).into_owned())
        };
        Some(Self { session: field("sessionId")?, cwd: field("cwd")? })
    }

    fn is_that_of(&self, record: &Object<'_>) -> bool {
        let has = |field: &Finder<'_>, name| {
            record.raw(name).is_some_and(|value| field.needle().ends_with(value.get().as_bytes()))
        };
        has(&self.session, "sessionId") && has(&self.cwd, "cwd")
    }

    fn is_repeated_by(&self, line: &[u8]) -> bool {
        let is_whole = line.starts_with(b"{") && line.trim_ascii_end().ends_with(b"}");
        // A record's own fields usually follow its message, so the end is tried first.
        let end = &line[line.len().saturating_sub(END)..];
        let has = |field: &Finder<'_>| field.find(end).or_else(|| field.find(line)).is_some();
        is_whole && has(&self.cwd) && has(&self.session)
    }
}

impl<S: FnMut(Entry<'_>)> Reader<S> {
    /// `quiet` is the line before it that was put off, which matters only if the session moves now.
    fn read(&mut self, line: &[u8], may_call: bool, quiet: &mut Vec<u8>) {
        let text = json::lossy(without_bom(line).trim_ascii());
        let Ok(record) = Object::parse(&text) else {
            self.skipped += u64::from(!text.is_empty());
            return;
        };
        if record.raw("sessionId").is_none() {
            return self.rollout.read(&record, &mut self.sink);
        }
        if record.raw("cwd").is_some() {
            if !self.stand.as_ref().is_some_and(|stand| stand.is_that_of(&record)) {
                self.read(quiet, false, &mut Vec::new());
                self.stand = Stand::of(&record, &text);
            }
            quiet.clear();
        }
        read_claude(&record, may_call, &mut self.sink);
    }
}

#[derive(serde::Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: json::List<'a>,
}

fn read_claude(record: &Object<'_>, may_call: bool, sink: &mut impl FnMut(Entry<'_>)) {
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
    // Other kinds of record repeat a call.
    let message = record
        .raw("message")
        .filter(|_| may_call && record.text("type").as_deref() == Some("assistant"));
    let message =
        message.and_then(|message| serde_json::from_str::<Message<'_>>(message.get()).ok());
    let blocks = message.iter().flat_map(|message| &message.content.0);
    for (block, input) in
        blocks.filter_map(|block| Object::parse_with_inner(block.get(), "input").ok())
    {
        if block.text("type").as_deref() == Some("tool_use") {
            let mut call = ToolCall {
                session: Some(session.to_string()),
                id: block.string("id"),
                cwd: record.folder("cwd"),
                tool: block.string("name").unwrap_or_default(),
                ..ToolCall::default()
            };
            claude::read_input(&mut call, &input);
            sink(Entry { call: Some(&call), ..entry });
        }
    }
}
