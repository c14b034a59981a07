//! Writes that would land outside the pin, or outside the worktree that the session stands in.

use std::path::{Path, PathBuf};

use workdir_core::{Checkout, Finding, Review, Severity, Verdict, display, paths};

use crate::calls::{Calls, is_in_new_checkout};
use crate::gate::CheckoutGate;

/// Bounds the file-system work for one call.
const MAX_WRITES: usize = 256;
/// Bounds the searches for checkouts in folders that one call removes.
const MAX_SEARCHES: usize = 16;

pub(crate) fn verdicts(
    gate: &CheckoutGate,
    review: &Review<'_>,
    calls: &Calls<'_>,
) -> impl Iterator<Item = Verdict> {
    let mut writes: Vec<_> = review.tool_writes().into_iter().map(|path| (path, true)).collect();
    for (_, effects) in calls {
        for path in &effects.written {
            // Removing or replacing a link changes the folder that holds it, and not its target.
            let is_link = effects.not_followed.contains(path) && path.is_symlink();
            let changed = if is_link { path.parent().unwrap_or(path) } else { path };
            writes.push((changed.to_owned(), false));
        }
    }
    writes.extend(removed_checkouts(review, calls).into_iter().map(|root| (root, false)));
    let writes = writes.into_iter().filter(|(path, _)| !is_in_new_checkout(path, calls));
    writes.filter_map(|(path, is_tool)| {
        let finding = gate.finding(&path, review)?;
        Some(match finding.severity() {
            Severity::Deny if is_tool => Verdict::refuse(finding),
            _ => Verdict::exempt().with_finding(finding),
        })
    })
}

/// The checkouts inside the folders that the command deletes or moves, if a fence may cover them.
fn removed_checkouts(review: &Review<'_>, calls: &Calls<'_>) -> Vec<PathBuf> {
    let context = review.context();
    let removed = calls.iter().flat_map(|(_, effects)| &effects.removed).take(MAX_WRITES);
    // `rm -r old/*` takes all that `rm -r old` would. Removing a link leaves what it leads to.
    let folders: Vec<_> = removed
        .filter_map(|path| if path.ends_with("*") { path.parent() } else { Some(path.as_path()) })
        .filter(|path| path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()))
        .take(MAX_SEARCHES)
        .collect();
    let has_fence =
        || review.pin().is_some() || context.checkout().is_some_and(Checkout::is_worktree);
    if folders.is_empty() || !has_fence() {
        return Vec::new();
    }
    let inside = |folder| context.locator().inside(&paths::real(folder), context.request());
    folders.into_iter().flat_map(inside).take(MAX_WRITES).collect()
}

impl CheckoutGate {
    fn finding(&self, path: &Path, review: &Review<'_>) -> Option<Finding> {
        let context = review.context();
        let (target, cwd) = (context.touched_by(path)?, context.cwd());
        if !target.is_healthy() && review.pin().is_none() {
            return None;
        }
        // The usual write is below the session's folder, which then needs no look-up of its own.
        let is_below_cwd =
            cwd.starts_with(target.root()) && (path.starts_with(cwd) || cwd == target.root());
        let worktree = if is_below_cwd { None } else { context.checkout() };
        let worktree = worktree.filter(|here| {
            here.is_worktree() && here.main() == target.main() && here.root() != target.root()
        });
        let pin = review.pin_excluding(&target);
        let own = pin.as_ref().map(|pin| pin.claim().path()).or(worktree.map(Checkout::root))?;

        // A link in the session's own checkout, such as a shared `.env`, was put there on purpose.
        let real = paths::real(path);
        if real != path && path.starts_with(own) {
            return None;
        }
        let inside = real.strip_prefix(target.root()).ok()?;
        let own_checkout = context.working_in(own).filter(|own| own.main() == target.main());
        if own_checkout.is_some() && self.is_bookkeeping(inside) {
            return None;
        }

        let finding = match pin {
            Some(pin) => workdir_gate::pin::finding("this would write in", &target, &pin, context),
            // The user has chosen that worktree, wherever the session stands.
            None if target.is_worktree()
                && review.pin().is_some_and(|pin| pin.claim().path() == target.root()) =>
            {
                return None;
            }
            None => other_checkout(&real, &target, own),
        };
        let finding = finding.with_file(&real).with_fenced(target.root());
        match own_checkout {
            Some(own) if !inside.as_os_str().is_empty() => {
                Some(finding.with_fix(write_instead(&own.root().join(inside))))
            }
            _ => Some(finding),
        }
    }

    fn is_bookkeeping(&self, inside: &Path) -> bool {
        inside.starts_with(".git")
            || self.agent_folders.iter().any(|folder| inside.starts_with(folder))
    }
}

fn other_checkout(path: &Path, target: &Checkout, own: &Path) -> Finding {
    let kind = if target.is_worktree() { "another worktree" } else { "the main checkout" };
    let problem = format!(
        "{} is in {kind}, but this session works in the worktree {}",
        display::show(path, None),
        display::show(own, None),
    );
    Finding::new(Finding::OTHER_CHECKOUT, Severity::Stop, problem).about(target.root(), "")
}

/// The path is given in full, because a model copies it into its next call.
fn write_instead(twin: &Path) -> String {
    format!("The same file there is {}", display::show(twin, None))
}
