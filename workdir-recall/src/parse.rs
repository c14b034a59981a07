//! The two forms of a registry: repo-recall's reply to `GET /`, and a plain list.
//!
//! The reply's `repos` carry no time, and their order is not by recency. A repo's activity is the
//! newest time of the sessions that ran in it, and of its commits. A session's own list of repos is
//! no activity: it has every repo whose name is a word in the transcript. Nothing else is kept.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use workdir_core::text::{has_more_than, is_utf16, without_bom};
use workdir_core::time::age;
use workdir_core::{Request, paths};

use crate::{Entry, Registry};

/// Each item takes far more memory than its shortest spelling.
pub(crate) const MAX_ITEMS: usize = 500_000;

/// The bytes are no registry. Each message is a clause, and quotes nothing from them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// Not JSON, cut short, or of another shape.
    #[error("it is not a registry in JSON (line {line}, column {column})")]
    #[non_exhaustive]
    Json {
        /// Where reading stopped.
        line: usize,
        /// Where in that line.
        column: usize,
    },
    /// An object without `repos`, which is how the service reports a failed query.
    #[error("it has no `repos`, so it is an error report")]
    NoRepos,
    /// An item of a list is unusable.
    #[error("item {number} {problem}")]
    #[non_exhaustive]
    Item {
        /// Its place in the list, from 1.
        number: usize,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// It would take too much memory.
    #[error("it is over the limit of 500,000 items")]
    TooManyItems,
    /// It is in UTF-16.
    #[error("it is UTF-16, and must be UTF-8")]
    Utf16,
}

#[derive(Deserialize)]
struct Reply {
    repos: Option<Vec<Repo>>,
    recent_sessions: Option<Vec<RecentSession>>,
    recent_commits: Option<Vec<RecentCommit>>,
    /// Null until the service's first scan has ended.
    #[serde(default, deserialize_with = "is_null", rename = "last_scan")]
    is_scanning: bool,
}

#[derive(Deserialize)]
struct Repo {
    path: String,
}

#[derive(Deserialize)]
struct RecentSession {
    session: SessionSpan,
}

#[derive(Deserialize)]
struct SessionSpan {
    cwd: Option<String>,
    started_at: Option<f64>,
    ended_at: Option<f64>,
}

#[derive(Deserialize)]
struct RecentCommit {
    commit: CommitTime,
    repo_path: Option<String>,
}

#[derive(Deserialize)]
struct CommitTime {
    timestamp: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Item {
    Path(String),
    Dated { path: String, last_active: Option<Time> },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Time {
    Seconds(f64),
    Text(String),
}

impl Registry {
    /// Reads a saved reply, or a JSON list of paths and `{"path", "last_active"}` objects.
    /// `request` supplies the home folder and the clock: a time in the future is ignored.
    pub fn parse(bytes: &[u8], request: &Request) -> Result<Self, ParseError> {
        let bytes = without_bom(bytes);
        if bytes.trim_ascii_start().starts_with(b"[") {
            return parse_list(bytes, request);
        }
        parse_reply(bytes, request).map(|(registry, _)| registry)
    }
}

/// The registry, and whether the service is still on its first scan.
pub(crate) fn parse_reply(bytes: &[u8], request: &Request) -> Result<(Registry, bool), ParseError> {
    let now = request.now();
    let reply: Reply = from_json(without_bom(bytes), b"[{")?;
    let repos = reply.repos.as_ref().ok_or(ParseError::NoRepos)?;
    let paths = || repos.iter().map(|repo| Path::new(&repo.path)).filter(|path| path.is_absolute());
    let listed: HashSet<_> = paths().collect();
    let sessions =
        reply.recent_sessions.iter().flatten().filter_map(|RecentSession { session }| {
            let cwd = Path::new(session.cwd.as_ref()?);
            let holding =
                |path: &Path| path.ancestors().find_map(|folder| listed.get(folder).copied());
            // The service resolves symlinks before it matches a session to a repo.
            let repo = holding(&request.real(cwd)).or_else(|| holding(cwd))?;
            Some([(repo, session.started_at), (repo, session.ended_at)])
        });
    let commits = reply.recent_commits.iter().flatten();
    let commits = commits.filter_map(|recent| {
        Some((Path::new(recent.repo_path.as_ref()?), recent.commit.timestamp))
    });
    let mut activity = HashMap::new();
    for (path, seconds) in sessions.flatten().chain(commits) {
        let newest = activity.entry(path).or_insert(None);
        *newest =
            seconds.and_then(from_seconds).filter(|&time| age(time, now).is_some()).max(*newest);
    }
    let mut registry: Registry =
        paths().map(|path| Entry::new(path, activity.get(path).copied().flatten())).collect();
    registry.lacks_commits =
        !repos.is_empty() && reply.recent_commits.as_ref().is_some_and(Vec::is_empty);
    Ok((registry, reply.is_scanning))
}

fn parse_list(bytes: &[u8], request: &Request) -> Result<Registry, ParseError> {
    let items: Vec<Item> = from_json(bytes, b"[{,")?;
    let entries = items.into_iter().zip(1..).map(|(item, number)| {
        let bad = |problem| ParseError::Item { number, problem };
        let (path, time) = match item {
            Item::Path(path) => (path, None),
            Item::Dated { path, last_active } => (path, last_active),
        };
        let path = paths::expand_home(Path::new(&path), request.home());
        if !path.is_absolute() {
            return Err(bad("is not an absolute path"));
        }
        let time = time.map(|time| {
            time.read().ok_or(bad("has a `last_active` that is neither Unix seconds nor RFC 3339"))
        });
        Ok(Entry::new(path, time.transpose()?.filter(|&time| age(time, request.now()).is_some())))
    });
    entries.collect()
}

impl Time {
    fn read(&self) -> Option<SystemTime> {
        match self {
            Self::Seconds(seconds) => from_seconds(seconds.max(0.0)),
            Self::Text(text) => match text.trim().parse::<jiff::Timestamp>() {
                Ok(time) => time.try_into().ok(),
                Err(_) => from_seconds(text.trim().parse().ok()?),
            },
        }
    }
}

fn from_seconds(number: f64) -> Option<SystemTime> {
    // As seconds this would be past the year 5000, so it is the milliseconds that JavaScript gives.
    let seconds = if number >= 1e11 { number / 1000.0 } else { number };
    UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

fn is_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(Option::<IgnoredAny>::deserialize(deserializer)?.is_none())
}

/// Each item that `T` keeps comes with one of the `marks`.
fn from_json<T: DeserializeOwned>(bytes: &[u8], marks: &[u8]) -> Result<T, ParseError> {
    if has_more_than(MAX_ITEMS, marks, bytes) {
        return Err(ParseError::TooManyItems);
    }
    serde_json::from_slice(bytes).map_err(|error| {
        if is_utf16(bytes) {
            return ParseError::Utf16;
        }
        ParseError::Json { line: error.line(), column: error.column() }
    })
}
