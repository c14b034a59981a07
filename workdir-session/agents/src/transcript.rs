//! What the agents' transcript readers share.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memchr::memchr_iter;
use workdir_core::Request;
use workdir_core::display::{printable, show_quoted, show_word};
use workdir_core::text::without_bom;
use workdir_json::{Key, Names, Raw};
use workdir_session::{Agent, Folder};

use crate::Protocol;
use crate::{Object, ToolCall, read_input};

/// A moment in a session: where it stood, and the call that it made, if it made one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The agent that wrote it.
    pub agent: Agent,
    /// The session's id. A subagent has its parent's.
    pub session: &'a str,
    /// The session's folder.
    pub cwd: Option<&'a Path>,
    /// The transcript's own clock.
    pub time: Option<SystemTime>,
    /// The call. A resumed session may repeat one, under the same [`ToolCall::id`].
    pub call: Option<&'a ToolCall>,
    /// The id of an earlier call that never ran, because it was rejected or denied.
    pub refused: Option<&'a str>,
    /// The branch that the agent saw in its folder.
    pub branch: Option<&'a str>,
    /// The URL of the remote that the agent saw there. It may hold a credential.
    pub remote: Option<&'a str>,
    /// The session's first prompt or its title, in the entry that has it.
    pub title: Option<&'a str>,
    /// Whether the session is a fork.
    pub fork: Fork,
}

/// Whether a session is a fork, which repeats the calls of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fork {
    /// Its agent would have marked it.
    No,
    /// It has no mark, but not every fork has.
    Maybe,
    /// It is marked as one.
    Yes,
}

impl Fork {
    /// Yes if `record` has the field `mark`, and else this.
    pub(crate) fn or_marked(self, record: &Object<'_>, mark: &str) -> Self {
        if record.raw(mark).is_some() { Self::Yes } else { self }
    }
}

