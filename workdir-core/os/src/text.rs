//! Text as editors save it.

use std::io;

/// A tree of TOML takes over a kilobyte for each table, which two bytes of text can ask for.
const MAX_TOML_MARKS: usize = 100_000;

/// Drops the byte order mark that some editors write.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Whether more than `limit` of the bytes are among `marks`. That bounds the values in a text
/// before a parser builds them.
pub fn has_more_than(limit: usize, marks: &[u8], bytes: &[u8]) -> bool {
    bytes.len() > limit && bytes.iter().filter(|byte| marks.contains(byte)).nth(limit).is_some()
}

/// Refuses TOML whose tree could take too much memory.
pub fn check_toml_size(bytes: &[u8]) -> io::Result<()> {
    if has_more_than(MAX_TOML_MARKS, b"=.,[{", bytes) {
        let problem = "it is over the limit of 100,000 of the marks `=.,[{`";
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
    }
    Ok(())
}

/// Whether the text starts as UTF-16 does, with its byte order mark or with a zero beside a letter.
/// It is never decoded, but a message can name the cause.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, _, 0, ..] | [0, 1..=127, 0, ..]
    )
}
