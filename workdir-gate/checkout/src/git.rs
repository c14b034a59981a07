//! Git commands that would change the wrong checkout.

use std::fs;
use std::path::{Path, PathBuf};

use workdir_command::{Change, VcsCall};
use workdir_core::{Checkout, Finding, Review, Severity, Verdict, display, paths};

use crate::calls::{Calls, is_in_new_checkout};

pub(crate) fn verdicts(review: &Review<'_>, calls: &Calls<'_>) -> impl Iterator<Item = Verdict> {
    let changing = calls.iter().filter_map(|(_, effects)| effects.vcs.as_ref());
    let changing = changing.filter(|vcs| !matches!(vcs.change, Change::Nothing | Change::Unknown));
    // Without a pin only a commit can earn a finding, and the rest need no look-up.
    let changing = changing.filter(|vcs| is_commit(vcs) || review.pin().is_some());
    changing.flat_map(move |vcs| {
        let folders = vcs
            .repositories
            .iter()
            .filter(|folder| !is_in_new_checkout(folder, calls) && folder.exists());
        let checkouts = folders.filter_map(|folder| review.context().touched_by(&own_tree(folder)));
        checkouts.filter_map(move |checkout| verdict(vcs, &checkout, review, calls))
    })
}

fn is_commit(vcs: &VcsCall) -> bool {
    vcs.records_work && vcs.change == Change::Changing
}

/// A linked worktree's git folder lies in the main checkout, but stands for the worktree.
fn own_tree(folder: &Path) -> PathBuf {
    let link = folder.join("gitdir");
    if !folder.parent().is_some_and(|parent| parent.ends_with("worktrees")) || !link.is_file() {
        return folder.to_owned();
    }
    let dot_git = paths::from_bytes(fs::read(link).unwrap_or_default().trim_ascii());
    let dot_git = paths::normalize(&folder.join(dot_git));
    dot_git.parent().unwrap_or(folder).to_owned()
}

fn verdict(
    vcs: &VcsCall,
    checkout: &Checkout,
    review: &Review<'_>,
    calls: &Calls<'_>,
) -> Option<Verdict> {
    if let Some(pin) = review.pin_excluding(checkout) {
        let action = format!("{} would change", display::printable(&vcs.name));
        return Some(Verdict::refuse(workdir_gate::pin::finding(
            &action,
            checkout,
            &pin,
            review.context(),
        )));
    }
    let writes_here = calls
        .iter()
        .flat_map(|(_, effects)| &effects.written)
        .any(|path| path.starts_with(checkout.root()));
    if !is_commit(vcs) || writes_here {
        return None;
    }
    Some(Verdict::exempt().with_finding(commit_elsewhere(checkout, review)?))
}

/// The session has written to another checkout of this project, and not to this one.
fn commit_elsewhere(checkout: &Checkout, review: &Review<'_>) -> Option<Finding> {
    let context = review.context();
    let written: Vec<_> = context.working_set().into_iter().filter(|used| used.wrote()).collect();
    if written.iter().any(|used| used.path() == checkout.root()) {
        return None;
    }
    let mut others = written.iter().filter_map(|used| context.working_in(used.path()));
    let other =
        others.find(|other| other.main() == checkout.main() && other.root() != checkout.root())?;
    let [here, there] = [checkout, &other].map(|checkout| display::show(checkout.root(), None));
    let problem = format!("this commits in {here}, but the session's edits are in {there}");
    let finding = Finding::new(Finding::COMMIT_ELSEWHERE, Severity::Note, problem);
    Some(
        finding
            .with_fix("Commit there if those are the changes that you mean")
            .about(checkout.root(), ""),
    )
}
