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

/// Globs that a word must match one of, and globs that rule it out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Globs {
    pub(crate) include: &'static [&'static str],
    exclude: &'static [&'static str],
}

impl Globs {
    pub(crate) const fn of(include: &'static [&'static str]) -> Self {
        Self { include, exclude: &[] }
    }

    pub(crate) const fn except(self, exclude: &'static [&'static str]) -> Self {
        Self { exclude, ..self }
    }

    pub(crate) fn is_match(self, text: &str) -> bool {
        let is_hit = |glob: &&str| matches(glob, text);
        self.include.iter().any(is_hit) && !self.exclude.iter().any(is_hit)
    }
}

/// Whether `text` matches one of a manager's manifests.
pub(crate) fn any(manifests: &str, text: &str) -> bool {
    manifests.split_ascii_whitespace().any(|glob| matches(glob, text))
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
    // With one star between them, those ends are the whole glob.
    if glob.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) == Some("*") {
        return text.len() >= start.len() + end.len();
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
        assert!(matches("pip3.*", "pip3.12") && matches("*", "a/b") && !matches("a*a", "a"));
        assert_eq!(COMPILED.with_borrow(HashMap::len), 0);
        assert!(matches("*.*proj", "app.csproj"));
        assert_eq!(COMPILED.with_borrow(HashMap::len), 1);
    }

    #[test]
    fn a_list_can_exclude_and_use_every_glob_form() {
        let globs = Globs::of(&["*.{yml,yaml}"]).except(&["x.*"]);
        assert!(globs.is_match("a.yml"));
        assert!(!globs.is_match("x.yml"));
    }
}
