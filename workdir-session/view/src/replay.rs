//! Boils a transcript down to where its sessions stood and what they touched.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use workdir_agents::{Entry, ToolCall, touches};
use workdir_core::display::printable;
use workdir_core::{Confidence, Request};
use workdir_locator::normalize_remote;

use crate::Skipped;
use crate::files::File;
use crate::places::{Place, Places, Spot};
use crate::session::{Session, Stand, Touched};

const MAX_PATHS_CACHED: usize = 20_000;
const MAX_TITLE: usize = 72;

/// What one file holds.
#[derive(Default)]
pub(super) struct Transcript {
    pub(super) sessions: Vec<Session>,
    pub(super) skipped: Skipped,
}

/// One thread's reader, with the paths that it has already placed.
pub(super) struct Replayer<'a> {
    places: &'a Places<'a>,
    request: &'a Request,
    wants_titles: bool,
    placed: HashMap<OsString, Option<Arc<Spot>>>,
    /// Equal spots share one allocation, so that comparing pointers is enough.
    spots: HashSet<Arc<Spot>>,
    /// The last folder that a session stood in, and its spot.
    standing: (OsString, Option<Arc<Spot>>),
}

impl<'a> Replayer<'a> {
    pub(super) fn new(places: &'a Places<'a>, request: &'a Request, wants_titles: bool) -> Self {
        Self {
            places,
            request,
            wants_titles,
            placed: HashMap::new(),
            spots: HashSet::new(),
            standing: Default::default(),
        }
    }

    pub(super) fn read(&mut self, file: &File, advance: &dyn Fn(u64)) -> Transcript {
        let (mut transcript, mut indices, mut current) = (Transcript::default(), HashMap::new(), 0);
        let sessions = &mut transcript.sessions;
        let outcome = file.kind.read(&file.path, advance, |entry| {
            if sessions.get(current).is_none_or(|session: &Session| session.id != entry.session) {
                current = *indices.entry(entry.session.to_owned()).or_insert(sessions.len());
                sessions.extend((current == sessions.len()).then(|| Session::new(&entry)));
            }
            self.note(&mut sessions[current], &entry);
        });
        match outcome {
            Ok(Some(lines)) => transcript.skipped.lines = lines,
            Ok(None) => transcript.skipped.other_formats = 1,
            Err(_) => transcript.skipped.files = 1,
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

    fn note(&mut self, session: &mut Session, entry: &Entry<'_>) {
        let time = entry.time.or(session.seen.last);
        session.seen.cover(time);
        session.may_be_fork |= entry.may_be_fork;
        if session.cwd.is_none() {
            session.cwd = entry.cwd.map(Path::to_owned);
            session.remote = entry.remote.and_then(normalize_remote);
        }
        if let Some(title) = entry.title.filter(|_| self.wants_titles && session.title.is_none()) {
            session.title = Some(shorten(title));
        }
        if let Some(spot) = entry.cwd.and_then(|cwd| self.stand(cwd)) {
            let index = session.stands.iter().rposition(|stand| Arc::ptr_eq(&stand.spot, spot));
            let index = index.unwrap_or(session.stands.len());
            session.stands.extend((index == session.stands.len()).then(|| Stand::new(spot)));
            session.stands[index].cover(time, entry.branch);
        }
        if let Some(call) = entry.call {
            self.note_call(session, call, time);
        }
    }

    fn note_call(&mut self, session: &mut Session, call: &ToolCall, time: Option<SystemTime>) {
        let targets = call.targets(self.request);
        let first = touches(&targets, |path| self.touched(path));
        // A folder that is gone may never be placed, and then the next path decides.
        let is_found = |spot: &Arc<Spot>| matches!(**spot, Spot::Found(_));
        let fallback = match first.is_empty() || first.iter().any(|(spot, _)| is_found(spot)) {
            true => Vec::new(),
            false => touches(&targets, |path| self.touched(path).filter(is_found)),
        };
        // Ids alone repeat between sessions where an agent merely numbers its calls.
        let hash = |id| {
            BuildHasherDefault::<DefaultHasher>::default().hash_one((
                id,
                call.tool(),
                call.reads(),
                call.writes(),
                call.command(),
            ))
        };
        let id = call.id().map(hash).and_then(|hash| hash.try_into().ok());
        let all = first
            .into_iter()
            .rev()
            .map(|touch| (touch, false))
            .chain(fallback.into_iter().rev().map(|touch| (touch, true)));
        for (((spot, kind), is_fallback), index) in all.zip(0..) {
            session.touches.push(Touched {
                call: id,
                time,
                spot,
                kind,
                is_fallback,
                starts_call: index == 0,
            });
        }
    }

    /// Standing in a folder that has been deleted from its checkout is low.
    fn stand(&mut self, cwd: &Path) -> Option<&Arc<Spot>> {
        if self.standing.0 != cwd.as_os_str() {
            let spot = self.folder(cwd).map(|spot| match &*spot {
                Spot::Found(place)
                    if !cwd.is_dir()
                        && cwd.starts_with(&place.checkout)
                        && place.checkout.join(".git").exists() =>
                {
                    let place = Place {
                        checkout: place.checkout.clone(),
                        main: place.main.clone(),
                        band: Confidence::Low,
                    };
                    self.share(Spot::Found(Arc::new(place)))
                }
                _ => spot,
            });
            self.standing = (cwd.into(), spot);
        }
        self.standing.1.as_ref()
    }

    /// A weak checkout moves no session.
    fn touched(&mut self, path: &Path) -> Option<Arc<Spot>> {
        let spot = self.cached(path, |replayer| {
            // A file is where its folder is, and the folder has usually been placed already.
            let metadata = path.symlink_metadata().ok();
            let is_file =
                metadata.as_ref().map_or(path.extension().is_some(), |metadata| metadata.is_file());
            match path.parent().filter(|_| is_file) {
                Some(_) if replayer.places.ignores(path) => None,
                Some(folder) => replayer.folder(folder),
                None => replayer.places.locate(path).map(|spot| replayer.share(spot)),
            }
        });
        spot.filter(
            |spot| !matches!(&**spot, Spot::Found(place) if place.band < Confidence::Medium),
        )
    }

    fn folder(&mut self, folder: &Path) -> Option<Arc<Spot>> {
        self.cached(folder, |replayer| {
            replayer.places.locate(folder).map(|spot| replayer.share(spot))
        })
    }

    fn cached(
        &mut self,
        path: &Path,
        place: impl FnOnce(&mut Self) -> Option<Arc<Spot>>,
    ) -> Option<Arc<Spot>> {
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

    fn share(&mut self, spot: Spot) -> Arc<Spot> {
        let shared = self.spots.get(&spot).cloned().unwrap_or_else(|| Arc::new(spot));
        self.spots.insert(Arc::clone(&shared));
        shared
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
