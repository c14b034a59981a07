//! The rule by which evidence moves a session. It reads no clock and no file.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use workdir_core::time::{from_millis, is_within, to_millis};
use workdir_core::{Confidence, UsedCheckout};

use crate::store::encoding::{exact_path, milliseconds};

const MAX_REPOS: usize = 8;

/// A sign that a session is working in a repo.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// It is empty for a repo that has yet to be made.
    #[serde(default, with = "exact_path", skip_serializing_if = "is_empty")]
    pub(crate) repo: PathBuf,
    #[serde(with = "milliseconds")]
    at: SystemTime,
    kind: EvidenceKind,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) by_subagent: bool,
}

fn is_empty(path: &Path) -> bool {
    path.as_os_str().is_empty()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum EvidenceKind {
    Visit,
    Read,
    Commit,
    Write,
    NewRepo,
    Weak,
}

impl Evidence {
    /// The session stood in `repo`.
    pub fn visit(repo: impl Into<PathBuf>, at: SystemTime) -> Self {
        Self { repo: repo.into(), at, kind: EvidenceKind::Visit, by_subagent: false }
    }

    /// One call named a path in `repo`, and perhaps wrote to it.
    pub fn touch(repo: impl Into<PathBuf>, at: SystemTime, wrote: bool) -> Self {
        Self {
            kind: if wrote { EvidenceKind::Write } else { EvidenceKind::Read },
            ..Self::visit(repo, at)
        }
    }

    /// One call committed in `repo`, or pushed from it.
    pub fn commit(repo: impl Into<PathBuf>, at: SystemTime) -> Self {
        Self { kind: EvidenceKind::Commit, ..Self::visit(repo, at) }
    }

    /// One call moved into a repo that it was itself about to make, so the last repo is in doubt.
    pub fn new_repo(at: SystemTime) -> Self {
        Self { kind: EvidenceKind::NewRepo, ..Self::visit("", at) }
    }

    /// The session stood in, or wrote to, the weak checkout `repo`. That moves no session, but
    /// puts the other repos in doubt.
    pub fn weak(repo: impl Into<PathBuf>, at: SystemTime) -> Self {
        Self { kind: EvidenceKind::Weak, ..Self::visit(repo, at) }
    }

    /// Says that a subagent made the call.
    #[must_use]
    pub fn by_subagent(mut self) -> Self {
        self.by_subagent = true;
        self
    }

    pub(crate) fn is_write(&self) -> bool {
        self.kind == EvidenceKind::Write && !self.by_subagent
    }

    /// Whether the two differ only in their times.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        *self == Self { at: self.at, ..other.clone() }
    }
}

/// The last few repos that a session worked in, latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Memory {
    pub(crate) repos: Vec<RepoActivity>,
}

/// The latest unbroken stretch of work in one repo.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RepoActivity {
    #[serde(with = "exact_path")]
    pub(crate) path: PathBuf,
    #[serde(with = "milliseconds")]
    pub(crate) at: SystemTime,
    pub(crate) by: EvidenceLevel,
    /// Whether the main agent has ever touched it, in this stretch or an earlier one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) touched: bool,
    /// Whether the session has worked in a weak checkout since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) left_for_weak: bool,
    /// When the session last wrote to it, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wrote: Option<u64>,
}

impl RepoActivity {
    /// When the session last wrote to it. Older files say only that the latest stretch has a write.
    pub(crate) fn wrote_at(&self) -> Option<SystemTime> {
        self.wrote.map(from_millis).or((self.by == EvidenceLevel::Write).then_some(self.at))
    }
}

/// The best evidence of a stretch, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EvidenceLevel {
    Subagent,
    OneCall,
    TwoCalls,
    Visit,
    ThreeCalls,
    Write,
}

impl Memory {
    /// Moves the session to the evidence's repo: the last one touched wins.
    ///
    /// A visit, a write, a commit, or three calls in a row earn medium, and the repo keeps it until
    /// the session moves. A subagent's touches earn low, and count only while the main agent has
    /// none.
    pub fn fold(&mut self, evidence: &Evidence) {
        use EvidenceLevel::{OneCall, Subagent, ThreeCalls, TwoCalls, Visit, Write};
        if evidence.by_subagent && self.repos.iter().any(|repo| repo.touched) {
            return;
        }
        let position = self.repos.iter().position(|repo| repo.path == evidence.repo);
        let so_far =
            if position == Some(0) { self.repos.first().map(|repo| repo.by) } else { None };
        let earned = match (evidence.kind, so_far) {
            (EvidenceKind::NewRepo, _) => return self.demote_latest(),
            (EvidenceKind::Weak, _) => return self.demote_all_but(&evidence.repo),
            _ if evidence.by_subagent => Subagent,
            (EvidenceKind::Visit, _) => Visit,
            (EvidenceKind::Write, _) => Write,
            (EvidenceKind::Commit, _) | (EvidenceKind::Read, Some(TwoCalls)) => ThreeCalls,
            (EvidenceKind::Read, Some(OneCall)) => TwoCalls,
            (EvidenceKind::Read, _) => OneCall,
        };
        let earlier = position.map(|position| self.repos.remove(position));
        let touches = evidence.kind != EvidenceKind::Visit && !evidence.by_subagent;
        if touches {
            self.repos.retain(|repo| repo.by != Subagent);
        }
        let wrote = if earned == Write {
            Some(evidence.at)
        } else {
            earlier.as_ref().and_then(RepoActivity::wrote_at)
        };
        self.repos.insert(
            0,
            RepoActivity {
                path: evidence.repo.clone(),
                at: evidence.at,
                by: so_far.map_or(earned, |so_far| so_far.max(earned)),
                touched: touches || earlier.is_some_and(|repo| repo.touched),
                left_for_weak: false,
                wrote: wrote.map(to_millis),
            },
        );
        if self.repos.len() > MAX_REPOS {
            // No number of glances may push out the repo that was written to last.
            let kept = self.last_written(|_| true).map(|repo| repo.path.clone());
            let oldest = self.repos.iter().rposition(|repo| Some(&repo.path) != kept.as_ref());
            self.repos.remove(oldest.unwrap_or(MAX_REPOS));
        }
    }

