//! Names, paths and counts in messages.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path};

use super::paths::last_part;
use super::quoting::quote;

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

/// One word of a command line that a message suggests.
pub fn show_word(word: &[u8]) -> String {
    printable(&String::from_utf8_lossy(&quote(word))).into_owned()
}

/// A URL for a message, without its user, password, query or fragment. It need not be well formed.
pub fn show_url(url: &str) -> String {
    let (scheme, rest) = match url.split_once("://") {
        Some((scheme, rest)) if scheme.chars().all(char::is_alphanumeric) => {
            (format!("{scheme}://"), rest)
        }
        _ => (String::new(), url),
    };
    let start = rest.rfind('@').map_or(0, |at| at + 1);
    let end = rest.find(['?', '#']).unwrap_or(rest.len());
    // With a `?` before the `@`, any part could be the password or the query.
    let address = rest.get(start..end).unwrap_or("...");
    printable(&(scheme + address)).into_owned()
}

/// "1 repo" or "3 repos".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A repo's name, for a message.
pub fn name(path: &Path) -> String {
    printable(&last_part(path).to_string_lossy()).into_owned()
}

/// A path for a message.
pub fn show(path: &Path, home: Option<&Path>) -> String {
    let shown = match below_home(path, home) {
        Some(rest) if rest.as_os_str().is_empty() => "~".into(),
        Some(rest) => format!("~{MAIN_SEPARATOR}{}", rest.display()).into(),
        None => path.to_string_lossy(),
    };
    printable(&shown).into_owned()
}

/// A path for a command line that a message suggests.
pub fn show_quoted(path: &Path, home: Option<&Path>) -> String {
    // Every shell on Windows takes forward slashes, and they need no quoting.
    let word = |path: &Path| {
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        show_word(
            &bytes
                .map(|&byte| if byte == MAIN_SEPARATOR as u8 { b'/' } else { byte })
                .collect::<Vec<_>>(),
        )
    };
    match below_home(path, home).filter(|rest| !rest.as_os_str().is_empty()) {
        Some(rest) => format!("~/{}", word(rest)),
        None => word(path),
    }
}

fn below_home<'a>(path: &'a Path, home: Option<&Path>) -> Option<&'a Path> {
    path.strip_prefix(home.filter(|home| home.parent().is_some())?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_shown_without_its_secrets() {
        let cases = [
            ("http://h:7777/a", "http://h:7777/a"),
            ("http://u:pw@h/a?token=x#y", "http://h/a"),
            ("u:pw@h:7777", "h:7777"),
            ("u:p://w@h", "h"),
            ("h?next=http://x", "h"),
            ("http://u:p@/w@h", "http://h"),
            ("http://u:p?w@h", "http://..."),
            ("http://h?user=a@b&token=x", "http://..."),
        ];
        for (url, shown) in cases {
            assert_eq!(show_url(url), shown);
        }
    }
}
