//! Boils a transcript down to where its sessions stood and what they touched.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use workdir_core::{Confidence, Request};
use workdir_session::agents::{Entry, read_transcript};

use super::tally::{Repo, Session, Span, Touch, Transcript};
use crate::locator::{CLAUDE_WORKTREES, FileSystem, LEFTOVER_WORKTREE};

const BUFFER: usize = 256 * 1024;
const MOST_PATHS_CACHED: usize = 20_000;

/// The repo that a path is in, and the band that standing there earns.
type Placed = Option<(Repo, Confidence)>;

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
        let is_gone = !cwd.is_dir() && !cwd.starts_with(repo.join(CLAUDE_WORKTREES));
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

struct Counted<'a, R> {
    file: R,
    advance: &'a dyn Fn(u64),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&length| (self.advance)(length as u64))
    }
}
