//! Relative paths that do not exist here, but do from a folder above or in another of the
//! session's checkouts. Such a call often fails without saying so, as it does behind `| tail`.

use std::path::{Path, PathBuf};

use workdir_command::{Effects, Invocation, Role, Word};
use workdir_core::{Finding, Review, Severity, display, paths};

use crate::calls::Calls;

/// Bounds the `stat` calls for one command.
const MAX_WORDS: usize = 32;
/// These run their scripts from the project's top, wherever they are started.
const RUN_FROM_TOP: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "just", "task", "mise", "turbo", "nx", "bazel", "rake",
    "composer", "gh", "glab",
];

/// Who names the path, and so where else it is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Tool,
    Command,
    /// A command that would change what it finds, and so must not be sent to another checkout.
    OwnCheckout,
}

pub(crate) fn finding(review: &Review<'_>, calls: &Calls<'_>) -> Option<Finding> {
    let context = review.context();
    // Claude makes a tool's path absolute before the hook sees it.
    let of_tool =
        review.reads().into_iter().take(MAX_WORDS).filter(|path| !exists(path)).find_map(|path| {
            elsewhere(
                context.cwd(),
                paths::real(&path).strip_prefix(context.cwd()).ok()?,
                Reach::Tool,
                review,
            )
        });
    of_tool.or_else(|| of_command(calls, review))
}

fn of_command(calls: &Calls<'_>, review: &Review<'_>) -> Option<Finding> {
    let mut created: Vec<&PathBuf> = Vec::new();
    let mut words_left = MAX_WORDS;
    for (call, effects) in calls {
        for word in path_words(call, effects).take(words_left) {
            words_left -= 1;
            // `...` is go's wildcard.
            let relative = paths::before_wildcard(Path::new(word.trim_end_matches("/...")));
            let Some(folder) = effects.folder.as_deref() else { continue };
            if !relative.is_relative() {
                continue;
            }
            let path = paths::normalize(&folder.join(&relative));
            let is_made =
                created.iter().any(|made| made.starts_with(&path) || path.starts_with(made));
            if !is_made && !exists(&path) && folder.is_dir() {
                let is_read = !effects.written.contains(&path) && effects.vcs.is_none();
                let reach = if is_read || review.context().at_parent() {
                    Reach::Command
                } else {
                    Reach::OwnCheckout
                };
                let finding = elsewhere(&paths::real(folder), &relative, reach, review);
                if finding.is_some() {
                    return finding;
                }
            }
        }
        if effects.creates_unknown {
            break;
        }
        created.extend(&effects.created);
    }
    None
}

/// The words of a call that should name something that exists.
fn path_words<'a>(call: &'a Invocation, effects: &'a Effects) -> impl Iterator<Item = &'a str> {
    let program = call.program().unwrap_or_default();
    let (certain, possible): (&[Word], &[Word]) = match effects.role {
        _ if matches!(program, "cd" | "pushd") => (call.arguments(), &[]),
        Role::Files | Role::Search => (&effects.named, &[]),
        Role::Project | Role::Unknown if !RUN_FROM_TOP.contains(&program) => {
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

fn elsewhere(folder: &Path, relative: &Path, reach: Reach, review: &Review<'_>) -> Option<Finding> {
    let context = review.context();
    let here = context.moved_to(folder);
    let root = here.checkout().map(|checkout| checkout.root());
    let above = folder
        .ancestors()
        .skip(1)
        .take_while(|above| root.is_some_and(|root| above.starts_with(root)));
    let inside = root.and_then(|root| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
    let mut others = Vec::new();
    if reach != Reach::OwnCheckout {
        others.extend(review.pin().map(|pin| pin.claim().path().to_owned()));
        others.extend(context.working_set().iter().map(|used| used.path().to_owned()));
    }
    let others = others.into_iter().flat_map(|other| [other.join(inside), other]);
    let found = above.map(Path::to_owned).chain(others).find_map(|base| {
        let path = paths::normalize(&base.join(relative));
        (paths::is_under(&path, &base) && exists(&path)).then_some(path)
    })?;
    let missing = paths::normalize(&folder.join(relative));
    let problem = format!(
        "{} does not exist, but {} does",
        display::show(&missing, None),
        display::show(&found, None)
    );
    let finding = Finding::new(Finding::WRONG_SUBFOLDER, Severity::Note, problem);
    Some(
        finding
            .with_fix(format!("Relative paths start at {}", display::show(folder, None)))
            .about(&missing, if reach == Reach::Tool { "tool" } else { "command" }),
    )
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
