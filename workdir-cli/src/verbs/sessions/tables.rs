//! The view as tables that fit 80 columns.

use std::cmp::Reverse;
use std::time::SystemTime;

use unicode_width::UnicodeWidthStr;
use workdir_signals::display::{ago, count, name, printable};
use workdir_signals::view::{Filing, Row};
use workdir_signals::{Confidence, Request};

use crate::output::{ACCENT, BOLD, DIM, band_style, paint};
use crate::verbs::columns::fit;

const BAR: u64 = 12;
const WIDTH: usize = 80;

pub(super) struct Tables<'a> {
    pub(super) request: &'a Request,
    pub(super) filing: &'a Filing<'a>,
}

impl Tables<'_> {
    pub(super) fn repos(&self) -> String {
        let repos = self.filing.cwd_sessions.iter().map(|repo| {
            let last = repo.rows.iter().filter_map(|row| row.last_seen).max();
            (
                self.request.show(repo.repo),
                repo.rows.len(),
                last,
                repo.rows.iter().map(|row| row.touches).sum(),
            )
        });
        let mut repos: Vec<(_, _, _, u64)> = repos.collect();
        repos.sort_by_key(|(_, _, last, _)| Reverse(*last));
        let width = repos.iter().map(|(path, ..)| path.width()).max().unwrap_or(0).clamp(4, 39);
        let busiest = repos.iter().map(|(.., touches)| *touches).max().unwrap_or(0).max(1);
        let lines = repos.iter().map(|(path, sessions, last, touches)| {
            let bar = "█".repeat((touches * BAR).div_ceil(busiest) as usize);
            let bar = paint(ACCENT, if bar.is_empty() { "·" } else { &bar });
            format!("{}  {sessions:>8}  {:<14}  {bar}", fit(path, width), self.when(*last))
        });
        table(&format!("{}  SESSIONS  {:<14}  ACTIVITY", fit("REPO", width), "LAST ACTIVE"), lines)
    }

    pub(super) fn sessions(&self) -> String {
        let rows = latest_first(
            self.filing.cwd_sessions.iter().flat_map(|repo| repo.rows.iter().copied()),
        );
        let agents = rows.iter().map(|row| row.agent.name().len()).fold(6, usize::max);
        let places = WIDTH - agents - 38;
        let lines = rows.iter().map(|row| {
            let (when, band, place) =
                (self.when(row.last_seen), band(row.confidence), fit(&place(row), places));
            format!(
                "{when:<14}  {:<agents$}  {band}  {place}  {:>6}\n{}{}",
                row.agent,
                row.writes,
                title(row),
                resume(row)
            )
        });
        table(
            &format!(
                "{:<14}  {:<agents$}  CONFIDENCE  {:<places$}  WRITES",
                "WHEN", "AGENT", "WHERE"
            ),
            lines,
        )
    }

    pub(super) fn unattributed(&self) -> String {
        if self.filing.unattributed.is_empty() {
            return "Every session is filed under a repo.\n".to_owned();
        }
        let rows = latest_first(self.filing.unattributed.iter().map(|session| session.row));
        let lines = rows.iter().map(|row| {
            let cwd = row.cwd.as_deref().map_or("-".to_owned(), |cwd| self.request.show(cwd));
            let guess = row.repo.as_deref().map_or("-".to_owned(), name);
            format!(
                "{}  {}  {}  {}\n{}",
                session(row),
                band(row.confidence),
                fit(&guess, 10),
                fit(&cwd, 18).trim_end(),
                title(row),
            )
            .trim_end()
            .to_owned()
        });
        table(&format!("{:<36}  CONFIDENCE  {:<10}  STARTED IN", "SESSION", "GUESS"), lines)
    }

    pub(super) fn footer(&self) -> String {
        let gap = if self.filing.cwd_sessions.is_empty() { "" } else { "\n" };
        let sessions = &self.filing.unattributed;
        let has_guesses = sessions.iter().any(|session| session.row.repo.is_some());
        let guesses = if has_guesses { ", file with --min low" } else { "" };
        match sessions.len() as u64 {
            0 => String::new(),
            number => {
                let number = count(number, "session");
                format!("{gap}{number} unattributed: list with --unattributed{guesses}.\n")
            }
        }
    }

    fn when(&self, time: Option<SystemTime>) -> String {
        time.map_or("-".to_owned(), |time| ago(time, self.request.now()))
    }
}

pub(super) fn table(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let body: String = lines.map(|line| line + "\n").collect();
    if body.is_empty() { body } else { format!("{}\n{body}", paint(BOLD, heading)) }
}

pub(super) fn band(band: Confidence) -> String {
    paint(band_style(band), format_args!("{band:<10}"))
}

/// The worktrees that the session used, and its branch.
fn place(row: &Row) -> String {
    let worktrees = row.checkouts.iter().filter(|checkout| Some(*checkout) != row.repo.as_ref());
    let worktrees: Vec<_> = worktrees.map(|checkout| name(checkout)).collect();
    let place = if worktrees.is_empty() {
        row.project.clone().unwrap_or_default()
    } else {
        worktrees.join(", ")
    };
    match &row.branch {
        Some(branch) => printable(&format!("{place} on {branch}")).into_owned(),
        None => printable(&place).into_owned(),
    }
}

fn title(row: &Row) -> String {
    let start = |title: &String| {
        let starts = title.char_indices().map(|(at, c)| &title[..at + c.len_utf8()]);
        format!(
            "  {}\n",
            starts.take_while(|start| start.width() <= WIDTH - 2).last().unwrap_or_default()
        )
    };
    row.title.as_ref().map(start).unwrap_or_default()
}

/// A long line is broken after its `&&`, where a shell reads on.
fn resume(row: &Row) -> String {
    let Some(line) = &row.resume else {
        return paint(DIM, format_args!("  {} cannot be resumed", session(row).trim_end()));
    };
    match line
        .rsplit_once(" && ")
        .filter(|(_, command)| line.width() + 2 > WIDTH && !command.contains('\''))
    {
        Some((cd, command)) => paint(ACCENT, format_args!("  {cd} &&\n    {command}")),
        None => paint(ACCENT, format_args!("  {line}")),
    }
}

fn latest_first<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<&'a Row> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| Reverse(row.last_seen));
    rows
}

fn session(row: &Row) -> String {
    fit(&printable(&row.session_id), 36)
}
