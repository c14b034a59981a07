//! The one place that makes a command to suggest. It is safe to paste, and passes every gate.

use std::path::{Path, PathBuf};

use workdir_command::{Invocation, Role};
use workdir_core::{Checkout, Finding, Review, UsedCheckout, display, paths};

use super::case::Case;
use super::created::OUTPUT_FLAGS;
use super::table::Flag;

/// A message with a longer command is no longer one or two sentences.
const MAX_LINE: usize = 400;

/// A manifest under one of these is seldom the project that the caller means.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "fixture", "fixtures", "testdata", "test", "tests", "example", "examples", "sample", "samples",
    "demo", "demos", "template", "templates", "doc", "docs",
];
/// Scripts and tasks join these to other words, as in `predeploy` and `publishToMavenLocal`.
const PUBLISHING_STEMS: &[&str] = &["publish", "deploy"];
const PUBLISHING_WORDS: &[&str] = &["release", "push", "upload", "ship", "vercel", "netlify"];

/// The caller's own command, started in another folder.
pub(crate) struct Suggestion {
    folder: PathBuf,
    line: String,
}

/// Whether the run only tries out a suggestion, and so makes none of its own.
struct IsTrial(bool);

impl Suggestion {
    /// `None` unless the command is safe to run in `folder`.
    pub(crate) fn new(folder: &Path, case: &Case<'_>, review: &Review<'_>) -> Option<Self> {
        if review.context().memo(|| IsTrial(false)).0
            || !has_worked_in(folder, review)
            || is_side_folder(folder, case, review)
            || workdir_shell::invocations(review.context()).iter().any(is_never_suggested)
        {
            return None;
        }
        let line = moved_line(folder, case, review)?;
        passes_gates(&line, review).then(|| Self { folder: folder.to_owned(), line })
    }

    /// Ends the finding's fix with the command.
    pub(crate) fn add_to(self, finding: Finding) -> Finding {
        finding.with_command(Some(self.line)).with_run_from(&self.folder)
    }
}

/// Whether going to `folder` enters fixtures, examples or docs.
pub(crate) fn is_side_folder(folder: &Path, case: &Case<'_>, review: &Review<'_>) -> bool {
    let checkout = review.context().touched_by(folder);
    let top = checkout.as_ref().map_or(folder, Checkout::root);
    let entered =
        folder.ancestors().take_while(|above| *above != top && !case.start.starts_with(above));
    entered
        .map(|above| paths::last_part(above).to_string_lossy().to_lowercase())
        .any(|name| name.ends_with("fixtures") || SIDE_FOLDERS.contains(&name.trim_matches('_')))
}

/// Whether the session stands in the folder's checkout, has pinned it, or has used it. Agents read
/// widely, so only their writes count.
fn has_worked_in(folder: &Path, review: &Review<'_>) -> bool {
    let context = review.context();
    let checkout = context.touched_by(folder);
    let top = checkout.as_ref().map_or(folder, Checkout::root);
    let is_work = |used: &UsedCheckout| used.wrote() || !context.is_agent();
    context.checkout().is_some_and(|here| here.root() == top)
        || review.pins().iter().any(|pin| pin.claim().path().starts_with(top))
        || context.working_set().iter().any(|used| used.path() == top && is_work(used))
}

/// Publishing and deploying cannot be undone, and `init` leaves litter in a wrong folder.
fn is_never_suggested(invocation: &Invocation) -> bool {
    let words = invocation.arguments().iter().filter_map(|word| word.as_str());
    words.map(str::to_lowercase).any(|word| {
        let mut parts = word.split(|c: char| !c.is_alphanumeric());
        word == "init"
            || PUBLISHING_STEMS.iter().any(|stem| word.contains(stem))
            || (!word.starts_with('-') && parts.any(|part| PUBLISHING_WORDS.contains(&part)))
    })
}

/// Whether `line` would get no finding as the session's next call.
fn passes_gates(line: &str, review: &Review<'_>) -> bool {
    let request = review.context().request().clone().command(line);
    let context = review.engine().context(&request);
    context.memo(|| IsTrial(true));
    review.engine().review(&context).findings().is_empty()
}

/// The caller's whole text behind `cd FOLDER &&`, if nothing in it changes its meaning there.
fn moved_line(folder: &Path, case: &Case<'_>, review: &Review<'_>) -> Option<String> {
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
