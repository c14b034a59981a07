//! Boils each transcript down to where its sessions stood and what they touched, then folds the
//! touches of each session, from all of its files, by the rule that the live hook uses.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use workdir_core::{Confidence, Request};
use workdir_session::agents::{Agent, Entry, read_transcript};
use workdir_session::{Evidence, Memory};

use super::{Row, Skipped};
use crate::locator::{FileSystem, LEFTOVER_WORKTREE};

const BUFFER: usize = 256 * 1024;
const MOST_PATHS_CACHED: usize = 20_000;

/// A main checkout. One pointer wide, because there is one for each call.
type Repo = Arc<PathBuf>;
/// The repo that a path is in, and the band that standing there earns.
type Placed = Option<(Repo, Confidence)>;

/// What one file holds.
#[derive(Default)]
pub(super) struct Transcript {
    sessions: HashMap<String, Session>,
    skipped: Skipped,
}

struct Session {
    agent: Agent,
    seen: Span,
    /// The first folder that it stood in.
    cwd: Option<PathBuf>,
    stands: Vec<(Repo, Confidence, Span)>,
    touches: Vec<Touch>,
}

struct Touch {
    call: Option<std::num::NonZeroU64>,
    time: Option<SystemTime>,
    repo: Repo,
    wrote: bool,
}

#[derive(Clone, Copy, Default)]
struct Span {
    first: Option<SystemTime>,
    last: Option<SystemTime>,
}

impl Span {
    fn cover(&mut self, time: Option<SystemTime>) {
        self.first = self.first.into_iter().chain(time).min();
        self.last = self.last.max(time);
    }

    fn join(&mut self, other: Self) {
        self.cover(other.first);
        self.cover(other.last);
    }
}

/// One thread's reader, with the paths that it has already placed.
pub(super) struct Replayer<'a> {
    locator: &'a FileSystem,
    request: &'a Request,
    placed: HashMap<OsString, Placed>,
    repos: HashSet<Repo>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(locator: &'a FileSystem, request: &'a Request) -> Self {
        Self { locator, request, placed: HashMap::new(), repos: HashSet::new() }
    }

    pub(super) fn read(&mut self, path: &Path, advance: &dyn Fn(u64)) -> Transcript {
        let mut transcript = Transcript::default();
        let mut stand = (OsString::new(), None);
        let outcome = File::open(path).and_then(|file| {
            // A file that is still being written is read as far as it went when it was opened.
            let file = file.metadata().map(|metadata| file.take(metadata.len()))?;
            read_transcript(BufReader::with_capacity(BUFFER, Counted { file, advance }), |entry| {
                if let Some(cwd) = entry.cwd.filter(|cwd| cwd.as_os_str() != stand.0) {
                    stand = (cwd.into(), self.stand(cwd));
                }
                let stand = stand.1.as_ref().filter(|_| entry.cwd.is_some());
                self.note(transcript.session(&entry), &entry, stand);
            })
        });
        match outcome {
            Ok(lines) => transcript.skipped.lines = lines,
            Err(_) => transcript.skipped.files = 1,
        }
        transcript.sessions.values_mut().for_each(|session| session.touches.shrink_to_fit());
        transcript
    }

    fn note(
        &mut self,
        session: &mut Session,
        entry: &Entry<'_>,
        stand: Option<&(Repo, Confidence)>,
    ) {
        let time = entry.time.or(session.seen.last);
        session.seen.cover(time);
        session.cwd = session.cwd.take().or_else(|| entry.cwd.map(Path::to_owned));
        if let Some((repo, band)) = stand {
            match session
                .stands
                .iter_mut()
                .rfind(|known| Arc::ptr_eq(&known.0, repo) && known.1 == *band)
            {
                Some(known) => known.2.cover(time),
                None => {
                    session.stands.push((Arc::clone(repo), *band, Span { first: time, last: time }))
                }
            }
        }
        let Some(call) = entry.call else { return };
        let targets = call.targets(self.request);
        if let Some((repo, wrote)) = targets
            .iter()
            .find_map(|target| Some((self.touched(target.path())?, target.is_written())))
        {
            let call = call.id().and_then(|id| {
                let mut hasher = DefaultHasher::new();
                id.hash(&mut hasher);
                hasher.finish().try_into().ok()
            });
            session.touches.push(Touch { call, time, repo, wrote });
        }
    }

    /// Standing in a checkout is medium; in a weak one, or in a folder since deleted, low.
    fn stand(&mut self, cwd: &Path) -> Placed {
        let (repo, band) = self.cached(cwd, |replayer| replayer.place(cwd))?;
        let is_gone = !cwd.is_dir() && !cwd.starts_with(repo.join(".claude/worktrees"));
        Some((repo, if is_gone { Confidence::Low } else { band }))
    }

    fn touched(&mut self, path: &Path) -> Option<Repo> {
        let (repo, band) = self.cached(path, |replayer| {
            // A file is where its folder is, and the folder has usually been placed already.
            let is_file = path.symlink_metadata().ok().is_none_or(|metadata| metadata.is_file());
            match path.parent().filter(|_| is_file) {
                Some(_) if replayer.locator.ignores(path, replayer.request) => None,
                Some(folder) => replayer.cached(folder, |replayer| replayer.place(folder)),
                None => replayer.place(path),
            }
        })?;
        (band >= Confidence::Medium).then_some(repo)
    }

    fn cached(&mut self, path: &Path, place: impl FnOnce(&mut Self) -> Placed) -> Placed {
        if let Some(known) = self.placed.get(path.as_os_str()) {
            return known.clone();
        }
        let placed = place(self);
        if self.placed.len() >= MOST_PATHS_CACHED {
            self.placed.clear();
        }
        self.placed.insert(path.into(), placed.clone());
        placed
    }

    fn place(&mut self, folder: &Path) -> Placed {
        self.locator.touched(folder, self.request).map(|checkout| {
            // Claude's worktrees are removed after use; at the time, this one was healthy.
            let is_sound =
                checkout.weakness().is_none_or(|weakness| weakness.code() == LEFTOVER_WORKTREE);
            let repo = Arc::new(checkout.main().to_owned());
            let repo = self.repos.get(&repo).cloned().unwrap_or(repo);
            self.repos.insert(Arc::clone(&repo));
            (repo, if is_sound { Confidence::Medium } else { Confidence::Low })
        })
    }
}

