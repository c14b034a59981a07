//! Who is working where, and what is uncommitted there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use workdir_core::time::is_within;
use workdir_core::{Answer, Checkout, Context, Request, paths};
use workdir_session::{LiveSession, Sessions};

use crate::{LogEntry, LogError, LogQuery, json, read_log};

const DAY: Duration = Duration::from_hours(24);
/// How many gits run at once. With more, they would spend their time limits waiting for each other.
const MAX_GITS: usize = 8;

/// The live sessions by checkout. It serialises as `workdir status --json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// The asking session's own answer.
    pub answer: Answer,
    /// The checkouts that a live session has pinned, uses or wrote to in the last day, by project
    /// and path.
    pub checkouts: Vec<BoardRow>,
    /// What the guard did in the last day.
    #[serde(skip)]
    pub guarded: Result<Vec<LogEntry>, LogError>,
    /// The ids of all live sessions, with those that are in no checkout.
    #[serde(skip)]
    pub live_ids: Vec<String>,
}

/// One checkout, and who is in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BoardRow {
    /// Its top folder.
    #[serde(serialize_with = "json::path")]
    pub path: PathBuf,
    /// The name of its project.
    pub project: String,
    /// Its branch, if it is on one.
    pub branch: Option<String>,
    /// How many files are changed or untracked, unless git failed or was slow.
    pub uncommitted: Option<usize>,
    /// The sessions that have pinned it, use it or wrote to it, latest first.
    pub sessions: Vec<BoardSession>,
    /// Whether two or more of them have written to it lately.
    #[serde(rename = "shared")]
    pub is_shared: bool,
    #[serde(skip)]
    is_countable: bool,
}

/// A session, as it appears under one checkout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BoardSession {
    /// The agent's id, the name that the session was given, or the key of its process.
    pub session_id: String,
    /// The name of its agent, if it is an agent's and that is known.
    pub agent: Option<String>,
    /// The name of the agent or the shell, if it is known.
    #[serde(skip)]
    pub program: Option<String>,
    /// When its state was last written.
    #[serde(serialize_with = "json::time")]
    pub last_active: SystemTime,
    /// Whether this checkout is one of its pins.
    #[serde(rename = "pinned")]
    pub is_pinned: bool,
}

impl Board {
    /// Reads the sessions and the log, and runs git in each checkout. It writes nothing.
    pub fn new(sessions: &Sessions, context: &Context<'_>, answer: Answer) -> Self {
        let live = sessions.live(context);
        let mut by_checkout = BTreeMap::<&Path, Vec<&LiveSession>>::new();
        for session in &live {
            for path in checkouts_of(session, context.request().now()) {
                by_checkout.entry(path).or_default().push(session);
            }
        }
        let mut checkouts = Vec::new();
        for (path, sessions) in by_checkout {
            if context.request().is_dir(path) {
                checkouts.push(BoardRow::new(path.to_owned(), &sessions, context));
            }
        }
        checkouts.sort_by(|a, b| a.project.cmp(&b.project));
        count_side_by_side(&mut checkouts, context.request());
        let guarded = read_log(context, &LogQuery { since: Some(DAY), ..LogQuery::default() });
        let live_ids = live.into_iter().map(|session| session.id).collect();
        Self { answer, checkouts, guarded, live_ids }
    }
}

impl BoardRow {
    fn new(path: PathBuf, sessions: &[&LiveSession], context: &Context<'_>) -> Self {
        // A pin may name a plain folder.
        let checkout = context.locator().holding(&path, context.request());
        let checkout = checkout.as_ref().filter(|checkout| checkout.root() == path);
        let project = checkout.map_or(paths::last_part(&path), Checkout::project);
        Self {
            project: project.to_string_lossy().into_owned(),
            branch: checkout.and_then(Checkout::branch).map(str::to_owned),
            uncommitted: None,
            is_shared: sessions.iter().any(|session| session.shared_writes.contains(&path)),
            is_countable: checkout.is_some_and(|it| it.is_healthy() && it.git_acts_on().is_none()),
            sessions: sessions.iter().map(|session| BoardSession::new(session, &path)).collect(),
            path,
        }
    }
}

impl BoardSession {
    fn new(session: &LiveSession, checkout: &Path) -> Self {
        Self {
            session_id: session.id.clone(),
            agent: if session.is_agent { session.program.clone() } else { None },
            program: session.program.clone(),
            last_active: session.last_active,
            is_pinned: session.pins.iter().any(|pin| pin == checkout),
        }
    }
}

fn checkouts_of(session: &LiveSession, now: SystemTime) -> Vec<&Path> {
    let recent = session.writes.iter().filter(|(_, time)| is_within(*time, DAY, now));
    let mut paths: Vec<_> = recent.map(|(path, _)| path.as_path()).collect();
    paths.extend(session.checkout.as_deref());
    paths.extend(session.pins.iter().map(PathBuf::as_path));
    paths.sort_unstable();
    paths.dedup();
    paths
}

fn count_side_by_side(rows: &mut [BoardRow], request: &Request) {
    let threads = rows.len().min(MAX_GITS);
    let queue = Mutex::new(rows.iter_mut().filter(|row| row.is_countable));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some(row) = next() {
            row.uncommitted = workdir_work::count_uncommitted(&row.path, request);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // This thread takes the share of one that cannot start.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
