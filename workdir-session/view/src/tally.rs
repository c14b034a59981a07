//! Folds each session's touches, from all of its files, by the rule that the live hook uses.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet, HashSetExt};
use workdir_agents::{Fork, Protocol, Touch};
use workdir_core::{Confidence, Request, project_name};
use workdir_session::Memory;

use crate::attributor::{Attribution, Attributor, Location};
use crate::gone::Gone;
use crate::past::Past;
use crate::remotes::InView;
use crate::replay::Transcript;
use crate::session::{SessionLog, Span};
use crate::{Row, Skipped};

pub(super) struct Tally<'a> {
    pub(super) request: &'a Request,
    pub(super) attributor: &'a Attributor<'a>,
    pub(super) sticky_for: Duration,
    /// Sessions that were last active before this are left out.
    pub(super) cutoff: Option<SystemTime>,
}

/// One session's rows.
#[derive(Default)]
struct Rows {
    list: Vec<Row>,
    /// By main checkout. Paths compare part by part, which is far slower than comparing bytes.
    positions: HashMap<OsString, usize>,
}

impl Tally<'_> {
    /// The rows, in the order of the sessions' ids.
    pub(super) fn rows(
        &self,
        transcripts: impl Iterator<Item = Transcript>,
    ) -> (Vec<Row>, Skipped) {
        let (mut sessions, mut skipped) = merge(transcripts);
        let in_view = InView::new(projects_in(&sessions));
        let mut past = Past::new(self.attributor, &in_view);
        for session in &mut sessions {
            past.refile(session);
        }
        let mut gone = self.gone(&sessions, &in_view);
        // An original comes before its forks, and so keeps the calls that they repeat.
        sessions.sort_by_cached_key(|session| {
            (session.seen.first, session.fork, session.created, session.id.clone())
        });
        let mut rows = Vec::with_capacity(sessions.len());
        let calls = sessions.iter().map(|session| session.touches.len()).sum();
        let mut counted = HashSet::with_capacity(calls);
        for mut session in sessions {
            let own = self.session_rows(&mut session, &mut gone, &mut counted);
            if session.seen.last >= self.cutoff {
                let is_lost = own.is_empty()
                    && session
                        .cwd
                        .as_ref()
                        .is_some_and(|cwd| self.request.reaches(cwd) && !cwd.is_dir());
                skipped.lost_sessions += u64::from(is_lost);
                if own.is_empty() {
                    rows.push(row(&session, None, session.seen));
                }
                rows.extend(own);
            }
        }
        rows.sort_unstable_by(|a, b| (&a.session_id, &a.repo).cmp(&(&b.session_id, &b.repo)));
        let mut is_there = HashMap::default();
        for row in &mut rows {
            row.resume = self.resume(row, &mut is_there);
        }
        (rows, skipped)
    }

    fn gone(&self, sessions: &[SessionLog], in_view: &InView) -> Gone {
        let logged = sessions.iter().filter_map(|session| {
            let Location::Gone { .. } = *session.visits.first()?.location else { return None };
            Some((self.request.real(session.cwd.as_deref()?), session.remote.clone()?))
        });
        Gone::new(self.attributor, in_view, logged.collect())
    }

    /// A row for each project, at the best band that it reached.
    fn session_rows(
        &self,
        session: &mut SessionLog,
        gone: &mut Gone,
        counted: &mut HashSet<NonZeroU64>,
    ) -> Vec<Row> {
        session.touches.sort_by_key(|touch| touch.time);
        session.visits.sort_by_key(|visit| visit.seen.last);
        let mut rows = Rows::default();
        for visit in &session.visits {
            if let Some(place) = gone.place(&visit.location, session.remote.as_deref()) {
                let row = self.reach(&mut rows, session, &place, visit.seen);
                row.confidence = row.confidence.max(place.band);
                row.branch = visit.branch.clone().or(row.branch.take());
            }
        }

        // Most rows are at medium from the start, so touches are folded only once a band is needed.
        let (mut memory, mut unfolded) = (Memory::default(), Vec::new());
        let mut own = HashSet::with_capacity(session.touches.len());
        let mut placed = Vec::<Arc<Attribution>>::new();
        for call in session.touches.chunk_by(|_, next| !next.starts_call) {
            let is_new = |id| own.insert(id) && (counted.insert(id) || session.fork == Fork::No);
            if !call[0].call.is_none_or(is_new) {
                continue;
            }
            placed.clear();
            for touch in call {
                if touch.is_fallback && !placed.is_empty() {
                    continue;
                }
                let Some(place) = gone.place(&touch.location, session.remote.as_deref()) else {
                    continue;
                };
                // One call counts once for a project, however many of its checkouts it touches.
                let count = u64::from(placed.iter().all(|other| other.main != place.main));
                let wrote = touch.kind != Touch::Read;
                unfolded.push((touch, Arc::clone(&place)));
                let seen = Span { first: touch.time, last: touch.time };
                let row = self.reach(&mut rows, session, &place, seen);
                row.touches += count;
                row.writes += count * u64::from(wrote);
                if wrote {
                    row.confidence = row.confidence.max(place.band);
                } else if row.confidence < place.band {
                    for (touch, place) in unfolded.drain(..) {
                        let at = touch.time.unwrap_or(SystemTime::UNIX_EPOCH);
                        memory.fold(&touch.kind.evidence(&place.checkout, at));
                    }
                    let band = memory.band_with(self.sticky_for).min(place.band);
                    row.confidence = row.confidence.max(band);
                }
                placed.push(place);
            }
        }
        rows.list
    }

    /// The row of a project, which now covers this checkout and this time.
    fn reach<'r>(
        &self,
        rows: &'r mut Rows,
        session: &SessionLog,
        place: &Attribution,
        seen: Span,
    ) -> &'r mut Row {
        let main = place.main.as_os_str();
        let position = rows.positions.get(main).copied().unwrap_or(rows.list.len());
        if position == rows.list.len() {
            rows.positions.insert(main.into(), position);
            rows.list.push(row(session, Some(&place.main), seen));
        }
        let row = &mut rows.list[position];
        let mut span = Span { first: row.first_seen, last: row.last_seen };
        span.join(seen);
        (row.first_seen, row.last_seen) = (span.first, span.last);
        if !row.checkouts.iter().any(|known| known.as_os_str() == place.checkout.as_os_str()) {
            row.checkouts.push(place.checkout.clone());
        }
        row
    }

    /// The line that resumes a row's session, in its repo if its own folder is gone. `is_there`
    /// remembers which folders exist, because most sessions share theirs with others.
    fn resume(&self, row: &Row, is_there: &mut HashMap<OsString, bool>) -> Option<String> {
        let (protocol, request) = (Protocol::of(row.agent), self.request);
        if let Some(cwd) = &row.cwd {
            let look = || cwd.is_absolute() && request.is_dir(cwd);
            if *is_there.entry(cwd.into()).or_insert_with(look) {
                return protocol.resume_line(&row.session_id, cwd, request);
            }
        }
        let main = row.repo.as_deref()?;
        if protocol.resumes_elsewhere() && request.reaches(main) && main.join(".git").exists() {
            return protocol.resume_line(&row.session_id, main, request);
        }
        None
    }
}

