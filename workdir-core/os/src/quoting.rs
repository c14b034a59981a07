//! Users' text as one word of a shell line.

/// Whether a shell takes the byte as itself, inside a word that has no quotes.
pub fn is_plain(byte: &u8) -> bool {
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

/// The same as [`quote`], for text.
pub fn quote_posix(word: &str) -> String {
    String::from_utf8_lossy(&quote(word.as_bytes())).into_owned()
}

/// Quotes text as one word for PowerShell, which also takes curly quotes for straight ones.
pub fn quote_powershell(word: &str) -> String {
    let mut quoted = String::from("'");
    for c in word.chars() {
        if matches!(c, '\'' | '\u{2018}'..='\u{201b}') {
            quoted.push(c);
        }
        quoted.push(c);
    }
    quoted + "'"
}
