//! Boils a transcript down to where its sessions stood and what they touched.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::{HashMap, HashMapExt};
use workdir_agents::{Entry, ToolCall};
use workdir_core::Request;
use workdir_core::display::printable;
use workdir_locator::normalize_remote;
use workdir_session::Agent;

use crate::Skipped;
use crate::attributor::Attributor;
use crate::cache::hash;
use crate::files::{TranscriptPath, Unreadable};
use crate::placer::{Placer, Touches};
use crate::session::{SessionLog, Touched, Visit};

const MAX_TITLE: usize = 72;
/// Roughly how many bytes of calls wait to be placed together.
const BATCH: usize = 256 * 1024;

/// What one file holds.
#[derive(Default)]
pub(super) struct Transcript {
    pub(super) sessions: Vec<SessionLog>,
    pub(super) skipped: Skipped,
    pub(super) unreadable: Option<Unreadable>,
}

/// A call or a refusal that has been read, and is not yet in its session's log.
struct Waiting {
    /// Its session's position among those of the file.
    session: usize,
    id: Option<NonZeroU64>,
    time: Option<SystemTime>,
    placing: Placing,
}

enum Placing {
    Done(Touches),
    /// A call that runs a command, and its key in the cache.
    ToDo(ToolCall, u64),
    /// An earlier call never ran.
    Refused(NonZeroU64),
}

/// One thread's reader.
pub(super) struct Replayer<'a> {
    placer: Placer<'a>,
    wants_titles: bool,
    /// The hash of each id in this file, and that of its call, by which a refusal finds the call.
    calls: Vec<(u64, NonZeroU64)>,
    /// Commands are placed in batches, because the text between two calls pushes the shell reader
    /// out of the processor's caches.
    waiting: Vec<Waiting>,
    waiting_bytes: usize,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(
        attributor: &'a Attributor<'a>,
        request: &'a Request,
        wants_titles: bool,
    ) -> Self {
        Self {
            placer: Placer::new(attributor, request),
            wants_titles,
            calls: Vec::new(),
            waiting: Vec::new(),
            waiting_bytes: 0,
        }
    }

    pub(super) fn read(&mut self, file: &TranscriptPath, advance: &dyn Fn(u64)) -> Transcript {
        // Nearly every file has one session, and there may be many thousands of files.
        let mut transcript = Transcript { sessions: Vec::with_capacity(1), ..Default::default() };
        let mut indices = HashMap::new();
        let mut current = 0;
        self.calls.clear();
        let sessions = &mut transcript.sessions;
        let outcome = file.kind.read(&file.path, advance, |entry| {
            if sessions.get(current).is_none_or(|session: &SessionLog| session.id != entry.session)
            {
                current = *indices.entry(entry.session.to_owned()).or_insert(sessions.len());
                if current == sessions.len() {
                    sessions.push(SessionLog::new(&entry, file.created));
                }
            }
            self.note(sessions, current, &entry);
        });
        self.place_waiting(sessions);
        match outcome {
            Ok(Some(lines)) => transcript.skipped.lines = lines,
            Ok(None) => transcript.skipped.other_formats = 1,
            Err(error) => transcript.unreadable = Some(Unreadable::new(&file.path, error)),
        }
        for session in &mut transcript.sessions {
            session.touches.shrink_to_fit();
        }
        transcript
    }

    fn note(&mut self, sessions: &mut [SessionLog], current: usize, entry: &Entry<'_>) {
        let session = &mut sessions[current];
        let time = entry.time.or(session.seen.last);
        session.seen.cover(time);
        session.fork = session.fork.max(entry.fork);
        if session.cwd.is_none() {
            session.cwd = entry.cwd.map(Path::to_owned);
            session.remote = entry.remote.and_then(normalize_remote);
        }
        if let Some(title) = entry.title
            && self.wants_titles
            && session.title.is_none()
        {
            session.title = Some(shorten(title));
        }
        if let Some(location) = entry.cwd.and_then(|cwd| self.placer.visit(cwd)) {
            let index =
                session.visits.iter().rposition(|visit| Arc::ptr_eq(&visit.location, location));
            let index = index.unwrap_or(session.visits.len());
            if index == session.visits.len() {
                session.visits.push(Visit::new(location));
            }
            session.visits[index].cover(time, entry.branch);
        }
        if let Some(call) = entry.call {
            self.note_call(current, entry.agent, call, time);
        }
        if let Some(refused) = entry.refused.map(hash)
            && let Some(&(_, call)) = self.calls.iter().rfind(|(id, _)| *id == refused)
        {
            self.waiting_bytes += size_of::<Waiting>();
            let placing = Placing::Refused(call);
            self.waiting.push(Waiting { session: current, id: None, time, placing });
        }
        if self.waiting_bytes > BATCH {
            self.place_waiting(sessions);
        }
    }

    fn note_call(
        &mut self,
        session: usize,
        agent: Agent,
        call: &ToolCall,
        time: Option<SystemTime>,
    ) {
        let mut input = hash((call.tool(), call.command(), call.reads().len()));
        let mut size = call.tool().len() + call.command().map_or(0, str::len);
        for file in call.reads().iter().chain(call.writes()) {
            input = hash((input, file.as_os_str()));
            size += file.as_os_str().len();
        }
        // Ids alone repeat between sessions where an agent merely numbers its calls.
        let own_id = call.id().map(hash);
        let id = own_id.and_then(|id| NonZeroU64::new(hash((id, input))));
        self.calls.extend(own_id.zip(id));
        // Only a command costs more to place than to look up.
        let placing = if call.command().is_some() {
            let key = hash((input, agent, call.cwd().map(Path::as_os_str)));
            match self.placer.known_command(key) {
                Some(known) => Placing::Done(known),
                None => Placing::ToDo(call.clone(), key),
            }
        } else {
            Placing::Done(self.placer.touches(call))
        };
        self.waiting_bytes += size_of::<Waiting>() + size + call.id().map_or(0, str::len);
        self.waiting.push(Waiting { session, id, time, placing });
    }

    fn place_waiting(&mut self, sessions: &mut [SessionLog]) {
        self.waiting_bytes = 0;
        for Waiting { session, id, time, placing } in std::mem::take(&mut self.waiting) {
            let touches = match placing {
                Placing::Done(touches) => touches,
                Placing::ToDo(call, key) => self.placer.command(&call, key),
                Placing::Refused(call) => {
                    sessions[session].refuse(call);
                    continue;
                }
            };
            for ((location, kind, is_fallback), index) in touches.iter().cloned().zip(0..) {
                sessions[session].touches.push(Touched {
                    call: id,
                    time,
                    location,
                    kind,
                    is_fallback,
                    starts_call: index == 0,
                });
            }
        }
    }
}

/// A prompt as one short line that is safe to print.
fn shorten(prompt: &str) -> String {
    let start: String = prompt.trim_start().chars().take(4 * MAX_TITLE).collect();
    let line = printable(&start.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
    match line.char_indices().nth(MAX_TITLE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
