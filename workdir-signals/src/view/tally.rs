//! Folds each session's touches, from all of its files, by the rule that the live hook uses.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use workdir_core::Confidence;
use workdir_session::agents::{Agent, Entry};
use workdir_session::{Evidence, Memory};

use super::{Row, Skipped};

/// A main checkout. One pointer wide, because there is one for each call.
pub(super) type Repo = Arc<PathBuf>;

/// What one file holds.
#[derive(Default)]
pub(super) struct Transcript {
    pub(super) sessions: HashMap<String, Session>,
    pub(super) skipped: Skipped,
}

pub(super) struct Session {
    agent: Agent,
    pub(super) seen: Span,
    /// The first folder that it stood in.
    pub(super) cwd: Option<PathBuf>,
    pub(super) stands: Vec<(Repo, Confidence, Span)>,
    pub(super) touches: Vec<Touch>,
}

pub(super) struct Touch {
    pub(super) call: Option<std::num::NonZeroU64>,
    pub(super) time: Option<SystemTime>,
    pub(super) repo: Repo,
    pub(super) wrote: bool,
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

    fn join(&mut self, other: Self) {
        self.cover(other.first);
        self.cover(other.last);
    }
}

impl Transcript {
    pub(super) fn session(&mut self, entry: &Entry<'_>) -> &mut Session {
        self.sessions.entry(entry.session.to_owned()).or_insert_with(|| Session {
            agent: entry.agent,
            seen: Span::default(),
            cwd: None,
            stands: Vec::new(),
            touches: Vec::new(),
        })
    }
}

/// The rows of the sessions active since `cutoff`, in the order of their ids.
pub(super) fn merge(
    transcripts: impl Iterator<Item = Transcript>,
    cutoff: Option<SystemTime>,
) -> (Vec<Row>, Skipped) {
    let (mut sessions, mut skipped) = (BTreeMap::<String, Session>::new(), Skipped::default());
    for transcript in transcripts {
        skipped.lines += transcript.skipped.lines;
        skipped.files += transcript.skipped.files;
        for (id, mut session) in transcript.sessions {
            if let Some(known) = sessions.remove(&id) {
                session = known.join(session);
            }
            sessions.insert(id, session);
        }
    }
    let mut rows = Vec::new();
    for (id, session) in sessions.into_iter().filter(|(_, session)| session.seen.last >= cutoff) {
        let is_lost = session.touches.is_empty()
            && session.stands.is_empty()
            && session.cwd.as_ref().is_some_and(|cwd| !cwd.is_dir());
        skipped.lost_sessions += u64::from(is_lost);
        rows.extend(session.rows(&id));
    }
    (rows, skipped)
}

impl Session {
    fn join(mut self, mut other: Self) -> Self {
        let other_is_earlier = other.seen.first.is_some() && other.seen.first < self.seen.first;
        self.cwd = if other_is_earlier { other.cwd.or(self.cwd) } else { self.cwd.or(other.cwd) };
        self.seen.join(other.seen);
        self.stands.append(&mut other.stands);
        self.touches.append(&mut other.touches);
        self
    }

    /// A row for each repo at the best band that it reached, or one row at none.
    fn rows(mut self, id: &str) -> Vec<Row> {
        let row = |repo: Option<&Repo>, seen: Span| Row {
            session_id: id.to_owned(),
            agent: self.agent,
            cwd: self.cwd.clone(),
            repo: repo.map(|repo| repo.to_path_buf()),
            confidence: Confidence::None,
            touches: 0,
            writes: 0,
            first_seen: seen.first,
            last_seen: seen.last,
        };
        let mut rows = BTreeMap::new();
        let mut reach = |repo: &Repo, band: Confidence, seen: Span, touches: u64, writes: u64| {
            let row = rows.entry(Arc::clone(repo)).or_insert_with(|| row(Some(repo), seen));
            let mut span = Span { first: row.first_seen, last: row.last_seen };
            span.join(seen);
            (row.first_seen, row.last_seen, row.confidence) =
                (span.first, span.last, row.confidence.max(band));
            (row.touches, row.writes) = (row.touches + touches, row.writes + writes);
        };
        self.stands.iter().for_each(|(repo, band, seen)| reach(repo, *band, *seen, 0, 0));

        self.touches.sort_by_key(|touch| touch.time);
        let (mut memory, mut counted) = (Memory::default(), HashSet::new());
        for Touch { time, repo, wrote, .. } in
            self.touches.iter().filter(|touch| touch.call.is_none_or(|call| counted.insert(call)))
        {
            memory.fold(&Evidence::touch(&**repo, time.unwrap_or(SystemTime::UNIX_EPOCH), *wrote));
            reach(repo, memory.band(), Span { first: *time, last: *time }, 1, u64::from(*wrote));
        }
        if rows.is_empty() { vec![row(None, self.seen)] } else { rows.into_values().collect() }
    }
}
