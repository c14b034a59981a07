//! The `cwd_sessions` view: which sessions worked on which repo.
//!
//! It replays the transcripts that Claude Code and Codex keep through the same rules as the live
//! hook. Transcripts are only ever read, and nothing of them but ids, paths and times is kept.

mod files;
mod replay;
mod rows;
mod tally;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use workdir_core::Request;

pub use self::rows::{CwdSessions, Filing, RepoSessions, Row, Skipped, Unattributed};
use crate::Workdir;

/// Each thread may hold one very long line.
const MOST_THREADS: usize = 4;

/// Which transcripts to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// Files or folders. When empty, the agents' own folders.
    pub from: Vec<PathBuf>,
    /// Keeps only the sessions that were active this recently.
    pub since: Option<Duration>,
}

/// A path that the query named cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}; name a transcript, or a folder of them", .path.display())]
pub struct QueryError {
    path: PathBuf,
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
            searched = files::default_folders(request);
        }
        let (transcripts, unreadable) = files::find(&searched);

        let total = transcripts.iter().map(|(_, size)| size).sum();
        let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let advance = |bytes| progress(done.fetch_add(bytes, Ordering::Relaxed) + bytes, total);
        let work = || {
            let mut replayer = replay::Replayer::new(&self.locator, request);
            let claimed =
                std::iter::from_fn(|| transcripts.get(next.fetch_add(1, Ordering::Relaxed)));
            claimed
                .map(|(path, _)| (path.as_path(), replayer.read(path, &advance)))
                .collect::<Vec<(&Path, _)>>()
        };
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MOST_THREADS)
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
        read.sort_by_key(|(path, _)| *path);

        let cutoff = query.since.and_then(|since| request.now().checked_sub(since));
        let (rows, mut skipped) = tally::merge(read.into_iter().map(|(_, file)| file), cutoff);
        skipped.files += unreadable;
        Ok(CwdSessions { rows, skipped, searched, transcripts: transcripts.len() })
    }
}
