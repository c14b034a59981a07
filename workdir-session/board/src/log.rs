//! What the guard did, in one stored file. It holds no commands or contents.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use workdir_core::files::{self, MIB};
use workdir_core::text::without_bom;
use workdir_core::time::{from_millis, is_within, to_millis};
use workdir_core::{Context, Finding, Warning};
use workdir_session::{ExactPath, LockedFile, StateError};

use crate::json;

const VERSION: u32 = 1;
const MAX_ENTRIES: usize = 1000;
const MAX_FILE: u64 = 48 * MIB;
// These two keep a full log below `MAX_FILE`, even with every byte escaped.
const MAX_ID: usize = 128;
const MAX_PATH: usize = 4096;

/// What the guard did about a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LogOutcome {
    /// The call ran, and the agent was told.
    Noted,
    /// The call did not run.
    Denied,
    /// The person was asked.
    Asked,
    /// The agent repeated a denied call, and it ran.
    Insisted,
}

impl LogOutcome {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Noted => "noted",
            Self::Denied => "denied",
            Self::Asked => "asked",
            Self::Insisted => "insisted",
        }
    }
}

/// One thing that the guard did. It serialises as an item of `workdir log --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LogEntry {
    /// When the hook ran.
    #[serde(serialize_with = "json::time")]
    pub time: SystemTime,
    /// The id that the agent gave its session.
    pub session_id: Option<String>,
    /// The agent's name.
    pub agent: String,
    /// The finding's code.
    pub code: String,
    /// What came of it.
    pub outcome: LogOutcome,
    /// The file or folder concerned, unless it is ignored or in no checkout.
    #[serde(serialize_with = "json::optional_path")]
    pub path: Option<PathBuf>,
    /// The main checkout of that path's project.
    #[serde(skip)]
    pub main: Option<PathBuf>,
    /// The checkout that the agent stood in, unless it is ignored.
    #[serde(serialize_with = "json::optional_path")]
    pub from: Option<PathBuf>,
}

impl LogEntry {
    /// An entry for the context's session and time. A `path` that may not be stored is left out.
    pub fn new(
        context: &Context<'_>,
        session_id: Option<&str>,
        agent: &str,
        code: &str,
        outcome: LogOutcome,
        path: &Path,
    ) -> Self {
        let is_storable = |path: &Path| path.is_absolute() && path.as_os_str().len() <= MAX_PATH;
        let checkout = if is_storable(path) { context.touched_by(path) } else { None };
        let place = checkout.map(|checkout| (path.to_owned(), checkout.main().to_owned()));
        let (path, main) = place.unzip();
        let stood_in = context.touched_by(context.cwd());
        Self {
            time: context.request().now(),
            session_id: session_id.map(|id| id.chars().take(MAX_ID).collect()),
            agent: agent.to_owned(),
            code: code.to_owned(),
            outcome,
            path,
            // A worktree may belong to a checkout that is ignored.
            main: main.filter(|main| context.touched_by(main).is_some()),
            from: stood_in.map(|it| it.root().to_owned()).filter(|root| is_storable(root)),
        }
    }

    /// What its code means, as a clause.
    pub fn meaning(&self) -> Option<&'static str> {
        Some(match self.code.as_str() {
            Finding::OUTSIDE_PIN => "a change outside the repos that the session has pinned",
            Finding::LIFTS_PIN => "an agent would change a pin that you set",
            Finding::OTHER_CHECKOUT => {
                "the session works in a worktree, and this is another checkout"
            }
            Finding::OTHERS_WORK => "another session's uncommitted work would be lost",
            Finding::NO_MANIFEST => "a package manager would find no project in this repo",
            Finding::RUNS_ELSEWHERE => "a build or test would use another checkout's code",
            Finding::WRONG_SUBFOLDER => "the call was meant for another folder",
            Finding::COMMIT_ELSEWHERE => "a commit in one checkout, with the edits in another",
            Warning::OTHER_MANAGER => "the lock file belongs to another package manager",
            Warning::LINKED_DEPENDENCIES => "an install would change another checkout's packages",
            Warning::OUTER_WORKSPACE => "a workspace above the repo would be changed",
            _ => return None,
        })
    }

    fn is_in(&self, repo: &Path) -> bool {
        self.main.as_deref() == Some(repo)
            || self.from.as_deref() == Some(repo)
            || self.path.as_ref().is_some_and(|path| path.starts_with(repo))
    }
}

/// Which entries to read. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LogQuery {
    /// Only those younger than this.
    pub since: Option<Duration>,
    /// Only those about this checkout or one of its worktrees, or of an agent that stood in it.
    pub repo: Option<PathBuf>,
    /// Only those of the sessions whose id starts with this.
    pub session: Option<String>,
}