    /// Whether the evidence's repo has already earned medium, so that a read there adds nothing.
    pub fn is_settled(&self, evidence: &Evidence) -> bool {
        self.repos.iter().any(|repo| repo.path == evidence.repo && repo.by >= EvidenceLevel::Visit)
    }

    /// Whether the latest stretch is in `repo`, and has a write.
    pub(crate) fn is_writing_in(&self, repo: &Path) -> bool {
        self.repos.first().is_some_and(|latest| {
            latest.path == repo && latest.by == EvidenceLevel::Write && !latest.left_for_weak
        })
    }

    fn demote_all_but(&mut self, path: &Path) {
        for repo in &mut self.repos {
            repo.left_for_weak |= repo.path != path;
        }
    }

    fn demote_latest(&mut self) {
        if let Some(latest) = self.repos.first_mut() {
            latest.wrote = latest.wrote_at().map(to_millis);
            latest.by = latest.by.min(EvidenceLevel::OneCall);
        }
    }

    /// The band that the last repo has earned, leaving its age aside. A write to another repo
    /// keeps its weight for `sticky_for`.
    pub fn band_with(&self, sticky_for: Duration) -> Confidence {
        match self.repos.first() {
            None => Confidence::None,
            Some(latest) if latest.by < EvidenceLevel::Visit || latest.left_for_weak => {
                Confidence::Low
            }
            Some(latest)
                if latest.by == EvidenceLevel::ThreeCalls
                    && self.competing_write(sticky_for).is_some() =>
            {
                Confidence::Low
            }
            Some(_) => Confidence::Medium,
        }
    }

    /// The repo written to last, if the session has left it and reads cannot yet outweigh that.
    pub(crate) fn competing_write(&self, sticky_for: Duration) -> Option<&RepoActivity> {
        let latest = self.repos.first()?;
        let written = self.last_written(|_| true)?;
        let is_fresh = is_within(written.wrote_at()?, sticky_for, latest.at);
        (is_fresh && written.path != latest.path).then_some(written)
    }

    /// Of the repos that fit, the one that was written to last.
    pub(crate) fn last_written(
        &self,
        fits: impl Fn(&RepoActivity) -> bool,
    ) -> Option<&RepoActivity> {
        let written =
            self.repos.iter().rev().filter(|repo| repo.wrote_at().is_some() && fits(repo));
        written.max_by_key(|repo| repo.wrote_at())
    }

    /// The repos, latest first, each with the time of its last evidence.
    pub fn repos(&self) -> impl Iterator<Item = (&Path, SystemTime)> {
        self.repos.iter().map(|repo| (repo.path.as_path(), repo.at))
    }

    pub(crate) fn working_set(&self, sticky_for: Duration, now: SystemTime) -> Vec<UsedCheckout> {
        let used = |repo: &RepoActivity| match repo.wrote_at() {
            Some(time) => UsedCheckout::new(&repo.path).written(is_within(time, sticky_for, now)),
            None => UsedCheckout::new(&repo.path),
        };
        self.repos.iter().map(used).collect()
    }

    /// Undoes a change of less than `slack` to the latest repo's times, which is not worth a write.
    pub(crate) fn ignore_small_time_change(&mut self, before: &Self, slack: Duration) {
        let is_close =
            |a: SystemTime, b| a.duration_since(b).unwrap_or_else(|back| back.duration()) < slack;
        if let (Some(now), Some(was)) = (self.repos.first_mut(), before.repos.first())
            && *now == (RepoActivity { at: now.at, wrote: now.wrote, ..was.clone() })
            && is_close(now.at, was.at)
            && now.wrote_at().zip(was.wrote_at()).is_none_or(|(now, was)| is_close(now, was))
        {
            *now = was.clone();
        }
    }
}
