//! The two streams. Messages have their control characters escaped, and colour is only for
//! terminals.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use workdir_signals::display::printable;
use workdir_signals::{Confidence, Warning};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Text in a style, which [`styled`] leaves out where colour is not wanted.
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints text that may hold styles.
pub(crate) fn styled(text: &str) -> io::Result<()> {
    unless_closed(anstream::stdout().lock().write_all(text.as_bytes()))
}

pub(crate) fn band_style(band: Confidence) -> Style {
    match band {
        Confidence::High => AnsiColor::Green.on_default().bold(),
        Confidence::Medium => AnsiColor::Green.on_default(),
        Confidence::Low => AnsiColor::Yellow.on_default(),
        Confidence::None => AnsiColor::Red.on_default(),
    }
}

/// Writes to stdout. A reader that has gone away is no error.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    unless_closed(write(&mut out).and_then(|()| out.flush()))
}

fn unless_closed(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Prints each item's exact bytes on a line. A terminal gets control characters as escapes.
pub(crate) fn lines<'a>(items: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let is_terminal = io::stdout().is_terminal();
    print(|out| {
        for bytes in items {
            if is_terminal {
                writeln!(out, "{}", printable(&String::from_utf8_lossy(bytes)))?;
            } else {
                out.write_all(bytes)?;
                out.write_all(b"\n")?;
            }
        }
        Ok(())
    })
}

/// Prints each item as a line of JSON.
pub(crate) fn json<'a, T: Serialize + 'a>(
    items: impl IntoIterator<Item = &'a T>,
) -> io::Result<()> {
    print(|out| {
        for item in items {
            serde_json::to_writer(&mut *out, item)?;
            out.write_all(b"\n")?;
        }
        Ok(())
    })
}

pub(crate) fn note(message: &str) {
    to_stderr("workdir", BOLD, &printable(message));
}

pub(crate) fn warnings(warnings: &[Warning]) {
    for warning in warnings {
        to_stderr("warning", AnsiColor::Yellow.on_default().bold(), &printable(warning.message()));
    }
}

/// Asks a question on the terminal. Only a plain yes is one.
pub(crate) fn confirm(question: &str) -> bool {
    let mut answer = String::new();
    let _ =
        write!(io::stderr(), "{question} [y/N] ").and_then(|()| io::stdin().read_line(&mut answer));
    ["y", "yes"].iter().any(|yes| answer.trim().eq_ignore_ascii_case(yes))
}

pub(crate) fn error(message: &str, hint: Option<&str>) {
    error_listing(&printable(message));
    if let Some(hint) = hint {
        to_stderr("hint", ACCENT.bold(), &printable(hint));
    }
}

/// An error of several lines, which its maker has already made printable.
pub(crate) fn error_listing(message: &str) {
    to_stderr("workdir", AnsiColor::Red.on_default().bold(), message);
}

fn to_stderr(label: &str, style: Style, text: &str) {
    let label = paint(style, format_args!("{label}:"));
    // There is nowhere left to report a failure to.
    let _ = anstream::stderr().write_all(format!("{label} {text}\n").as_bytes());
}
