//! What a pattern or a listing reaches below the folder that it starts from.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use workdir_command::{Effects, Invocation, Word};
use workdir_core::glob::Matcher;
use workdir_core::{Context, paths};
use workdir_shell::wildcards;

use crate::calls::Calls;

/// A pattern with more matches is judged by its first match in each subfolder.
const MAX_MATCHES: usize = 64;
const MAX_ENTRIES: usize = 4096;
/// The starts of the options that may keep a search out of a folder.
#[rustfmt::skip]
const NARROWING: &[&str] = &[
    "-maxdepth", "--max-depth", "-d", "-path", "-ipath", "-wholename", "-regex", "-iregex",
    "-prune", "-not", "!", "--exclude", "-g", "--glob",
];

/// The call's effects with its written patterns replaced by their matches, if any has one.
pub(crate) fn with_patterns_expanded(
    call: &Invocation,
    effects: &Effects,
    context: &Context<'_>,
) -> Option<Effects> {
    let (mut words, mut is_expanded) = (Vec::new(), false);
    for word in &call.words {
        let matches = matches_of(word, effects, context);
        if matches.is_empty() {
            words.push(word.clone());
        }
        is_expanded |= !matches.is_empty();
        words.extend(matches.into_iter().map(Word::known));
    }
    if !is_expanded {
        return None;
    }
    let mut call = call.clone();
    call.words = words;
    Some(call.effects())
}

fn matches_of(word: &Word, effects: &Effects, context: &Context<'_>) -> Vec<PathBuf> {
    let Some(pattern) = effects.path(word) else { return Vec::new() };
    let folder = paths::before_wildcard(&pattern);
    // Braces that the reader has left are quoted.
    let has_braces = word.as_str().is_some_and(|text| text.contains('{'));
    if folder == pattern || has_braces || !effects.written.contains(&folder) {
        return Vec::new();
    }
    let mut matches = wildcards::expand(&pattern, context);
    if word.as_str().is_some_and(|text| text.ends_with('/')) {
        matches.retain(|path| path.is_dir());
    }
    if matches.len() > MAX_MATCHES {
        let depth = folder.iter().count();
        matches.dedup_by(|one, other| one.iter().nth(depth) == other.iter().nth(depth));
        // Plain files of one folder are all judged alike, so a few stand for the rest.
        let mut files = 0;
        matches.retain(|path| {
            let is_plain = path.parent() == Some(&folder)
                && path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
            files += usize::from(is_plain);
            !is_plain || files <= MAX_MATCHES
        });
    }
    matches
}

/// The checkouts that `call` writes in because it writes what a search of `folder` finds. A search
/// inside a checkout is taken to mean that checkout, and not the worktrees nested in it.
pub(crate) fn listed_checkouts(
    folder: &Path,
    call: &Invocation,
    calls: &Calls<'_>,
    context: &Context<'_>,
) -> Vec<PathBuf> {
    let Some(search) = whole_search(folder, call, calls) else { return Vec::new() };
    let folder = paths::real(folder);
    if context.touched_by(&folder).is_some() {
        return Vec::new();
    }
    let mut names = Vec::new();
    for pair in search.arguments().windows(2) {
        if pair[0].as_str() == Some("-name") {
            names.extend(pair[1].as_str().and_then(|name| Matcher::new(name, true)));
        }
    }
    let mut roots = context.locator().inside(&folder, context.request());
    roots.retain(|root| names.is_empty() || holds_name(root, &names));
    roots
}

/// The search of all of `folder` whose results `call` writes.
fn whole_search<'a>(folder: &Path, call: &Invocation, calls: &Calls<'a>) -> Option<&'a Invocation> {
    let at = calls.iter().position(|(other, _)| std::ptr::eq(*other, call))?;
    let is_search = |call: &Invocation| matches!(call.program(), Some("find" | "grep" | "rg"));
    // A later `grep` that filters the names hides the search.
    let (search, effects) = calls[..=at].iter().rfind(|(call, _)| is_search(call))?;
    if search.piped || !effects.listed.iter().any(|listed| listed == folder) {
        return None;
    }
    let is_same = std::ptr::eq(*search, call);
    let is_listed = |word: &Word| word.listed_in().iter().any(|listed| listed == folder);
    if !is_same && !is_listed(&call.input) && !call.words.iter().any(is_listed) {
        return None;
    }
    // In `find . -exec cp {} . ';'` the folder is written as the target.
    let is_folder = |word: &&Word| effects.path(word).is_some_and(|path| path == folder);
    if call.arguments().iter().filter(is_folder).count() > usize::from(is_same) {
        return None;
    }
    let mut words = without_inner_exclusions(search, folder).into_iter();
    let narrows = |word: &str| word != "-delete" && NARROWING.iter().any(|s| word.starts_with(s));
    // `grep -l x *.md` lists the folder too, but only its top.
    let is_pattern = |word: &Word| {
        effects
            .path(word)
            .is_some_and(|path| path != folder && paths::before_wildcard(&path) == folder)
    };
    let starts_at_top = search.arguments().iter().any(|word| is_folder(&word))
        || !search.arguments().iter().any(is_pattern);
    (starts_at_top && !words.any(narrows)).then_some(*search)
}

/// A search's words, less each `-not -path '*/NAME/*'` that spares nothing at the top of `folder`.
fn without_inner_exclusions<'a>(search: &'a Invocation, folder: &Path) -> Vec<&'a str> {
    let mut words = Vec::new();
    for word in search.arguments().iter().filter_map(Word::as_str) {
        let name = word.strip_prefix("*/").and_then(|rest| rest.strip_suffix("/*"));
        if matches!(words[..], [.., "-not" | "!", "-path"])
            && name
                .is_some_and(|name| !name.contains(['*', '?', '[']) && !folder.join(name).exists())
        {
            words.truncate(words.len() - 2);
        } else {
            words.push(word);
        }
    }
    words
}

/// Whether one of the first entries below `root` has one of these names.
fn holds_name(root: &Path, names: &[Matcher]) -> bool {
    let (mut folders, mut left) = (VecDeque::from([root.to_owned()]), MAX_ENTRIES);
    while let Some(folder) = folders.pop_front()
        && left > 0
    {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(left) {
            left -= 1;
            let name = entry.file_name();
            if names.iter().any(|matcher| matcher.is_match(&name)) {
                return true;
            }
            if name != ".git" && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(entry.path());
            }
        }
    }
    false
}
