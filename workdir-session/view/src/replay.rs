//! Boils a transcript down to where its sessions stood and what they touched.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use workdir_agents::{Entry, ToolCall, Touch, touches};
use workdir_core::display::printable;
use workdir_core::{Confidence, Request};
use workdir_locator::normalize_remote;

use crate::Skipped;
use crate::attributor::{Attribution, Attributor, Location};
use crate::files::{TranscriptPath, Unreadable};
use crate::session::{SessionLog, Touched, Visit};

const MAX_PATHS_CACHED: usize = 20_000;
const MAX_COMMANDS_CACHED: usize = 10_000;
const MAX_TITLE: usize = 72;

/// What one file holds.
#[derive(Default)]
pub(super) struct Transcript {
    pub(super) sessions: Vec<SessionLog>,
    pub(super) skipped: Skipped,
    pub(super) unreadable: Option<Unreadable>,
}

/// The repos that a call touches, the one that counts most last, and whether each is a fallback.
type Touches = Arc<[(Arc<Location>, Touch, bool)]>;

/// One thread's reader, with the paths and commands that it has already placed.
pub(super) struct Replayer<'a> {
    attributor: &'a Attributor<'a>,
    request: &'a Request,
    wants_titles: bool,
    placed: HashMap<OsString, Option<Arc<Location>>>,
    /// By the hash of a command and its folder. Reading one costs more than all else in a file.
    commands: HashMap<u64, Touches>,
    /// Equal locations share one allocation, so that comparing pointers is enough.
    locations: HashSet<Arc<Location>>,
    /// The last folder that a session stood in, and its location.
    last_cwd: (OsString, Option<Arc<Location>>),
    /// The hash of each id in this file, and that of its call, by which a refusal finds the call.
    calls: Vec<(u64, NonZeroU64)>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(
        attributor: &'a Attributor<'a>,
        request: &'a Request,
        wants_titles: bool,
    ) -> Self {
        Self {
            attributor,
            request,
            wants_titles,
            placed: HashMap::new(),
            commands: HashMap::new(),
            locations: HashSet::new(),
            last_cwd: Default::default(),
            calls: Vec::new(),
        }
    }

    pub(super) fn read(&mut self, file: &TranscriptPath, advance: &dyn Fn(u64)) -> Transcript {
        let mut transcript = Transcript::default();
        let mut indices = HashMap::new();
        let mut current = 0;
        self.calls.clear();
        let sessions = &mut transcript.sessions;
        let outcome = file.kind.read(&file.path, advance, |entry| {
            if sessions.get(current).is_none_or(|session: &SessionLog| session.id != entry.session)
            {
                current = *indices.entry(entry.session.to_owned()).or_insert(sessions.len());
                if current == sessions.len() {
                    sessions.push(SessionLog::new(&entry));
                }
            }
            self.note(&mut sessions[current], &entry);
        });
        match outcome {
            Ok(Some(lines)) => transcript.skipped.lines = lines,
            Ok(None) => transcript.skipped.other_formats = 1,
            Err(error) => transcript.unreadable = Some(Unreadable::new(&file.path, error)),
        }
        for session in &mut transcript.sessions {
            session.touches.shrink_to_fit();
            if session.may_be_fork && !session.touches.is_empty() {
                session.created = file
                    .path
                    .metadata()
                    .and_then(|metadata| metadata.created().or(metadata.modified()))
                    .ok();
            }
        }
        transcript
    }

    fn note(&mut self, session: &mut SessionLog, entry: &Entry<'_>) {
        let time = entry.time.or(session.seen.last);
        session.seen.cover(time);
        session.may_be_fork |= entry.may_be_fork;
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
        if let Some(location) = entry.cwd.and_then(|cwd| self.visit(cwd)) {
            let index =
                session.visits.iter().rposition(|visit| Arc::ptr_eq(&visit.location, location));
            let index = index.unwrap_or(session.visits.len());
            if index == session.visits.len() {
                session.visits.push(Visit::new(location));
            }
            session.visits[index].cover(time, entry.branch);
        }
        if let Some(call) = entry.call {
            self.note_call(session, call, time);
        }
        if let Some(refused) = entry.refused.map(hash)
            && let Some((_, call)) = self.calls.iter().rfind(|(id, _)| *id == refused)
        {
            session.touches.retain(|touch| touch.call != Some(*call));
        }
    }

    fn note_call(&mut self, session: &mut SessionLog, call: &ToolCall, time: Option<SystemTime>) {
        let input = hash((call.tool(), call.reads(), call.writes(), call.command()));
        // Ids alone repeat between sessions where an agent merely numbers its calls.
        let own_id = call.id().map(hash);
        let id = own_id.and_then(|id| NonZeroU64::new(hash((id, input))));
        self.calls.extend(own_id.zip(id));
        let touches = match call.command() {
            Some(_) => self.command_touches(call, input),
            None => self.touches(call),
        };
        for ((location, kind, is_fallback), index) in touches.iter().cloned().zip(0..) {
            session.touches.push(Touched {
                call: id,
                time,
                location,
                kind,
                is_fallback,
                starts_call: index == 0,
            });
        }
    }

    fn command_touches(&mut self, call: &ToolCall, input: u64) -> Touches {
        let key = hash((input, call.cwd().map(Path::as_os_str)));
        if let Some(known) = self.commands.get(&key) {
            return Arc::clone(known);
        }
        let touches = self.touches(call);
        if self.commands.len() >= MAX_COMMANDS_CACHED {
            self.commands.clear();
        }
        self.commands.insert(key, Arc::clone(&touches));
        touches
    }

    fn touches(&mut self, call: &ToolCall) -> Touches {
        let targets = call.targets(self.request);
        let first = touches(&targets, |path| self.touched(path));
        // A folder that is gone may never be placed, and then the next path decides.
        let is_found = |location: &Arc<Location>| matches!(**location, Location::Resolved(_));
        let fallback = if first.is_empty() || first.iter().any(|(location, _)| is_found(location)) {
            Vec::new()
        } else {
            touches(&targets, |path| self.touched(path).filter(is_found))
        };
        let first = first.into_iter().rev().map(|(location, kind)| (location, kind, false));
        let fallback = fallback.into_iter().rev().map(|(location, kind)| (location, kind, true));
        first.chain(fallback).collect()
    }

    /// Standing in a folder that has been deleted from its checkout is low.
    fn visit(&mut self, cwd: &Path) -> Option<&Arc<Location>> {
        if self.last_cwd.0 != cwd.as_os_str() {
            let location = self.folder(cwd).map(|location| match &*location {
                Location::Resolved(place)
                    if !cwd.is_dir()
                        && cwd.starts_with(&place.checkout)
                        && place.checkout.join(".git").exists() =>
                {
                    let place = Attribution {
                        checkout: place.checkout.clone(),
                        main: place.main.clone(),
                        band: Confidence::Low,
                    };
                    self.share(Location::Resolved(Arc::new(place)))
                }
                _ => location,
            });
            self.last_cwd = (cwd.into(), location);
        }
        self.last_cwd.1.as_ref()
    }

    /// A weak checkout moves no session.
    fn touched(&mut self, path: &Path) -> Option<Arc<Location>> {
        let location = self.cached(path, |replayer| {
            // A file is where its folder is, and the folder has usually been placed already.
            let metadata = path.symlink_metadata().ok();
            let is_file =
                metadata.as_ref().map_or(path.extension().is_some(), |metadata| metadata.is_file());
            match path.parent() {
                Some(_) if is_file && replayer.attributor.ignores(path) => None,
                Some(folder) if is_file => replayer.folder(folder),
                _ => replayer.attributor.locate(path).map(|location| replayer.share(location)),
            }
        });
        location.filter(
            |location| !matches!(&**location, Location::Resolved(place) if place.band < Confidence::Medium),
        )
    }

    fn folder(&mut self, folder: &Path) -> Option<Arc<Location>> {
        self.cached(folder, |replayer| {
            replayer.attributor.locate(folder).map(|location| replayer.share(location))
        })
    }

    fn cached(
        &mut self,
        path: &Path,
        place: impl FnOnce(&mut Self) -> Option<Arc<Location>>,
    ) -> Option<Arc<Location>> {
        if let Some(known) = self.placed.get(path.as_os_str()) {
            return known.clone();
        }
        let placed = place(self);
        if self.placed.len() >= MAX_PATHS_CACHED {
            self.placed.clear();
        }
        self.placed.insert(path.into(), placed.clone());
        placed
    }

    fn share(&mut self, location: Location) -> Arc<Location> {
        let shared = self.locations.get(&location).cloned().unwrap_or_else(|| Arc::new(location));
        self.locations.insert(Arc::clone(&shared));
        shared
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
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
