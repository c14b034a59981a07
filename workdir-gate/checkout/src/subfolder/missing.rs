//! Relative paths that do not exist here, but do from a folder above or in another of the
//! session's checkouts. Such a call often fails without saying so, as it does behind `| tail`.

use std::path::{Path, PathBuf};

use workdir_command::{Effects, Invocation, Role, Word};
use workdir_core::{Finding, Review, display, paths};

use super::elsewhere::{self, Reach, exists};
use super::{MAX_PATHS, path_note};

/// These run their scripts from the project's top, wherever they are started.
const RUN_FROM_TOP: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "just", "task", "mise", "turbo", "nx", "bazel", "rake",
    "composer", "gh", "glab",
];

/// A path that a file tool reads.
pub(super) fn of_tool(review: &Review<'_>) -> Option<Finding> {
    let cwd = review.context().cwd();
    // Claude makes a tool's path absolute before the hook sees it.
    let mut missing = review.reads().into_iter().take(MAX_PATHS).filter(|path| !exists(path));
    missing.find_map(|path| {
        finding(cwd, paths::real(&path).strip_prefix(cwd).ok()?, Reach::Anywhere, review)
            .map(|finding| finding.about(&path, "tool"))
    })
}

/// A path among a call's words. `created` holds what the calls before it made, and `words_left`
/// how many more words of the command may be looked up.
pub(super) fn of_call(
    call: &Invocation,
    effects: &Effects,
    created: &[&PathBuf],
    words_left: &mut usize,
    review: &Review<'_>,
) -> Option<Finding> {
    let folder = effects.folder.as_deref()?;
    for word in path_words(call, effects).take(*words_left) {
        *words_left -= 1;
        // `...` is go's wildcard.
        let relative = paths::before_wildcard(Path::new(word.trim_end_matches("/...")));
        if !relative.is_relative() {
            continue;
        }
        let path = paths::normalize(&folder.join(&relative));
        let is_made = created.iter().any(|made| made.starts_with(&path) || path.starts_with(made));
        if is_made || exists(&path) || !folder.is_dir() {
            continue;
        }
        let is_read = !effects.written.contains(&path) && effects.vcs.is_none();
        let may_leave = is_read || review.context().at_parent();
        let reach = if may_leave { Reach::Anywhere } else { Reach::OwnCheckout };
        if let Some(finding) = finding(&paths::real(folder), &relative, reach, review) {
            return Some(finding);
        }
    }
    None
}

/// The words of a call that should name something that exists.
fn path_words<'a>(call: &'a Invocation, effects: &'a Effects) -> impl Iterator<Item = &'a str> {
    let program = call.program().unwrap_or_default();
    let (certain, possible): (&[Word], &[Word]) = match effects.role {
        _ if matches!(program, "cd" | "pushd") => (call.arguments(), &[]),
        Role::Files | Role::Search => (&effects.named, &[]),
        Role::Project | Role::Unknown if runs_in_place(call) => {
            (effects.vcs.as_ref().map_or(&[], |vcs| &vcs.pathspecs), &effects.named)
        }
        _ => (&[], &[]),
    };
    // Any other word could be a branch or a subcommand, unless it is shaped like a path.
    let possible = call.words().iter().take(1).chain(possible).filter_map(Word::as_str);
    let words = certain
        .iter()
        .filter_map(Word::as_str)
        .chain(possible.filter(|word| word.contains(['/', '.'])));
    words.filter(|word| !word.starts_with('-') && !word.contains('\n'))
}

/// Whether the call's paths start at its own folder, and not at the top of its project.
fn runs_in_place(call: &Invocation) -> bool {
    let mut arguments = call.arguments().iter().map(|word| word.as_str().unwrap_or_default());
    let is_file = |word: &str| !word.starts_with('-') && word.contains(['/', '.']);
    match (call.program().unwrap_or_default(), arguments.next()) {
        ("pnpm", Some("exec")) => arguments.next().is_some_and(|word| !word.starts_with('-')),
        ("bun", Some("test" | "x")) => true,
        ("bun", Some("run")) => arguments.next().is_some_and(is_file),
        ("bun", Some(word)) => is_file(word),
        (program, _) => !RUN_FROM_TOP.contains(&program),
    }
}

fn finding(folder: &Path, relative: &Path, reach: Reach, review: &Review<'_>) -> Option<Finding> {
    let found = elsewhere::find(folder, relative, reach, review)?;
    let missing = paths::normalize(&folder.join(relative));
    let problem = format!(
        "{} does not exist, but {} does",
        display::show(&missing, None),
        display::show(&found, None)
    );
    Some(path_note(problem, folder, &missing))
}
