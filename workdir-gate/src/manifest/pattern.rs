//! Glob matching. Compiling a glob costs more than the rest of a gated call, so patterns whose
//! only wildcard is `*`, as all the built-in ones are, are matched directly.

use workdir_core::glob::Matcher;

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
    if glob.contains(['?', '[', '{']) {
        return Matcher::new(glob, false).is_some_and(|glob| glob.is_match(text));
    }
    let Some((start, after_star)) = glob.split_once('*') else { return glob == text };
    let (middle, end) = after_star.rsplit_once('*').unwrap_or(("", after_star));
    let inner = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inner
        .and_then(|inner| {
            middle.split('*').try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_direct_match_agrees_with_a_compiled_one() {
        for glob in ["a", "*", "a*", "*a", "a*a", "*.*a", "*/*", "a*.*/*"] {
            let compiled = Matcher::new(glob, false).unwrap();
            for text in ["", "a", "aa", ".a", "a.a", "a.b/c", "a/.", "b.ba", "a/a"] {
                assert_eq!(matches(glob, text), compiled.is_match(text), "{glob} on {text}");
            }
        }
    }

    #[test]
    fn a_list_can_exclude_and_use_every_glob_form() {
        assert!(any("*.{yml,yaml} !x.*", "a.yml"));
        assert!(!any("*.{yml,yaml} !x.*", "x.yml"));
    }
}
