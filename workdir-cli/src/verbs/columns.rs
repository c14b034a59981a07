//! Users' text in columns of a fixed width, with its control characters escaped.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;
use workdir_signals::display::printable;

const SHORTEST_ID: usize = 8;
const MAX_ID_WIDTH: usize = 24;

/// Sessions' ids, each cut to a start that `bind --to` takes for that session and no other.
pub(super) struct IdColumn<'a> {
    starts: HashMap<&'a str, String>,
    pub(super) width: usize,
}

impl<'a> IdColumn<'a> {
    /// A column for the ids in `shown`, which are told apart from those in `live` too.
    pub(super) fn new(
        shown: impl Iterator<Item = &'a str>,
        live: impl Iterator<Item = &'a str>,
        min_width: usize,
    ) -> Self {
        let mut starts: HashMap<_, _> = shown.map(|id| (id, String::new())).collect();
        let mut ids: Vec<_> = starts.keys().copied().chain(live).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut width = min_width;
        for (at, id) in ids.iter().enumerate() {
            let Some(start) = starts.get_mut(id) else { continue };
            // Ids that are made from the time begin alike, and the most alike are neighbours.
            let neighbours = ids[..at].last().into_iter().chain(ids.get(at + 1));
            let shared = neighbours.map(|other| shared_length(id, other)).max().unwrap_or(0);
            *start = id.chars().take(SHORTEST_ID.max(shared + 1)).collect();
            width = width.max(start.width().min(MAX_ID_WIDTH));
        }
        Self { starts, width }
    }

    /// The start of `id`, padded. Other text, such as a heading, is only padded.
    pub(super) fn cell(&self, id: &str) -> String {
        keep_start(self.starts.get(id).map_or(id, String::as_str), self.width)
    }
}

fn shared_length(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
}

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
