//! Folds each session's touches, from all of its files, by the rule that the live hook uses.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet, HashSetExt};
use workdir_agents::{Protocol, Touch};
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
        sessions.sort_by_key(|session| (session.seen.first, session.created));
        let mut rows = Vec::new();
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
                    rows.push(self.row(&session, None, session.seen));
                }
                rows.extend(own);
            }
        }
        rows.sort_by(|a, b| (&a.session_id, &a.repo).cmp(&(&b.session_id, &b.repo)));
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
            let is_new = |id| own.insert(id) && (counted.insert(id) || !session.may_be_fork);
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
            rows.list.push(self.row(session, Some(place), seen));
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

    fn row(&self, session: &SessionLog, place: Option<&Attribution>, seen: Span) -> Row {
        let main = place.map(|place| place.main.as_path());
        let fallback = main.filter(|main| self.request.reaches(main) && main.join(".git").exists());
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
            resume: Protocol::of(session.agent).resume_line(
                &session.id,
                session.cwd.as_deref(),
                fallback,
                self.request,
            ),
            title: session.title.clone(),
        }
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
    let mut sessions = BTreeMap::<String, SessionLog>::new();
    let mut skipped = Skipped::default();
    for transcript in transcripts {
        skipped.lines += transcript.skipped.lines;
        skipped.other_formats += transcript.skipped.other_formats;
        for session in transcript.sessions {
            match sessions.entry(session.id.clone()) {
                Entry::Occupied(mut known) => known.get_mut().join(session),
                Entry::Vacant(slot) => _ = slot.insert(session),
            }
        }
    }
    (sessions.into_values().collect(), skipped)
}
