//! The `cwd_sessions` view: which sessions worked on which repo.
//!
//! It replays the transcripts that the agents keep through the same rules as the live hook.
//! Transcripts are only ever read. Ids, paths and times are kept, and titles if they are asked for.
//!
//! ```
//! use std::fs;
//!
//! use workdir_core::Request;
//! use workdir_locator::FileSystem;
//! use workdir_view::{Query, View};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let home = workdir_core::paths::real(scratch.path());
//!     for folder in ["objects", "refs"] {
//!         fs::create_dir_all(home.join("api/.git").join(folder))?;
//!     }
//!     fs::write(home.join("api/.git/HEAD"), "ref: refs/heads/main\n")?;
//!     let record = serde_json::json!({
//!         "type": "user", "sessionId": "s1", "cwd": home.join("api"),
//!         "timestamp": "2026-01-05T09:30:00Z",
//!     });
//!     fs::write(home.join("s1.jsonl"), format!("{record}\n"))?;
//!
//!     let mut query = Query::default();
//!     query.from.push(home.join("s1.jsonl"));
//!     let disk = FileSystem::new(Default::default());
//!     let request = Request::new(&home).with_vars([("HOME", &home)]);
//!     let sessions = View::new(&disk, &disk).sessions(&request, &query, &|_, _| {})?;
//!     assert_eq!(sessions.rows()[0].repo, Some(home.join("api")));
//!     Ok(())
//! }
//! ```

mod attributor;
mod cache;
mod files;
mod gone;
mod past;
mod placer;
mod remotes;
mod replay;
mod rows;
mod session;
mod tally;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rayon::iter::{ParallelBridge, ParallelIterator};
use workdir_agents::Protocol;
use workdir_core::{Locator, Request, Warning};
use workdir_locator::FileSystem;
use workdir_session::{Agent, KnownCheckout};

pub use self::files::Unreadable;
pub use self::rows::{CwdSessions, Filing, RepoSessions, Row, Skipped, Unattributed};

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

/// What the view is built from, besides the transcripts.
#[non_exhaustive]
pub struct View<'a> {
    locator: &'a dyn Locator,
    file_system: &'a FileSystem,
    /// The checkouts that any session has used, latest first.
    pub known: Vec<KnownCheckout>,
    /// Where checkouts used to be, and where they are now.
    pub moved: Vec<(PathBuf, PathBuf)>,
    /// How long a write keeps its weight.
    pub sticky_for: Duration,
    /// What went wrong in gathering these.
    pub warnings: Vec<Warning>,
}

impl std::fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").field("moved", &self.moved).finish_non_exhaustive()
    }
}

impl<'a> View<'a> {
    /// A view that finds checkouts with `locator`, and passes over what `file_system` ignores.
    pub fn new(locator: &'a dyn Locator, file_system: &'a FileSystem) -> Self {
        let sticky_for = workdir_session::Options::default().sticky_for;
        Self {
            locator,
            file_system,
            known: Vec::new(),
            moved: Vec::new(),
            sticky_for,
            warnings: Vec::new(),
        }
    }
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
            searched = Agent::ALL
                .iter()
                .flat_map(|&agent| Protocol::of(agent).transcript_places(request))
                .collect();
        }
        let (transcripts, mut unreadable) = files::find(&searched);

        let attributor = attributor::Attributor::new(self, request, &self.known);
        let total = transcripts.iter().map(|file| file.size).sum();
        let done = AtomicU64::new(0);
        let advance = |bytes| progress(done.fetch_add(bytes, Ordering::Relaxed) + bytes, total);
        let replayer = || replay::Replayer::new(&attributor, request, query.titles);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(transcripts.len()).clamp(1, MAX_THREADS);
        let mut read: Vec<(&Path, _)> =
            match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
                // The bridge hands the files out in order, so the largest start first.
                Ok(pool) => pool.install(|| {
                    transcripts
                        .iter()
                        .par_bridge()
                        .map_init(replayer, |replayer, file| {
                            (&*file.path, replayer.read(file, &advance))
                        })
                        .collect()
                }),
                Err(_) => {
                    let mut replayer = replayer();
                    transcripts
                        .iter()
                        .map(|file| (&*file.path, replayer.read(file, &advance)))
                        .collect()
                }
            };
        // The result must not depend on which thread took which file.
        read.sort_by_cached_key(|(path, _)| path.as_os_str());
        unreadable.extend(read.iter_mut().filter_map(|(_, file)| file.unreadable.take()));
        unreadable.sort();

        let cutoff = query.since.and_then(|since| request.now().checked_sub(since));
        let tally =
            tally::Tally { request, attributor: &attributor, sticky_for: self.sticky_for, cutoff };
        let (rows, mut skipped) = tally.rows(read.into_iter().map(|(_, file)| file));
        skipped.files = unreadable.len() as u64;
        Ok(CwdSessions {
            rows,
            skipped,
            unreadable,
            searched,
            transcripts: transcripts.len(),
            warnings: self.warnings.clone(),
        })
    }
}
