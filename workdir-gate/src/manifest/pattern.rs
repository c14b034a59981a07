//! Glob matching. Compiling a glob costs more than the rest of a gated call, so it is done late
//! and once.

use std::cell::RefCell;
use std::collections::HashMap;

use workdir_core::glob::Matcher;

const SPECIAL: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];
/// Commands supply globs too, so a long-lived process must not keep them all.
const MAX_COMPILED: usize = 256;

thread_local! {
    static COMPILED: RefCell<HashMap<String, Option<Matcher>>> = RefCell::default();
}

/// Whether `text` matches one of the globs in `list`, and none of those after a `!`.
pub(crate) fn any(list: &str, text: &str) -> bool {
    let mut globs = list.split_ascii_whitespace();
    let excluded = |glob: &str| glob.strip_prefix('!').is_some_and(|glob| matches(glob, text));
    globs.clone().any(|glob| !glob.starts_with('!') && matches(glob, text)) && !globs.any(excluded)
}

pub(crate) fn is_literal(glob: &str) -> bool {
    !glob.contains(['*', '?', '[', '{'])
}

pub(crate) fn matches(glob: &str, text: &str) -> bool {
    if is_literal(glob) {
        return glob == text;
    }
    // The plain text at either end rules most words out. `**/` can match without its slash.
    let start = glob.split(SPECIAL).next().unwrap_or_default();
    let end = glob.rsplit(SPECIAL).next().unwrap_or_default().trim_start_matches('/');
    if !text.starts_with(start) || !text.ends_with(end) {
        return false;
    }
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() >= MAX_COMPILED {
            compiled.clear();
        }
        let matcher = compiled.entry(glob.to_owned()).or_insert_with(|| Matcher::new(glob, false));
        matcher.as_ref().is_some_and(|matcher| matcher.is_match(text))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_glob_that_could_match_is_compiled() {
        assert!(matches("npm", "npm"));
        assert!(!matches("pip3.*", "ls"));
        assert!(!matches("*.sln", "README.md"));
        assert_eq!(COMPILED.with_borrow(HashMap::len), 0);
        assert!(matches("pip3.*", "pip3.12"));
        assert_eq!(COMPILED.with_borrow(HashMap::len), 1);
    }

    #[test]
    fn a_list_can_exclude_and_use_every_glob_form() {
        assert!(any("*.{yml,yaml} !x.*", "a.yml"));
        assert!(!any("*.{yml,yaml} !x.*", "x.yml"));
    }
}