impl Transcript {
    fn session(&mut self, entry: &Entry<'_>) -> &mut Session {
        self.sessions.entry(entry.session.to_owned()).or_insert_with(|| Session {
            agent: entry.agent,
            seen: Span::default(),
            cwd: None,
            stands: Vec::new(),
            touches: Vec::new(),
        })
    }
}

struct Counted<'a, R> {
    file: R,
    advance: &'a dyn Fn(u64),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&length| (self.advance)(length as u64))
    }
}

/// The rows of the sessions active since `cutoff`, in the order of their ids.
pub(super) fn merge(
    transcripts: impl Iterator<Item = Transcript>,
    cutoff: Option<SystemTime>,
) -> (Vec<Row>, Skipped) {
    let (mut sessions, mut skipped) = (BTreeMap::<String, Session>::new(), Skipped::default());
    for transcript in transcripts {
        skipped.lines += transcript.skipped.lines;
        skipped.files += transcript.skipped.files;
        for (id, mut session) in transcript.sessions {
            if let Some(known) = sessions.remove(&id) {
                session = known.join(session);
            }
            sessions.insert(id, session);
        }
    }
    let mut rows = Vec::new();
    for (id, session) in sessions.into_iter().filter(|(_, session)| session.seen.last >= cutoff) {
        let is_lost = session.touches.is_empty()
            && session.stands.is_empty()
            && session.cwd.as_ref().is_some_and(|cwd| !cwd.is_dir());
        skipped.lost_sessions += u64::from(is_lost);
        rows.extend(session.rows(&id));
    }
    (rows, skipped)
}

impl Session {
    fn join(mut self, mut other: Self) -> Self {
        let other_is_earlier = other.seen.first.is_some() && other.seen.first < self.seen.first;
        self.cwd = if other_is_earlier { other.cwd.or(self.cwd) } else { self.cwd.or(other.cwd) };
        self.seen.join(other.seen);
        self.stands.append(&mut other.stands);
        self.touches.append(&mut other.touches);
        self
    }

    /// A row for each repo at the best band that it reached, or one row at none.
    fn rows(mut self, id: &str) -> Vec<Row> {
        let row = |repo: Option<&Repo>, seen: Span| Row {
            session_id: id.to_owned(),
            agent: self.agent,
            cwd: self.cwd.clone(),
            repo: repo.map(|repo| repo.to_path_buf()),
            confidence: Confidence::None,
            touches: 0,
            writes: 0,
            first_seen: seen.first,
            last_seen: seen.last,
        };
        let mut rows = BTreeMap::new();
        let mut reach = |repo: &Repo, band: Confidence, seen: Span, touches: u64, writes: u64| {
            let row = rows.entry(Arc::clone(repo)).or_insert_with(|| row(Some(repo), seen));
            let mut span = Span { first: row.first_seen, last: row.last_seen };
            span.join(seen);
            (row.first_seen, row.last_seen, row.confidence) =
                (span.first, span.last, row.confidence.max(band));
            (row.touches, row.writes) = (row.touches + touches, row.writes + writes);
        };
        self.stands.iter().for_each(|(repo, band, seen)| reach(repo, *band, *seen, 0, 0));

        self.touches.sort_by_key(|touch| touch.time);
        let (mut memory, mut counted) = (Memory::default(), HashSet::new());
        for Touch { time, repo, wrote, .. } in
            self.touches.iter().filter(|touch| touch.call.is_none_or(|call| counted.insert(call)))
        {
            memory.fold(&Evidence::touch(&**repo, time.unwrap_or(SystemTime::UNIX_EPOCH), *wrote));
            reach(repo, memory.band(), Span { first: *time, last: *time }, 1, u64::from(*wrote));
        }
        if rows.is_empty() { vec![row(None, self.seen)] } else { rows.into_values().collect() }
    }
}
