//! Writes that would land behind a fence.

use std::path::{Path, PathBuf};

use workdir_command::{Effects, Invocation};
use workdir_core::{Checkout, Finding, Request, Severity, Verdict, Warning, display, paths};

use crate::calls::{Calls, is_in_new_checkout, new_checkouts};
use crate::fence::{Act, Fence, Fences};
use crate::gate::CheckoutGate;
use crate::reach;

/// Bounds the searches for checkouts in folders that one call removes.
const MAX_SEARCHES: usize = 256;

/// One path that a call writes.
struct Write<'a> {
    /// As the call spells it.
    path: &'a Path,
    /// Where it leads.
    real: PathBuf,
    act: Act,
}

impl CheckoutGate {
    /// The verdicts on what a file tool writes.
    pub(crate) fn tool_writes(&self, fences: &Fences<'_>) -> Vec<Verdict> {
        let written = fences.review.tool_writes();
        if written.is_empty() || !fences.exist() {
            return Vec::new();
        }
        let mut verdicts = Vec::new();
        for path in &written {
            let write = Write { path, real: paths::real(path), act: Act::Change };
            let Some(finding) = self.finding(&write, fences) else { continue };
            verdicts.push(match finding.severity() {
                Severity::Deny => Verdict::refuse(finding),
                _ => Verdict::exempt().with_finding(finding),
            });
        }
        verdicts
    }

    /// The findings on what one call of a command writes.
    pub(crate) fn call_writes(
        &self,
        call: &Invocation,
        effects: &Effects,
        calls: &Calls<'_>,
        fences: &Fences<'_>,
    ) -> Vec<Finding> {
        if effects.written.is_empty() || !fences.exist() {
            return Vec::new();
        }
        let mut findings = Vec::new();
        for path in &effects.written {
            for root in &reach::listed_checkouts(path, call, calls, fences.context()) {
                let write = Write { path: root, real: root.clone(), act: Act::Change };
                findings.extend(self.finding(&write, fences));
            }
        }
        findings.extend(effects.removed.iter().filter_map(|it| self.emptied(it, effects, fences)));
        let expanded = reach::with_patterns_expanded(call, effects, fences.context());
        let effects = expanded.as_ref().unwrap_or(effects);
        for path in &effects.written {
            let makes_room = call.program() == Some("mkdir")
                && (path.is_dir() || new_checkouts(calls).any(|new| new.starts_with(path)));
            if !makes_room && !is_in_new_checkout(path, calls) {
                let takes_checkout = (path.ends_with(".git") || path.join(".git").exists())
                    && effects.removed.contains(path);
                let act = if takes_checkout { Act::Discard } else { Act::Change };
                let write = Write { path, real: effects.resolve(path), act };
                findings.extend(self.finding(&write, fences));
            }
        }
        for root in &removed_checkouts(effects, fences) {
            let write = Write { path: root, real: root.clone(), act: Act::Discard };
            findings.extend(self.finding(&write, fences));
        }
        findings
    }

    /// A last slash or a star sends a removal through a link, and empties the folder behind it.
    fn emptied(&self, removed: &Path, effects: &Effects, fences: &Fences<'_>) -> Option<Finding> {
        let link = if removed.ends_with("*") { removed.parent()? } else { removed };
        let real = effects.resolve(link);
        if !link.is_symlink() || real.is_symlink() {
            return None;
        }
        let write = Write { path: &real, real: real.clone(), act: Act::Discard };
        let fix = format!("To remove only the link, `unlink` {}", display::show(link, None));
        Some(self.finding(&write, fences)?.with_fix(fix))
    }

    fn finding(&self, write: &Write<'_>, fences: &Fences<'_>) -> Option<Finding> {
        let Write { path, real, act } = write;
        // Removing or replacing a link changes the folder that holds it, and not its target.
        let target = fences.checkout_at(if real.is_symlink() { real.parent()? } else { real })?;
        let fence = fences.around(&target, *act)?;
        // A link in the session's own checkout, such as a shared `.env`, was put there on purpose.
        if real != path && fences.is_spelled_as_own(path) {
            return None;
        }
        let context = fences.context();
        let inside = real.strip_prefix(fence.checkout.root()).ok()?;
        let twin = fence.twin.as_ref().map(|own| own.join(inside));
        if twin.as_ref().is_some_and(|twin| self.is_bookkeeping(inside, twin))
            || self.is_in_agent_home(real, &target, context.request())
        {
            return None;
        }

        let mut finding = match &fence.pin {
            Some(pin) => workdir_gate::pin::finding("this would write in", &target, pin, context),
            None => other_checkout(real, &fence),
        };
        // The path is given in full, because a model copies it into its next call.
        if let Some(twin) = twin
            && inside != Path::new("")
        {
            finding =
                finding.with_fix(format!("The same file there is {}", display::show(&twin, None)));
        }
        // Insisting waives a finding's file for later calls, which is too much for a whole folder.
        if !real.is_dir() {
            finding = finding.with_file(real);
        }
        if *act != Act::Discard {
            finding = finding.with_fenced(fence.checkout.root());
        }
        Some(finding)
    }

    /// Whether it is a file of git's, or one that an agent keeps only in this checkout.
    fn is_bookkeeping(&self, inside: &Path, twin: &Path) -> bool {
        let is_in = |folder: &str| paths::is_under(inside, Path::new(folder));
        is_in(".git")
            || (self.agent_folders.iter().any(|folder| is_in(folder))
                && twin.symlink_metadata().is_err())
    }

    fn is_in_agent_home(&self, real: &Path, target: &Checkout, request: &Request) -> bool {
        (self.agent_homes)(request).iter().map(|folder| paths::real(folder)).any(|folder| {
            real.starts_with(&folder)
                && !(target.is_worktree() && target.root().starts_with(&folder))
        })
    }
}

/// The checkouts inside the folders that a call deletes or moves.
fn removed_checkouts(effects: &Effects, fences: &Fences<'_>) -> Vec<PathBuf> {
    let context = fences.context();
    let mut found = Vec::new();
    // `rm -r old/*` takes all that `rm -r old` would. Removing a link leaves what it leads to.
    let mut folders = effects
        .removed
        .iter()
        .filter_map(|path| if path.ends_with("*") { path.parent() } else { Some(path.as_path()) })
        .filter(|path| path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()));
    for folder in folders.by_ref().take(MAX_SEARCHES) {
        found.extend(context.locator().inside(&paths::real(folder), context.request()));
    }
    if folders.next().is_some() {
        let problem =
            format!("only the first {MAX_SEARCHES} removed folders were searched for checkouts");
        context.warn(Warning::new(Warning::COMMAND_UNREADABLE, problem).with_remedy("split it up"));
    }
    found
}

fn other_checkout(path: &Path, fence: &Fence) -> Finding {
    let kind = if fence.checkout.is_worktree() { "another worktree" } else { "the main checkout" };
    let [shown, own] = [path, &fence.own].map(|path| display::show(path, None));
    let verb = if path == fence.checkout.root() { "is" } else { "is in" };
    let (problem, fix) = match fence.twin {
        Some(_) => (
            format!("{shown} {verb} {kind}, but this session works in the worktree {own}"),
            format!("Do it in {own}"),
        ),
        None => (
            format!("{shown} {verb} {kind}, because the worktree {own} has been removed"),
            "Leave that folder first".to_owned(),
        ),
    };
    Finding::new(Finding::OTHER_CHECKOUT, Severity::Stop, problem)
        .with_fix(fix)
        .about(fence.checkout.root(), "")
}
