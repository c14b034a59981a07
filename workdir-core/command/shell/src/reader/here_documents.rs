//! Finds here-documents, and the commands that they run, without the grammar's help.
//!
//! The grammar rejects much that bash allows after a here-document's marker, such as a word and
//! then a redirection, or a second marker. Such a text is parsed again without its here-documents.

use std::ops::Range;

const MAX_DOCUMENTS: usize = 32;

/// Overwrites each marker with `<&0` and each body with spaces, so that every other byte keeps its
/// place. Returns whether there was any.
pub(super) fn blank_out(text: &mut [u8]) -> bool {
    let (mut from, mut found) = (0, false);
    for _ in 0..MAX_DOCUMENTS {
        let Some(offset) = text[from..].windows(2).position(|pair| pair == b"<<") else { break };
        let start = from + offset;
        from = start + text[start..].iter().take_while(|&&byte| byte == b'<').count();
        if from != start + 2 {
            continue;
        }
        let Some((marker, body)) = document_at(text, start) else {
            continue;
        };
        text[marker].fill(b'0');
        text[start..start + 2].copy_from_slice(b"<&");
        for byte in &mut text[body] {
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
        found = true;
    }
    found
}

/// The marker that starts with the `<<` at `start`, and the body with its closing line.
fn document_at(text: &[u8], start: usize) -> Option<(Range<usize>, Range<usize>)> {
    let length_of = |from: usize, fits: &dyn Fn(&u8) -> bool| {
        text[from..].iter().take_while(|byte| fits(byte)).count()
    };
    let name_start = start + 2 + length_of(start + 2, &|byte| b"- \t".contains(byte));
    let end = name_start + length_of(name_start, &|byte| !b" \t\r\n;&|<>()".contains(byte));
    let name: Vec<u8> =
        text[name_start..end].iter().copied().filter(|byte| !b"'\"\\".contains(byte)).collect();
    let body_start = end + length_of(end, &|&byte| byte != b'\n');
    let mut body_end = body_start;
    text[body_start..].split_inclusive(|&byte| byte == b'\n').find(|line| {
        body_end += line.len();
        !name.is_empty() && line.trim_ascii() == name
    })?;
    Some((start..end, body_start..body_end))
}

/// The commands substituted into the document whose `<<` is at `start`. A quoted one has none.
pub(super) fn substitutions(text: &[u8], start: usize) -> Vec<&[u8]> {
    let mut found = Vec::new();
    let Some((marker, body)) = document_at(text, start) else { return found };
    // A line's second document starts after the first, whose text may be quoted.
    let line = text[..start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_second = line.windows(2).any(|pair| pair == b"<<");
    if is_second || text[marker].iter().any(|byte| b"'\"\\".contains(byte)) {
        return found;
    }
    let mut rest = &text[body];
    loop {
        let (inner, length) = match rest {
            [] => return found,
            [b'$', b'(', b'(', after @ ..] | [b'\\', _, after @ ..] => {
                rest = after;
                continue;
            }
            [b'$', b'(', inner @ ..] => (inner, closing_bracket(inner)),
            [b'`', inner @ ..] => (inner, inner.iter().position(|&byte| byte == b'`')),
            [_, after @ ..] => {
                rest = after;
                continue;
            }
        };
        let Some(length) = length else { return found };
        found.push(&inner[..length]);
        rest = &inner[length + 1..];
    }
}

fn closing_bracket(text: &[u8]) -> Option<usize> {
    let (mut depth, mut quote) = (0, None);
    let mut bytes = text.iter().copied().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match (quote, byte) {
            (None | Some(b'"'), b'\\') => _ = bytes.next(),
            (Some(open), _) if open == byte => quote = None,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') if depth == 0 => return Some(index),
            (None, b')') => depth -= 1,
            _ => {}
        }
    }
    None
}
