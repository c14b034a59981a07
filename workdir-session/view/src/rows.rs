//! The view's rows, and the filing of sessions under repos by their band.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Serialize, Serializer};
use workdir_core::{Confidence, Request, Warning, platform, project_name};
use workdir_locator::{FindError, ends_with};
use workdir_session::Agent;

use crate::Unreadable;

/// Every session's repos, at every band.
#[derive(Clone, Debug)]
pub struct CwdSessions {
    pub(super) rows: Vec<Row>,
    pub(super) skipped: Skipped,
    pub(super) unreadable: Vec<Unreadable>,
    pub(super) searched: Vec<PathBuf>,
    pub(super) transcripts: usize,
    pub(super) warnings: Vec<Warning>,
}

/// One session and one repo. It serialises to a line of `--jsonl`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The agent's id for the session.
    pub session_id: String,
    /// The agent that ran it.
    pub agent: Agent,
    /// The folder that the session started in.
    #[serde(serialize_with = "optional_path")]
    pub cwd: Option<PathBuf>,
    /// The main checkout, or nothing at none.
    #[serde(serialize_with = "optional_path")]
    pub repo: Option<PathBuf>,
    /// The best band that the repo reached in the session.
    pub confidence: Confidence,
    /// How many calls touched the repo.
    pub touches: u64,
    /// How many of those wrote, committed or pushed.
    pub writes: u64,
    /// When the session was first seen in the repo.
    #[serde(serialize_with = "optional_time")]
    pub first_seen: Option<SystemTime>,
    /// When it was last seen there.
    #[serde(serialize_with = "optional_time")]
    pub last_seen: Option<SystemTime>,
    /// The name that all of the repo's checkouts share.
    pub project: Option<String>,
    /// The checkouts that the session used, which may be gone by now.
    #[serde(serialize_with = "paths")]
    pub checkouts: Vec<PathBuf>,
    /// The last branch that the agent logged there.
    pub branch: Option<String>,
    /// The shell line that resumes the session, if its agent can.
    pub resume: Option<String>,
    /// The start of its first prompt, if the query asked for titles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// What the scan had to pass over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Lines that are damaged, or over 64 MiB.
    pub lines: u64,
    /// Files and folders that could not be read.
    pub files: u64,
    /// Sessions left at none because their folders are not on this machine.
    pub lost_sessions: u64,
    /// Files in a format that is not read.
    pub other_formats: u64,
}

/// Sessions filed under repos, and the rest apart. It serialises to `--json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Filing<'a> {
    /// The repos, in the order of their paths.
    pub cwd_sessions: Vec<RepoSessions<'a>>,
    /// The sessions that reached the band in no repo.
    pub unattributed: Vec<Unattributed<'a>>,
}

/// One repo's sessions.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RepoSessions<'a> {
    /// The main checkout.
    #[serde(serialize_with = "path")]
    pub repo: &'a Path,
    session_ids: Vec<&'a str>,
    session_count: usize,
    /// A row for each session, in the order of their ids.
    #[serde(skip)]
    pub rows: Vec<&'a Row>,
}

/// A session that is filed under no repo.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unattributed<'a> {
    session_id: &'a str,
    #[serde(serialize_with = "optional_path")]
    cwd: Option<PathBuf>,
    confidence: Confidence,
    #[serde(serialize_with = "optional_path")]
    guess: Option<PathBuf>,
    /// Its best row, whose repo is the guess.
    #[serde(skip)]
    pub row: &'a Row,
}

impl CwdSessions {
    /// A row for each session and repo, in the order of the sessions' ids.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// What was passed over.
    pub fn skipped(&self) -> Skipped {
        self.skipped
    }

    /// The files and folders that could not be read, in the order of their paths.
    pub fn unreadable(&self) -> &[Unreadable] {
        &self.unreadable
    }

    /// Where it looked.
    pub fn searched(&self) -> &[PathBuf] {
        &self.searched
    }