fn row(session: &SessionLog, main: Option<&Path>, seen: Span) -> Row {
    Row {
        session_id: session.id.clone(),
        agent: session.agent,
        cwd: session.cwd.clone(),
        repo: main.map(PathBuf::from),
        confidence: Confidence::None,
        touches: 0,
        writes: 0,
        first_seen: seen.first,
        last_seen: seen.last,
        project: main.map(|main| project_name(main).to_string_lossy().into_owned()),
        checkouts: Vec::new(),
        branch: None,
        resume: None,
        title: session.title.clone(),
    }
}

/// The main checkouts of the projects that the sessions show.
fn projects_in(sessions: &[SessionLog]) -> std::collections::HashSet<PathBuf> {
    let mut mains = HashSet::new();
    for location in sessions.iter().flat_map(SessionLog::locations) {
        if let Location::Resolved(place) = location {
            mains.insert(place.main.as_os_str());
        }
    }
    mains.into_iter().map(PathBuf::from).collect()
}

fn merge(transcripts: impl Iterator<Item = Transcript>) -> (Vec<SessionLog>, Skipped) {
    let mut sessions = Vec::<SessionLog>::with_capacity(transcripts.size_hint().0);
    let mut positions = HashMap::default();
    let mut skipped = Skipped::default();
    for transcript in transcripts {
        skipped.lines += transcript.skipped.lines;
        skipped.other_formats += transcript.skipped.other_formats;
        for session in transcript.sessions {
            let position = *positions.entry(session.id.clone()).or_insert(sessions.len());
            match sessions.get_mut(position) {
                Some(known) => known.join(session),
                None => sessions.push(session),
            }
        }
    }
    (sessions, skipped)
}
