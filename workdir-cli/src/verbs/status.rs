//! `status`.

use anstyle::{AnsiColor, Style};
use workdir_signals::board::{Board, BoardRow, BoardSession, LogEntry, LogOutcome};
use workdir_signals::display::{ago, count};
use workdir_signals::{Answer, Confidence, Request, Workdir};

use super::Outcome;
use super::columns::{IdColumn, keep_end, keep_start};
use crate::output::{self, ACCENT, BOLD, DIM, band_style, paint};

const ALERT: Style = AnsiColor::Yellow.on_default();
const HEADING: &str = "PROJECT         BRANCH              UNCOMMITTED  PATH";
const EMPTY: &str = "\
No running shell or agent is using a repo now. Each checkout in use will appear
here, with its branch, its uncommitted files and who is in it.
If one is missing, run `workdir doctor`.
";

pub(super) fn run(workdir: &Workdir, request: &Request, json: bool) -> Outcome {
    let board = workdir.board(request);
    if json {
        return Ok(output::json([&board])?);
    }
    output::warnings(board.answer.warnings());
    let guarded = match &board.guarded {
        Ok(entries) => tally(entries),
        Err(error) => {
            output::note(&error.to_string());
            "unknown".to_owned()
        }
    };
    let (here, table) = (here(&board.answer, request), table(&board, request));
    let (first, last) = (paint(BOLD, "Here:"), paint(BOLD, "Guard, last 24 hours:"));
    Ok(output::styled(&format!("{first} {here}\n\n{table}\n{last} {guarded}\n"))?)
}

fn here(answer: &Answer, request: &Request) -> String {
    let Ok(path) = answer.at_least(Confidence::Low) else { return "no repo".to_owned() };
    let band = paint(band_style(answer.confidence()), answer.confidence());
    format!("{} ({band}, by {})", keep_end(&request.show(path), 48).trim_end(), answer.source())
}

fn table(board: &Board, request: &Request) -> String {
    if board.checkouts.is_empty() {
        return EMPTY.to_owned();
    }
    let sessions = board.checkouts.iter().flat_map(|row| &row.sessions);
    let shown = sessions.map(|session| session.session_id.as_str());
    let ids = IdColumn::new(shown, board.live_ids.iter().map(String::as_str), 18);
    let mut text = paint(BOLD, HEADING) + "\n";
    for row in &board.checkouts {
        text += &checkout_line(row, request);
        for session in &row.sessions {
            text += &format!(
                "  {}  {}  {}\n",
                keep_start(session.program.as_deref().unwrap_or("-"), 12),
                ids.cell(&session.session_id),
                age_and_pin(session, request),
            );
        }
        if row.is_shared {
            text += &(paint(ALERT, "  ! more than one session writes here") + "\n");
        }
    }
    text
}

fn age_and_pin(session: &BoardSession, request: &Request) -> String {
    let age = ago(session.last_active, request.now());
    if !session.is_pinned {
        return paint(DIM, age);
    }
    format!("{}  {}", paint(DIM, keep_start(&age, 14)), paint(ACCENT, "pinned"))
}

fn checkout_line(row: &BoardRow, request: &Request) -> String {
    let (style, uncommitted) = match row.uncommitted {
        None => (DIM, "unknown".to_owned()),
        Some(0) => (DIM, "none".to_owned()),
        Some(files) => (ALERT, count(files as u64, "file")),
    };
    format!(
        "{}  {}  {}  {}\n",
        paint(ACCENT.bold(), keep_start(&row.project, 14)),
        keep_start(row.branch.as_deref().unwrap_or("-"), 18),
        paint(style, keep_start(&uncommitted, 11)),
        keep_end(&request.show(&row.path), 31).trim_end(),
    )
}

fn tally(entries: &[LogEntry]) -> String {
    let mut parts = Vec::new();
    for outcome in [LogOutcome::Denied, LogOutcome::Insisted, LogOutcome::Asked, LogOutcome::Noted]
    {
        let number = entries.iter().filter(|entry| entry.outcome == outcome).count();
        if number > 0 {
            parts.push(format!("{number} {}", outcome.as_str()));
        }
    }
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") + " (workdir log)" }
}
