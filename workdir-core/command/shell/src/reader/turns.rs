//! The `for` loops that are read once for each of their words.

use std::path::Path;

use workdir_command::Word;
use workdir_core::paths;

use super::syntax::Token;
use crate::wildcards;

/// The turns that a loop has yet to take.
pub(super) struct Turns {
    pub(super) variable: String,
    pub(super) values: std::vec::IntoIter<Word>,
    /// The token that each turn starts at.
    pub(super) start: usize,
}

/// The value of each turn, if all are known. Patterns are looked up from `folder`, if there is one.
pub(super) fn values(words: &[Word], folder: Option<&Path>) -> Option<Vec<Word>> {
    let mut values = Vec::new();
    for word in words {
        let text = word.as_os_str()?;
        let pattern = Path::new(text);
        if paths::before_wildcard(pattern) == pattern {
            values.push(word.clone());
            continue;
        }
        let folder = folder?;
        let (mut matches, true) = wildcards::matches(&folder.join(pattern)) else { return None };
        // The files of one folder are as well described by that folder.
        let spans_folders =
            pattern.parent().is_some_and(|parent| paths::before_wildcard(parent) != parent);
        if matches.is_empty() || !(spans_folders || matches.iter().any(|path| path.is_dir())) {
            return None;
        }
        let wants_folders = text.as_encoded_bytes().ends_with(b"/");
        matches.retain(|path| !wants_folders || path.is_dir());
        matches.sort();
        for path in &matches {
            let path = if pattern.is_absolute() { path } else { path.strip_prefix(folder).ok()? };
            values.push(if wants_folders { Word::known(path.join("")) } else { Word::known(path) });
        }
    }
    Some(values)
}

/// Whether the body may pass over some values, by comparing them or by leaving a turn early.
pub(super) fn is_selective(body: &[Token<'_>]) -> bool {
    body.iter().any(|token| match token {
        Token::Word(word) => {
            matches!(word.source, b"break" | b"continue" | b"=" | b"==" | b"!=" | b"=~")
        }
        Token::Pattern(_) | Token::Arithmetic(_) => true,
        _ => false,
    })
}