    /// How many transcripts it found there.
    pub fn transcripts(&self) -> usize {
        self.transcripts
    }

    /// What went wrong with the config or the known checkouts.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Keeps the rows of one project or of one worktree, by its name or its path. A name that no
    /// row has keeps none.
    pub fn retain_repo(&mut self, name: &Path, request: &Request) -> Result<(), FindError> {
        let repos: BTreeSet<_> = self.rows.iter().filter_map(|row| row.repo.clone()).collect();
        let checkouts: BTreeSet<_> =
            self.rows.iter().flat_map(|row| row.checkouts.clone()).collect();
        let path = platform::canonicalize(&request.absolute(name)).unwrap_or_default();
        let is_named = |repo: &&PathBuf| {
            ends_with(repo, name) || platform::is_same_name(project_name(repo), name.as_os_str())
        };
        let tiers: [Vec<_>; 3] = [
            repos.iter().chain(&checkouts).find(|known| **known == path).into_iter().collect(),
            repos.iter().filter(is_named).collect(),
            checkouts.iter().filter(|checkout| ends_with(checkout, name)).collect(),
        ];
        let kept = match tiers.into_iter().find(|tier| !tier.is_empty()) {
            Some(tier) => Some(FindError::only(name, tier.into_iter().cloned().collect(), &[])?),
            None => None,
        };
        self.rows.retain(|row| {
            kept.as_ref()
                .is_some_and(|kept| row.repo.as_ref() == Some(kept) || row.checkouts.contains(kept))
        });
        Ok(())
    }

    /// Takes from each row a repo whose path JSON cannot hold, which leaves the row at none.
    pub fn prepare_for_json(&mut self) {
        for row in &mut self.rows {
            let Some(repo) = &row.repo else { continue };
            row.confidence = row.confidence.for_text(repo);
            if row.confidence == Confidence::None {
                row.repo = None;
                row.project = None;
            }
        }
    }

    /// Files each session under every repo in which it reached `weakest`.
    pub fn filed(&self, weakest: Confidence) -> Filing<'_> {
        let mut repos = BTreeMap::<_, Vec<&Row>>::new();
        let mut unattributed = Vec::new();
        for session in self.rows.chunk_by(|a, b| a.session_id == b.session_id) {
            let mut filed =
                session.iter().filter_map(|row| Some((row.filed_under(weakest)?, row))).peekable();
            if filed.peek().is_none() {
                let best =
                    session.iter().max_by_key(|row| (row.confidence, row.touches, row.last_seen));
                unattributed.extend(best.map(|row| Unattributed {
                    session_id: &row.session_id,
                    cwd: row.cwd.clone(),
                    confidence: row.confidence,
                    guess: row.repo.clone(),
                    row,
                }));
            }
            for (repo, row) in filed {
                repos.entry(repo.as_os_str()).or_default().push(row);
            }
        }
        let cwd_sessions = repos.into_iter().map(|(repo, rows)| RepoSessions {
            repo: Path::new(repo),
            session_ids: rows.iter().map(|row| row.session_id.as_str()).collect(),
            session_count: rows.len(),
            rows,
        });
        Filing { cwd_sessions: cwd_sessions.collect(), unattributed }
    }
}

impl Row {
    fn filed_under(&self, weakest: Confidence) -> Option<&Path> {
        let is_good_enough = match self.confidence {
            Confidence::High => true,
            Confidence::Medium => weakest <= Confidence::Medium,
            // A guess is filed only for a caller who has asked for guesses.
            Confidence::Low => weakest <= Confidence::Low,
            // There is no repo, and the cwd must not stand in for one.
            Confidence::None => false,
        };
        if is_good_enough { self.repo.as_deref() } else { None }
    }
}

fn path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    path.to_string_lossy().serialize(serializer)
}

fn paths<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

fn optional_path<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(serializer)
}

fn optional_time<S: Serializer>(
    time: &Option<SystemTime>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    time.and_then(workdir_core::time::rfc3339).serialize(serializer)
}
