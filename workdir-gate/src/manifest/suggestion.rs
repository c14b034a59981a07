//! A command to suggest, which must be safe to paste.

use std::path::Path;

use workdir_command::{Invocation, Role};
use workdir_core::{Review, display, paths};

use super::case::Case;
use super::created::OUTPUT_FLAGS;
use super::table::Flag;

/// A message with a longer command is no longer one or two sentences.
const MAX_LINE: usize = 400;

/// The caller's whole text behind `cd FOLDER &&`, if nothing in it changes its meaning there.
pub(crate) fn in_folder(folder: &Path, case: &Case<'_>, review: &Review<'_>) -> Option<String> {
    let (line, request) = (review.command_line()?, review.context().request());
    let line = line.trim();
    let suggestion = format!("cd {} && {line}", display::show_quoted(folder, request.home()));
    // What must be escaped to be shown would not be pasted back as itself.
    let is_shown_as_is = |text: &str| display::printable(text) == text;
    let is_safe = line.len() <= MAX_LINE
        && is_shown_as_is(line)
        && is_shown_as_is(folder.to_str()?)
        && is_one_chain(line)
        && workdir_shell::invocations(review.context()).iter().all(|other| can_move(other, case))
        && !has_relative_word(line, case, review);
    is_safe.then_some(suggestion)
}

/// Whether a `cd … &&` in front would govern all of the line, and change none of its expansions.
fn is_one_chain(line: &str) -> bool {
    let background = line.replace("&&", "").replace(">&", "").replace("&>", "").contains('&');
    !background
        && ![";", "||", "`", "$(", "<(", ">(", "PWD", "~+", "~-"]
            .iter()
            .any(|part| line.contains(part))
}

/// Only more calls of the same manager, and the filters that they feed, belong in the other folder.
fn can_move(other: &Invocation, case: &Case<'_>) -> bool {
    let effects = other.effects();
    let is_filter = other.is_piped() && matches!(effects.role, Role::Files | Role::Text);
    let is_part = other.program() == case.call.invocation.program()
        || is_filter
        || effects.role == Role::Text;
    let is_near = |path: &Path| path.starts_with(case.start) || !path.starts_with("/");
    // A package's folder moves with the call.
    let changes_package = effects.activity == workdir_command::Activity::ChangesPackage;
    let written = if changes_package { other.writes() } else { &effects.written };
    is_part
        && !other.is_moved()
        && !matches!(other.program(), Some("cd" | "pushd" | "popd" | "pwd"))
        && other.words().iter().all(|word| word.as_os_str().is_some())
        && !written.iter().chain(other.reads()).any(|path| is_near(path))
        && !OUTPUT_FLAGS.iter().any(|flag| case.call.arguments.has_flag(&[Flag::Set(flag)]))
}

/// Whether a word of the line, or of a variable or a wrapper in it, may be a relative path.
fn has_relative_word(line: &str, case: &Case<'_>, review: &Review<'_>) -> bool {
    // The file that the call could not find is the reason for moving.
    let wanted = case.lookup.file.as_deref().and_then(|file| file.strip_prefix(case.start).ok());
    let pieces = line.split(|c: char| c.is_whitespace() || "'\"=<>|&(),".contains(c));
    let invocations = workdir_shell::invocations(review.context());
    let words = invocations.iter().flat_map(Invocation::arguments).filter_map(|word| word.as_str());
    let words = words.filter(|word| !word.starts_with('-'));
    pieces.chain(words).filter(|word| !word.is_empty() && Some(Path::new(word)) != wanted).any(
        |word| {
            let is_url =
                word.contains("://") && !word.starts_with("sqlite") && !word.starts_with("file");
            if is_url || word.starts_with(['/', '~', '@']) {
                return false;
            }
            let has_extension =
                word.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
            word.contains(['/', '\\'])
                || word.starts_with('.')
                || has_extension
                || paths::before_wildcard(Path::new(word)).as_os_str().is_empty()
                || case.start.join(word).symlink_metadata().is_ok()
        },
    )
}
