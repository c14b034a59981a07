//! Git commands that would change the wrong checkout.

use std::fs;
use std::path::{Path, PathBuf};

use workdir_command::{Change, VcsCall};
use workdir_core::{Checkout, Finding, Review, Severity, Verdict, display, paths};

use crate::calls::{Calls, is_in_new_checkout};
use crate::fence::{Act, Fence, Fences};

pub(crate) fn verdicts(vcs: &VcsCall, calls: &Calls<'_>, fences: &mut Fences<'_>) -> Vec<Verdict> {
    let act = match vcs.change {
        Change::Nothing | Change::Unknown => return Vec::new(),
        Change::Shared => Act::Share,
        Change::Landing => Act::Land,
        Change::Changing => Act::Change,
        Change::Discarding => Act::Discard,
    };
    if act == Act::Share && !fences.exist() {
        return Vec::new();
    }
    let mut verdicts = Vec::new();
    verdicts.extend(removes_pin(vcs, fences.review).map(Verdict::refuse));
    for folder in &vcs.repositories {
        if is_in_new_checkout(folder, calls) || !folder.exists() {
            continue;
        }
        let Some(checkout) = fences.checkout_at(&paths::real(&own_tree(folder))) else { continue };
        if act != Act::Share
            && let Some(finding) = misdirected(vcs, &checkout, fences)
        {
            verdicts.push(Verdict::exempt().with_finding(finding));
            continue;
        }
        let checkout = vcs.acts_elsewhere(&checkout, fences.context()).unwrap_or(checkout);
        if stays_on_branch(vcs, &checkout) {
            continue;
        }
        match fences.around(&checkout, act) {
            Some(fence) => verdicts.push(fenced(vcs, &fence, act, fences.review)),
            None if is_commit(vcs)
                && !fences.is_open(&checkout, act)
                && !writes_in(&checkout, calls) =>
            {
                let finding = commit_elsewhere(&checkout, fences.review);
                verdicts.extend(finding.map(|finding| Verdict::exempt().with_finding(finding)));
            }
            None => {}
        }
        if act == Act::Land {
            fences.land_in(&checkout);
        }
    }
    verdicts
}

/// Git would act on another checkout than its folder's, which is a mistake with or without a
/// fence. A pin's fence is stricter, and is left to speak for itself.
fn misdirected(vcs: &VcsCall, checkout: &Checkout, fences: &Fences<'_>) -> Option<Finding> {
    checkout.git_acts_on()?;
    let other = vcs.acts_elsewhere(checkout, fences.context())?;
    if workdir_gate::pin::excluding(fences.review, &other).is_some() {
        return None;
    }
    let problem = format!(
        "{} in {} would change {}",
        display::printable(&vcs.name),
        display::show(checkout.root(), None),
        display::show(other.root(), None),
    );
    let finding = Finding::new(Finding::OTHER_CHECKOUT, Severity::Stop, problem);
    Some(finding.with_fix(format!("Why: {}", checkout.weakness()?)).about(other.root(), &vcs.name))
}

fn stays_on_branch(vcs: &VcsCall, checkout: &Checkout) -> bool {
    vcs.change == Change::Changing
        && vcs.new_branch.is_some()
        && vcs.new_branch.as_deref() == checkout.branch()
        && !vcs.has_option(&["-B", "-C", "--force-create", "--detach", "-d"])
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

fn fenced(vcs: &VcsCall, fence: &Fence, act: Act, review: &Review<'_>) -> Verdict {
    let name = display::printable(&vcs.name);
    let [other, own] = [fence.checkout.root(), &fence.own].map(|path| display::show(path, None));
    if let Some(pin) = &fence.pin {
        let action = format!("{name} would change");
        let finding = workdir_gate::pin::finding(&action, &fence.checkout, pin, review.context());
        // Finished work has to be able to leave the pinned worktree.
        if act == Act::Land && fence.twin.is_some() {
            let finding = finding.with_fix("Land work there only when the user has asked for it");
            return Verdict::refuse(finding.with_severity(Severity::Stop));
        }
        return Verdict::refuse(finding);
    }
    let (problem, fix) = match fence.twin {
        Some(_) => (
            format!("{name} would change {other}, but this session works in the worktree {own}"),
            if vcs.removed_worktree.is_some() {
                "Leave that worktree to whoever works in it".to_owned()
            } else if act == Act::Discard {
                // Running it in its own worktree would lose the session's own work.
                "Leave the uncommitted work there alone".to_owned()
            } else {
                format!("Run it in {own}")
            },
        ),
        None => (
            format!("{name} would change {other}, because the worktree {own} has been removed"),
            "Leave that folder before you run git".to_owned(),
        ),
    };
    let mut finding = Finding::new(Finding::OTHER_CHECKOUT, Severity::Stop, problem)
        .with_fix(fix)
        .about(fence.checkout.root(), &vcs.name);
    if act != Act::Discard {
        finding = finding.with_fenced(fence.checkout.root());
    }
    Verdict::exempt().with_finding(finding)
}

fn removes_pin(vcs: &VcsCall, review: &Review<'_>) -> Option<Finding> {
    let worktree = paths::real(vcs.removed_worktree.as_ref()?);
    if !review.pins().iter().filter_map(|pin| pin.checkout()).any(|pin| pin.root() == worktree) {
        return None;
    }
    let problem = format!("this would remove {}, which is pinned", display::show(&worktree, None));
    let finding = Finding::new(Finding::OUTSIDE_PIN, Severity::Stop, problem);
    Some(finding.with_fix("Keep it until its work has landed").about(&worktree, &vcs.name))
}

fn writes_in(checkout: &Checkout, calls: &Calls<'_>) -> bool {
    let mut written = calls.iter().flat_map(|(_, effects)| &effects.written);
    written.any(|path| path.starts_with(checkout.root()))
}

/// The session has written to another checkout of this project, and not to this one.
fn commit_elsewhere(checkout: &Checkout, review: &Review<'_>) -> Option<Finding> {
    let context = review.context();
    let written: Vec<_> = context.working_set().into_iter().filter(|used| used.wrote()).collect();
    if written.iter().any(|used| used.path() == checkout.root()) {
        return None;
    }
    let mut others = written.iter().filter_map(|used| context.working_in(used.path()));
    let other = others
        .find(|other| other.shares_project_with(checkout) && other.root() != checkout.root())?;
    let [here, there] = [checkout, &other].map(|checkout| display::show(checkout.root(), None));
    let problem = format!("this commits in {here}, but the session's edits are in {there}");
    let finding = Finding::new(Finding::COMMIT_ELSEWHERE, Severity::Note, problem);
    Some(
        finding
            .with_fix("Commit there if those are the changes that you mean")
            .about(checkout.root(), ""),
    )
}
