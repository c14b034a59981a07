//! Users' text in columns of a fixed width, with its control characters escaped.

use unicode_width::UnicodeWidthStr;
use workdir_signals::display::printable;

/// Pads to `width` columns, or keeps the end, which is the telling part of a path.
pub(super) fn keep_end(text: &str, width: usize) -> String {
    fit(&printable(text), width)
}

/// The same, for text that is printable already.
pub(super) fn fit(text: &str, width: usize) -> String {
    if text.width() <= width {
        return pad(text, width);
    }
    let ends = text.char_indices().rev().map(|(at, _)| &text[at..]).take(4 * width);
    let end = ends.take_while(|end| end.width() < width).last().unwrap_or_default();
    pad(&format!("…{end}"), width)
}

/// Pads to `width` columns, or keeps the start.
pub(super) fn keep_start(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return pad(&text, width);
    }
    let starts = text.char_indices().map(|(at, _)| &text[..at]).take(4 * width);
    let start = starts.take_while(|start| start.width() < width).last().unwrap_or_default();
    pad(&format!("{start}…"), width)
}

fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
