//! The `cwd_sessions` view: which sessions worked on which repo.
//!
//! It replays the transcripts that the agents keep through the same rules as the live hook.
//! Transcripts are only ever read. Ids, paths and times are kept, and titles if they are asked for.

mod files;
mod gone;
mod past;
mod places;
mod replay;
mod rows;
mod session;
mod tally;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use workdir_core::Request;
use workdir_session::agents::Agent;

pub use self::rows::{CwdSessions, Filing, RepoSessions, Row, Skipped, Unattributed};
use crate::Workdir;

/// Each thread may hold one very long line.
const MAX_THREADS: usize = 4;

/// Which transcripts to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// Files or folders. When empty, the agents' own folders.
    pub from: Vec<PathBuf>,
    /// Keeps only the sessions that were active this recently.
    pub since: Option<Duration>,
    /// Gives each row a title, which is made from the session's first prompt.
    pub titles: bool,
}

/// A path that the query named cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}; name a transcript, or a folder of them", .path.display())]
pub struct QueryError {
    path: PathBuf,
    #[source]
    cause: io::Error,
}

impl Workdir {
    /// Builds the view. `progress` is told the bytes read and the bytes in all, from several
    /// threads.
    pub fn sessions(
        &self,
        request: &Request,
        query: &Query,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<CwdSessions, QueryError> {
        let named = query.from.iter().map(|path| {
            let path = request.absolute(path);
            path.metadata().map(|_| path.clone()).map_err(|cause| QueryError { path, cause })
        });
        let mut searched = named.collect::<Result<Vec<_>, _>>()?;
        if searched.is_empty() {
            searched =
                Agent::ALL.iter().flat_map(|agent| agent.transcript_places(request)).collect();
        }
        let (transcripts, unreadable) = files::find(&searched);

        let (known, warning) = self.sessions.known_checkouts(&self.engine.context(request));
        let places = places::Places::new(self, request, &known);
        let total = transcripts.iter().map(|file| file.size).sum();
        let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let advance = |bytes| progress(done.fetch_add(bytes, Ordering::Relaxed) + bytes, total);
        let work = || {
            let mut replayer = replay::Replayer::new(&places, request, query.titles);
            let claimed =
                std::iter::from_fn(|| transcripts.get(next.fetch_add(1, Ordering::Relaxed)));
            claimed
                .map(|file| (file.path.as_path(), replayer.read(file, &advance)))
                .collect::<Vec<(&Path, _)>>()
        };
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MAX_THREADS)
            .min(transcripts.len());
        let mut read = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads)
                .flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, work))
                .collect();
            let mut read = work();
            read.extend(helpers.into_iter().flat_map(|helper| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }));
            read
        });
        // So that the result does not depend on which thread took which file.
        read.sort_by_key(|(path, _)| path.as_os_str());

        let cutoff = query.since.and_then(|since| request.now().checked_sub(since));
        let tally =
            tally::Tally { request, places: &places, sticky_for: self.config.sticky_for(), cutoff };
        let (rows, mut skipped) = tally.rows(read.into_iter().map(|(_, file)| file));
        skipped.files += unreadable;
        Ok(CwdSessions {
            rows,
            skipped,
            searched,
            transcripts: transcripts.len(),
            warnings: self.config.warnings().iter().cloned().chain(warning).collect(),
        })
    }
}
