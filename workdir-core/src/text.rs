//! Searching and trimming text.

pub use super::quoting::quote;

/// Whether a list of words separated by spaces holds `word`.
///
/// The tables use such lists because a slice of strings needs one relocation for each word, which
/// the loader pays for at every start.
pub fn lists(list: &str, word: &str) -> bool {
    // A search rules most words out of a long list several times as fast as splitting does.
    (list.len() < 32 || list.contains(word))
        && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Drops the byte order mark that some editors write.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
