//! What the transcripts say of one session, before its folders have all been placed.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::HashSet;
use workdir_agents::{Entry, Fork, Touch};
use workdir_session::Agent;

use crate::attributor::Location;

pub(super) struct SessionLog {
    pub(super) id: String,
    pub(super) agent: Agent,
    pub(super) seen: Span,
    /// The first folder that it stood in, and the remote that it logged there.
    pub(super) cwd: Option<PathBuf>,
    pub(super) remote: Option<String>,
    pub(super) title: Option<String>,
    pub(super) fork: Fork,
    /// When its file was made, which tells an unmarked fork from its original.
    pub(super) created: Option<SystemTime>,
    pub(super) visits: Vec<Visit>,
    pub(super) touches: Vec<Touched>,
    /// The calls that never ran, with their times. A copy of the file may end before it says so.
    refused: HashSet<(Option<NonZeroU64>, Option<SystemTime>)>,
}

/// The time that a session spent in one location.
pub(super) struct Visit {
    pub(super) location: Arc<Location>,
    pub(super) seen: Span,
    pub(super) branch: Option<String>,
}

/// One repo that one call touched.
pub(super) struct Touched {
    pub(super) call: Option<NonZeroU64>,
    pub(super) time: Option<SystemTime>,
    pub(super) location: Arc<Location>,
    pub(super) kind: Touch,
    pub(super) starts_call: bool,
    /// It counts only if none of the call's other locations can be placed.
    pub(super) is_fallback: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) first: Option<SystemTime>,
    pub(super) last: Option<SystemTime>,
}

impl Span {
    pub(super) fn cover(&mut self, time: Option<SystemTime>) {
        self.first = self.first.into_iter().chain(time).min();
        self.last = self.last.max(time);
    }

    pub(super) fn join(&mut self, other: Self) {
        self.cover(other.first);
        self.cover(other.last);
    }
}

impl Visit {
    pub(super) fn new(location: &Arc<Location>) -> Self {
        Self { location: Arc::clone(location), seen: Span::default(), branch: None }
    }

    /// Claude logs `HEAD` where there is no branch.
    pub(super) fn cover(&mut self, time: Option<SystemTime>, branch: Option<&str>) {
        self.seen.cover(time);
        if branch.is_some_and(|branch| branch != "HEAD") && branch != self.branch.as_deref() {
            self.branch = branch.map(str::to_owned);
        }
    }
}

impl SessionLog {
    pub(super) fn new(entry: &Entry<'_>, created: Option<SystemTime>) -> Self {
        Self {
            id: entry.session.to_owned(),
            agent: entry.agent,
            seen: Span::default(),
            cwd: None,
            remote: None,
            title: None,
            fork: Fork::No,
            created,
            visits: Vec::new(),
            touches: Vec::new(),
            refused: HashSet::default(),
        }
    }

    /// Takes back what a call touched.
    pub(super) fn refuse(&mut self, call: NonZeroU64) {
        let taken = self.touches.extract_if(.., |touch| touch.call == Some(call));
        self.refused.extend(taken.map(|touch| (touch.call, touch.time)));
    }

    /// Where it stood, and what it touched.
    pub(super) fn locations(&self) -> impl Iterator<Item = &Location> {
        let stood = self.visits.iter().map(|visit| &*visit.location);
        stood.chain(self.touches.iter().map(|touch| &*touch.location))
    }

    /// Takes in another file's part of the same session.
    pub(super) fn join(&mut self, mut other: Self) {
        if other.seen.first.is_some() && other.seen.first < self.seen.first {
            std::mem::swap(self, &mut other);
        }
        if self.cwd.is_none() {
            self.cwd = other.cwd;
            self.remote = other.remote;
        }
        self.title = self.title.take().or(other.title);
        self.seen.join(other.seen);
        self.visits.append(&mut other.visits);
        self.touches.append(&mut other.touches);
        self.refused.extend(other.refused);
        if !self.refused.is_empty() {
            self.touches.retain(|touch| !self.refused.contains(&(touch.call, touch.time)));
        }
    }
}
