//! Text that must stay text, and small phrases.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

/// Whether a list of words separated by spaces holds `word`.
pub fn lists(list: &str, word: &str) -> bool {
    // The search rules most words out several times as fast as splitting does.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Drops the byte order mark that some editors write.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Escapes what would move a terminal's cursor, break a line or reorder it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// Whether a shell takes the byte as itself, inside a word that has no quotes.
pub(crate) fn is_plain(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-+=.,/:@".contains(byte)
}

/// Quotes bytes as one word, the same in sh, bash, zsh and fish.
///
/// fish reads a backslash inside single quotes as an escape, so backslashes go outside them.
pub fn quote(word: &[u8]) -> Vec<u8> {
    if word.first().is_some_and(|&first| first != b'=') && word.iter().all(is_plain) {
        return word.to_vec();
    }
    let mut quoted = vec![b'\''];
    for &byte in word {
        match byte {
            b'\'' | b'\\' => quoted.extend([b'\'', b'\\', byte, b'\'']),
            _ => quoted.push(byte),
        }
    }
    quoted.push(b'\'');
    quoted
}

/// One word of a command line that a message suggests.
pub fn show_word(word: &[u8]) -> String {
    printable(&String::from_utf8_lossy(&quote(word))).into_owned()
}

/// "1 repo" or "3 repos".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// How long ago `then` was. A time over a minute ahead has no age: some clock is wrong.
pub fn age(then: SystemTime, now: SystemTime) -> Option<Duration> {
    match now.duration_since(then) {
        Ok(age) => Some(age),
        Err(ahead) => (ahead.duration().as_secs() < 60).then_some(Duration::ZERO),
    }
}

/// "just now", "5 minutes ago" and so on.
pub fn ago(then: SystemTime, now: SystemTime) -> String {
    let (number, unit) = match age(then, now).map(|age| age.as_secs()) {
        None => return "in the future".to_owned(),
        Some(0..5) => return "just now".to_owned(),
        Some(seconds @ ..60) => (seconds, "second"),
        Some(seconds @ ..3600) => (seconds / 60, "minute"),
        Some(seconds @ ..86_400) => (seconds / 3600, "hour"),
        Some(seconds) => (seconds / 86_400, "day"),
    };
    format!("{} ago", count(number, unit))
}

/// FNV-1a. It ends up in file names and state, where std's hashers would change between releases.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