pub(crate) type Sink<'a> = &'a mut dyn FnMut(Entry<'_>);
type Open = fn(&Object<'_>, &Path) -> Option<Box<dyn Reader>>;

/// Where an agent keeps its transcripts, and how they are read and resumed.
pub(crate) struct Transcripts {
    /// The folder, where that is not the one that holds its settings.
    pub(crate) home: Option<Folder>,
    /// The folders and files in it.
    pub(crate) places: Names,
    /// The places that a variable names, or that must be looked for in that folder.
    pub(crate) more_places: fn(&Request, Option<&Path>) -> Vec<PathBuf>,
    /// The reader for a file that starts with this record, if it is the agent's.
    pub(crate) open: Open,
    /// The same, for a file whose header is damaged. The session's id then comes from the path.
    pub(crate) open_headless: fn(&Object<'_>, &Path) -> Option<Box<dyn Reader>>,
    /// Reads a database, and returns how many rows were damaged, or `None` if it is another's.
    pub(crate) read_database: fn(&Path, Sink<'_>) -> io::Result<Option<u64>>,
    /// The command that resumes a session, up to its id.
    pub(crate) resume: &'static str,
    pub(crate) resumes_elsewhere: bool,
}

impl Transcripts {
    pub(crate) const fn new(places: Names, resume: &'static str) -> Self {
        Self {
            home: None,
            places,
            more_places: |_, _| Vec::new(),
            open: |_, _| None,
            open_headless: |_, _| None,
            read_database: |_, _| Ok(None),
            resume,
            resumes_elsewhere: false,
        }
    }
}

pub(crate) trait Reader {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>);

    /// Reads whole lines, and returns how many of them are damaged.
    fn read_lines(&mut self, text: &[u8], sink: Sink<'_>) -> u64 {
        let (mut start, mut damaged) = (0, 0);
        for end in memchr_iter(b'\n', text).chain([text.len()]) {
            damaged += read_line(&text[start..end], |record| self.read(record, sink));
            start = end + 1;
        }
        damaged
    }

    fn finish(&mut self, _sink: Sink<'_>) {}
}

/// Passes on the record that a line holds. Returns 1 if the line, or a part of it that `each`
/// reads, is damaged, and else 0.
pub(crate) fn read_line(line: &[u8], each: impl FnOnce(&Object<'_>)) -> u64 {
    let line = without_bom(line).trim_ascii();
    let is_damaged = Cell::new(false);
    match Raw::unchecked(line, &is_damaged).object() {
        Some(record) => each(&record),
        None => is_damaged.set(!line.is_empty()),
    }
    u64::from(is_damaged.get())
}

/// A file's name, without `.jsonl` and what follows that.
pub(crate) fn stem(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.split(".jsonl").next()
}

/// What a reader knows of the session so far.
pub(crate) struct Position {
    pub(crate) agent: Agent,
    pub(crate) session: String,
    pub(crate) cwd: Option<PathBuf>,
    pub(crate) branch: Option<String>,
    pub(crate) remote: Option<String>,
    pub(crate) fork: Fork,
    pub(crate) has_title: bool,
}

impl Position {
    pub(crate) fn new(agent: Agent, session: String, cwd: Option<PathBuf>) -> Self {
        Self { agent, session, cwd, branch: None, remote: None, fork: Fork::No, has_title: false }
    }

    /// Takes the session, the folder and the branch from a record that repeats them.
    pub(crate) fn follow(&mut self, record: &Object<'_>) {
        // Nearly every record repeats the last, and comparing is quicker than decoding.
        if !record.is("sessionId", &self.session)
            && let Some(session) = record.string("sessionId")
            && session != self.session
        {
            self.session = session;
            self.has_title = false;
            self.fork = Fork::Maybe.or_marked(record, "forkedFrom");
        }
        if !self.cwd.as_ref().is_some_and(|cwd| record.is("cwd", cwd))
            && record.text("cwd").is_some()
        {
            self.cwd = record.path("cwd");
        }
        if !self.branch.as_ref().is_some_and(|branch| record.is("gitBranch", branch)) {
            self.branch = record.string("gitBranch");
        }
    }

    pub(crate) fn entry(&self, time: Option<SystemTime>) -> Entry<'_> {
        Entry {
            agent: self.agent,
            session: &self.session,
            cwd: self.cwd.as_deref(),
            time,
            call: None,
            refused: None,
            branch: self.branch.as_deref(),
            remote: self.remote.as_deref(),
            title: None,
            fork: self.fork,
        }
    }

    pub(crate) fn call(
        &self,
        tool: Option<String>,
        id: Option<String>,
        input: Option<Raw<'_>>,
    ) -> ToolCall {
        let cwd = self.cwd.clone().filter(|cwd| cwd.is_absolute());
        let mut call = ToolCall { id, cwd, tool: tool.unwrap_or_default(), ..ToolCall::default() };
        read_input(self.agent, &mut call, input);
        call
    }

    /// Passes on the call whose name, id and input are the fields `keys` of `block`.
    pub(crate) fn emit_call(
        &self,
        block: &Object<'_>,
        keys: [&str; 3],
        time: Option<SystemTime>,
        sink: Sink<'_>,
    ) {
        let call = self.call(block.string(keys[0]), block.string(keys[1]), block.raw(keys[2]));
        sink(Entry { call: Some(&call), ..self.entry(time) });
    }

    /// Passes on that the call whose id is at `key` never ran.
    pub(crate) fn emit_refusal(&self, block: &Object<'_>, key: &str, sink: Sink<'_>) {
        if let Some(id) = block.text(key) {
            sink(Entry { refused: Some(&id), ..self.entry(None) });
        }
    }

    /// Passes on the message at `key` if it is the first prompt. What an agent adds by itself
    /// starts with a tag or a heading.
    pub(crate) fn emit_title(&mut self, message: &Object<'_>, key: impl Key, sink: Sink<'_>) {
        if !self.has_title
            && let Some(text) = message.message(key)
            && !text.trim_start().starts_with('<')
            && !text.starts_with("# AGENTS.md")
        {
            self.has_title = true;
            sink(Entry { title: Some(&text), ..self.entry(None) });
        }
    }
}

impl Protocol {
    /// The folders and files in which it keeps its transcripts.
    pub fn transcript_places(&self, request: &Request) -> Vec<PathBuf> {
        let transcripts = &self.transcripts;
        let home = match &transcripts.home {
            Some(home) => home.find(request),
            None => self.agent.folder(request),
        };
        home.iter()
            .flat_map(|home| transcripts.places.iter().map(|place| home.join(place)))
            .chain((transcripts.more_places)(request, home.as_deref()))
            .collect()
    }

    /// Whether a session can be resumed from another folder once its own is gone.
    pub fn resumes_elsewhere(&self) -> bool {
        self.transcripts.resumes_elsewhere
    }

    /// The shell line that resumes a session in `folder`, if the agent can resume sessions.
    pub fn resume_line(&self, session: &str, folder: &Path, request: &Request) -> Option<String> {
        let transcripts = &self.transcripts;
        // What must be escaped to be shown would not be pasted back as itself.
        let is_safe = !session.starts_with('-')
            && [session, folder.to_str()?].iter().all(|text| printable(text) == *text);
        let line = format!(
            "{} {}{}",
            enter(folder, request),
            transcripts.resume,
            show_word(session.as_bytes())
        );
        (is_safe && !transcripts.resume.is_empty()).then_some(line)
    }
}

/// The start of a shell line whose next command runs in `folder`.
fn enter(folder: &Path, request: &Request) -> String {
    let word = show_quoted(folder, request.home());
    // nushell has no `&&`, stops at a failure anyway, and does not join the quoted parts of a word.
    // A shell that it started has the variable too, so each form means the same there.
    if request.var("NU_VERSION").is_some() {
        let path = folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if !word.contains('\'') {
            return format!("cd {word};");
        } else if !path.contains(['\'', '\\']) {
            return format!("cd '{path}';");
        } else if !path.contains(['"', '\\', '$', '`', '!', '&']) {
            return format!("cd \"{path}\";");
        }
    }
    format!("cd {word} &&")
}
