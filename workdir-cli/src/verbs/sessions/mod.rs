//! `sessions`.

mod live;
mod tables;

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use workdir_signals::display::{count, printable};
use workdir_signals::view::{CwdSessions, Query, Skipped};
use workdir_signals::{Request, Workdir};

use self::tables::Tables;
use super::Outcome;
use crate::args::Sessions;
use crate::failure::Failure;
use crate::output;

const LONG_SCAN: Duration = Duration::from_millis(300);
const MAX_NAMED: usize = 10;

pub(super) fn run(workdir: &Workdir, request: &Request, args: &Sessions) -> Outcome {
    if args.ids {
        let sessions = workdir.live_sessions(request);
        return Ok(output::lines(sessions.iter().map(|session| session.id.as_bytes()))?);
    }
    if args.live {
        return live::run(workdir, request, args.json);
    }
    let mut view = scan(workdir, request, args)?;
    output::warnings(view.warnings());
    if view.transcripts() == 0 {
        let places: Vec<_> = view.searched().iter().map(|path| request.show(path)).collect();
        let places = if places.is_empty() {
            "no folder, as HOME is not set".to_owned()
        } else {
            places.join(", ")
        };
        output::note(&format!(
            "no transcripts yet: looked in {places}; name another place with --from"
        ));
    }
    for file in view.unreadable().iter().take(MAX_NAMED) {
        let (path, cause) = (request.show(&file.path), printable(&file.cause));
        output::note(&format!("cannot read {path}: {cause}"));
    }
    if let Some(line) = skipped_line(view.skipped()) {
        output::note(&line);
    }
    if let Some(name) = &args.repo {
        view.retain_repo(name, request)?;
    }
    if args.json || args.jsonl {
        view.prepare_for_json();
    }
    if args.jsonl {
        return Ok(output::json(view.rows())?);
    }
    let filing = view.filed(args.min);
    if args.json {
        return Ok(output::json([&filing])?);
    }
    if view.rows().is_empty() {
        if view.transcripts() > 0 {
            output::note(
                "no session fits; `workdir sessions` with no --repo or --since lists all that \
                 there are",
            );
        }
        return Ok(());
    }
    let tables = Tables { request, filing: &filing };
    let text = match args.repo {
        _ if args.unattributed => tables.unattributed(),
        Some(_) => tables.sessions() + &tables.footer(),
        None => tables.repos() + &tables.footer(),
    };
    Ok(output::styled(&text)?)
}

fn scan(workdir: &Workdir, request: &Request, args: &Sessions) -> Result<CwdSessions, Failure> {
    let mut query = Query::default();
    query.from = args.from.clone();
    query.since = args.since;
    query.titles = args.titles;
    // A progress-bar crate would link the maths library, which every call would then load.
    let started = Instant::now();
    let is_watched = io::stderr().is_terminal();
    let shown = AtomicU64::new(0);
    let progress = |done: u64, total: u64| {
        let percent = done.saturating_mul(100) / total.max(1);
        if is_watched
            && started.elapsed() > LONG_SCAN
            && shown.fetch_max(percent, Ordering::Relaxed) < percent
        {
            let _ = write!(io::stderr(), "\rreading transcripts: {percent}%");
        }
    };
    let view = workdir.sessions(request, &query, &progress);
    if shown.into_inner() > 0 {
        let _ = write!(io::stderr(), "\r{:30}\r", "");
    }
    Ok(view?)
}

fn skipped_line(skipped: Skipped) -> Option<String> {
    let parts = [
        (skipped.lines, "line", " (damaged, or over 64 MiB)"),
        (skipped.files, "unreadable file", ""),
        (skipped.other_formats, "file", " in a format that is not read"),
        (skipped.lost_sessions, "session", " with no folder on this machine (left unattributed)"),
    ];
    let parts: Vec<_> = parts
        .iter()
        .filter(|part| part.0 > 0)
        .map(|(number, noun, why)| count(*number, noun) + why)
        .collect();
    (!parts.is_empty()).then(|| format!("skipped {}", parts.join(", ")))
}
