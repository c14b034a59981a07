//! A write that runs after a `cd` that must fail, as in `cd gone; rm -rf src`.

use std::path::Path;

use workdir_command::{Effects, Invocation, Word};
use workdir_core::{Finding, Review, Severity, display, paths};

use super::elsewhere::{self, Reach};
use crate::calls::Calls;

pub(super) fn finding(calls: &Calls<'_>, review: &Review<'_>) -> Option<Finding> {
    for (call, effects) in calls {
        if exits_on_failure(call) {
            return None;
        }
        let (Some(folder), Some(missed)) = (call.folder(), call.missed_folder.as_deref()) else {
            continue;
        };
        let relative = missed.strip_prefix(folder).ok();
        // After `cd ui` from inside `ui`, the write lands where it was meant to.
        let is_there = relative.is_some_and(|relative| folder.ends_with(relative));
        let makes_it = effects.created.iter().any(|made| made.starts_with(missed));
        if call.is_fallback() || is_there || makes_it {
            continue;
        }
        let Some(written) = relative_write(call, effects, missed, review) else { continue };
        let problem = format!(
            "{} does not exist, so the `cd` would fail and the command would go on to change {}",
            display::show(missed, None),
            display::show(written, None)
        );
        let found = relative.and_then(|relative| {
            elsewhere::find(&paths::real(folder), relative, Reach::OwnCheckout, review)
        });
        let fix = match found {
            Some(found) => format!("There is a {}", display::show(&found, None)),
            None => "Name a folder that exists, and put `&&` after the `cd`".to_owned(),
        };
        let finding = Finding::new(Finding::WRONG_SUBFOLDER, Severity::Stop, problem);
        return Some(finding.with_fix(fix).about(missed, &written.to_string_lossy()));
    }
    None
}

/// Whether it is `set -e`, after which a failed `cd` ends the shell.
fn exits_on_failure(call: &Invocation) -> bool {
    let is_errexit =
        |word: &str| word == "errexit" || (word.starts_with('-') && word.contains('e'));
    call.program() == Some("set")
        && call.arguments().iter().filter_map(Word::as_str).any(is_errexit)
}

/// A path that the call writes, and would not have written had it run in `missed`.
fn relative_write<'a>(
    call: &Invocation,
    effects: &'a Effects,
    missed: &Path,
    review: &Review<'_>,
) -> Option<&'a Path> {
    let mut meant = call.clone();
    meant.folder = Some(missed.into());
    meant.writes.retain(|path| !is_relative_redirection(path, call, review));
    let meant = meant.effects().written;
    effects.written.iter().find(|path| !meant.contains(path)).map(AsRef::as_ref)
}

/// A redirection's path is already absolute, so only the text shows how it was written.
fn is_relative_redirection(path: &Path, call: &Invocation, review: &Review<'_>) -> bool {
    let Some(relative) = call.folder().and_then(|folder| path.strip_prefix(folder).ok()) else {
        return false;
    };
    let text = review.command_line().unwrap_or_default().replace("./", "");
    text.split('>').skip(1).any(|target| {
        target.trim_start_matches([' ', '"', '\'']).starts_with(&*relative.to_string_lossy())
    })
}
