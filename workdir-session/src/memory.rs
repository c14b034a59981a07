//! The rule by which evidence moves a session. It reads no clock and no file.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use workdir_core::Confidence;

use crate::state::{exact_path, milliseconds};

const REPOS_KEPT: usize = 8;

/// A sign that a session is working in a repo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    repo: PathBuf,
    at: SystemTime,
    kind: Kind,
    by_subagent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Visit,
    Read,
    Write,
}

impl Evidence {
    /// The session stood in `repo`.
    pub fn visit(repo: impl Into<PathBuf>, at: SystemTime) -> Self {
        Self { repo: repo.into(), at, kind: Kind::Visit, by_subagent: false }
    }

    /// One call named a path in `repo`, and perhaps wrote to it.
    pub fn touch(repo: impl Into<PathBuf>, at: SystemTime, wrote: bool) -> Self {
        Self { kind: if wrote { Kind::Write } else { Kind::Read }, ..Self::visit(repo, at) }
    }

    /// Says that a subagent made the call.
    #[must_use]
    pub fn by_subagent(mut self) -> Self {
        self.by_subagent = true;
        self
    }

    #[cfg(feature = "agents")]
    pub(crate) fn repo(&self) -> &Path {
        &self.repo
    }
}

/// The last few repos that a session worked in, latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Memory {
    pub(crate) repos: Vec<Stay>,
}

/// The latest unbroken stretch of work in one repo.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stay {
    #[serde(with = "exact_path")]
    pub(crate) path: PathBuf,
    #[serde(with = "milliseconds")]
    pub(crate) at: SystemTime,
    pub(crate) by: Grounds,
    /// Whether the main agent has ever touched it, in this stay or an earlier one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) touched: bool,
}

/// The best evidence of a stay, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Grounds {
    Subagent,
    OneCall,
    TwoCalls,
    Visit,
    ThreeCalls,
    Write,
}

impl Grounds {
    pub(crate) fn band(self) -> Confidence {
        if self >= Self::Visit { Confidence::Medium } else { Confidence::Low }
    }
}

impl Memory {
    /// Moves the session to the evidence's repo: the last one touched wins.
    ///
    /// A visit, a write, or three calls in a row earn medium, and the repo keeps it until the
    /// session moves. A subagent's touches earn low, and count only while the main agent has none.
    pub fn fold(&mut self, evidence: &Evidence) {
        if evidence.by_subagent && self.repos.iter().any(|stay| stay.touched) {
            return;
        }
        let touches = evidence.kind != Kind::Visit && !evidence.by_subagent;
        if touches {
            self.repos.retain(|stay| stay.by != Grounds::Subagent);
        }
        let position = self.repos.iter().position(|stay| stay.path == evidence.repo);
        let earlier = position.map(|position| self.repos.remove(position));
        let so_far = earlier.as_ref().filter(|_| position == Some(0)).map(|stay| stay.by);
        let earned = match (evidence.kind, so_far) {
            _ if evidence.by_subagent => Grounds::Subagent,
            (Kind::Visit, _) => Grounds::Visit,
            (Kind::Write, _) => Grounds::Write,
            (Kind::Read, Some(Grounds::OneCall)) => Grounds::TwoCalls,
            (Kind::Read, Some(Grounds::TwoCalls)) => Grounds::ThreeCalls,
            (Kind::Read, _) => Grounds::OneCall,
        };
        let stay = Stay {
            path: evidence.repo.clone(),
            at: evidence.at,
            by: so_far.map_or(earned, |so_far| so_far.max(earned)),
            touched: touches || earlier.is_some_and(|stay| stay.touched),
        };
        self.repos.insert(0, stay);
        self.repos.truncate(REPOS_KEPT);
    }

    /// The band that the last repo has earned, leaving its age aside.
    pub fn band(&self) -> Confidence {
        self.repos.first().map_or(Confidence::None, |stay| stay.by.band())
    }

    /// The repos, latest first, each with the time of its last evidence.
    pub fn repos(&self) -> impl Iterator<Item = (&Path, SystemTime)> {
        self.repos.iter().map(|stay| (stay.path.as_path(), stay.at))
    }

    /// Undoes a change of less than `slack` to the latest time, which is not worth a write.
    pub(crate) fn settle(&mut self, before: &Self, slack: Duration) {
        if let (Some(now), Some(was)) = (self.repos.first_mut(), before.repos.first()) {
            let moved = now.at.duration_since(was.at).unwrap_or_else(|back| back.duration());
            if moved < slack && *now == (Stay { at: now.at, ..was.clone() }) {
                now.at = was.at;
            }
        }
    }
}