/// The log could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// A later release owns the file.
    #[error("{} is from a newer workdir; upgrade, or delete it", .path.display())]
    #[non_exhaustive]
    Newer {
        /// The log.
        path: PathBuf,
    },
    /// It could not be read, locked or replaced.
    #[error(transparent)]
    State(#[from] StateError),
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
}

/// An entry as it is stored.
#[derive(Serialize, Deserialize)]
struct Line {
    at: u64,
    session_id: Option<String>,
    agent: String,
    code: String,
    outcome: LogOutcome,
    path: Option<ExactPath>,
    main: Option<ExactPath>,
    from: Option<ExactPath>,
}

impl From<LogEntry> for Line {
    fn from(entry: LogEntry) -> Self {
        let LogEntry { time, session_id, agent, code, outcome, path, main, from } = entry;
        let [path, main, from] = [path, main, from].map(|path| path.map(ExactPath));
        Self { at: to_millis(time), session_id, agent, code, outcome, path, main, from }
    }
}

impl From<Line> for LogEntry {
    fn from(line: Line) -> Self {
        let Line { at, session_id, agent, code, outcome, path, main, from } = line;
        let [path, main, from] = [path, main, from].map(|path| Some(path?.0));
        Self { time: from_millis(at), session_id, agent, code, outcome, path, main, from }
    }
}

/// Adds entries to the log, and drops the oldest that no longer fit.
pub fn append_to_log(context: &Context<'_>, entries: Vec<LogEntry>) -> Result<(), LogError> {
    let Some(path) = log_path(context) else { return Ok(()) };
    if entries.is_empty() {
        return Ok(());
    }
    let lock = LockedFile::take(&path, context)?;
    let mut lines = read_lines(&path)?;
    for entry in entries {
        lines.extend(serde_json::to_string(&Line::from(entry)));
    }
    lines.drain(..lines.len().saturating_sub(MAX_ENTRIES));
    Ok(lock.replace(&format!("{{\"version\":{VERSION}}}\n{}\n", lines.join("\n")))?)
}

/// The entries that fit `query`, latest last. A damaged line is skipped.
pub fn read_log(context: &Context<'_>, query: &LogQuery) -> Result<Vec<LogEntry>, LogError> {
    let Some(path) = log_path(context) else { return Ok(Vec::new()) };
    let now = context.request().now();
    let mut entries = Vec::new();
    for line in read_lines(&path)? {
        let Ok(entry) = serde_json::from_str::<Line>(&line).map(LogEntry::from) else { continue };
        let id = entry.session_id.as_deref().unwrap_or_default();
        if query.session.as_deref().is_none_or(|start| id.starts_with(start))
            && query.since.is_none_or(|since| is_within(entry.time, since, now))
            && query.repo.as_deref().is_none_or(|repo| entry.is_in(repo))
        {
            entries.push(entry);
        }
    }
    // Hooks that run at once may get the lock in any order.
    entries.sort_by_key(|entry| entry.time);
    Ok(entries)
}

fn log_path(context: &Context<'_>) -> Option<PathBuf> {
    Some(context.app().folder(context.request())?.join("log.jsonl"))
}

/// The lines after the header. They stay text, so that a writer holds the lock only briefly.
fn read_lines(path: &Path) -> Result<Vec<String>, LogError> {
    let bytes = match files::read(path, MAX_FILE) {
        Ok(bytes) => bytes,
        Err(cause) if files::is_absent(&cause) || cause.kind() == ErrorKind::FileTooLarge => {
            return Ok(Vec::new());
        }
        Err(cause) => {
            let (path, cause) = (path.to_owned(), cause.to_string());
            return Err(StateError::Unreadable { path, cause }.into());
        }
    };
    let lines = without_bom(&bytes).split(|&byte| byte == b'\n');
    let lines = lines.filter_map(|line| str::from_utf8(line).ok()).map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    if let Some(Ok(Header { version })) = lines.peek().map(|line| serde_json::from_str(line)) {
        if version > VERSION {
            return Err(LogError::Newer { path: path.to_owned() });
        }
        lines.next();
    }
    let mut kept: Vec<_> = lines.rev().take(MAX_ENTRIES).map(str::to_owned).collect();
    kept.reverse();
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_with_a_level_has_a_meaning() {
        for code in workdir_core::Levels::CODES {
            let line =
                serde_json::json!({"at": 0, "agent": "pi", "code": code, "outcome": "noted"});
            let entry = LogEntry::from(serde_json::from_value::<Line>(line).unwrap());
            assert!(entry.meaning().is_some(), "{code}");
        }
    }
}
