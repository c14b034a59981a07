//! `log`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use workdir_signals::board::{LogEntry, LogOutcome, LogQuery};
use workdir_signals::display::{ago, printable};
use workdir_signals::{Request, Workdir};

use super::Outcome;
use super::columns::{IdColumn, keep_start};
use crate::output::{self, BOLD, DIM, paint};

pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    since: Option<Duration>,
    repo: Option<&Path>,
    session: Option<&OsStr>,
    json: bool,
) -> Outcome {
    let mut query = LogQuery::default();
    query.since = since;
    query.repo = repo.map(|repo| workdir.find_loosely(request, repo)).transpose()?;
    query.session = session.map(|id| id.to_string_lossy().into_owned());
    let entries = workdir.log(request, &query)?;
    if json {
        return Ok(output::json([&entries])?);
    }
    if entries.is_empty() {
        output::note(if since.is_some() || repo.is_some() || session.is_some() {
            "no entry fits; `workdir log` by itself lists all that there are"
        } else {
            "nothing yet; calls that the guard notes, denies or asks about appear here"
        });
        return Ok(());
    }
    // The start of an ended session's id must not lead `bind --to` to a live one.
    let live = workdir.live_sessions(request);
    let shown = entries.iter().filter_map(|entry| entry.session_id.as_deref());
    let ids = IdColumn::new(shown, live.iter().map(|session| session.id.as_str()), 8);
    let heading =
        format!("WHEN        AGENT    {} OUTCOME  FINDING          PATH", ids.cell("SESSION"));
    let mut text = paint(BOLD, heading) + "\n";
    let mut meanings = BTreeMap::new();
    for entry in &entries {
        text += &line(entry, &ids, request);
        if let Some(meaning) = entry.meaning() {
            meanings.insert(&entry.code, meaning);
        }
    }
    text.push('\n');
    for (code, meaning) in meanings {
        text += &(paint(DIM, format_args!("{code}: {meaning}")) + "\n");
    }
    Ok(output::styled(&text)?)
}

fn line(entry: &LogEntry, ids: &IdColumn<'_>, request: &Request) -> String {
    let when = ago(entry.time, request.now());
    let path = entry.path.as_ref().map_or("-".to_owned(), |path| request.show(path));
    format!(
        "{} {} {} {} {} {}\n",
        keep_start(&when.replace(" second", " sec").replace(" minute", " min"), 11),
        keep_start(&entry.agent, 8),
        ids.cell(entry.session_id.as_deref().unwrap_or("-")),
        paint(style(entry.outcome), keep_start(entry.outcome.as_str(), 8)),
        keep_start(&entry.code, 16),
        printable(&path),
    )
}

fn style(outcome: LogOutcome) -> Style {
    match outcome {
        LogOutcome::Noted => DIM,
        LogOutcome::Insisted => AnsiColor::Red.on_default().bold(),
        _ => AnsiColor::Yellow.on_default(),
    }
}
