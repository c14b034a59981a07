//! Whose entry of the stash a command would take. All the checkouts of a project share one stash.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use workdir_command::{Change, VcsCall};
use workdir_core::display::printable;
use workdir_core::files::{self, KIB, MIB};
use workdir_core::{Checkout, Context, Finding, Severity, paths};
use workdir_session::Sessions;

use crate::git::{self, Git};
use crate::ledger::{Author, Edit, Ledger};

/// What a ledger lists as written, below its checkout, by one who stashes there.
const STASH_REF: &str = ".git/refs/stash";
const MAX_LOG: u64 = 4 * MIB;
const PUSHES: &[&str] = &["git stash", "git stash push", "git stash save"];
const TAKES: &[&str] = &["git stash pop", "git stash drop", "git stash clear"];

/// A project's stash, newest first. An entry is the checkout that has the branch it was made on.
struct Stash {
    git_dir: PathBuf,
    entries: Vec<Option<Checkout>>,
    /// How many more entries lie on top, which the command itself has made.
    pushed: usize,
}

/// The checkouts in which the request's command stashes, each with the path for its ledger.
pub(crate) fn stashed_in(context: &Context<'_>) -> Vec<(PathBuf, PathBuf)> {
    let mut checkouts = Vec::new();
    for call in workdir_shell::invocations(context).iter() {
        if let Some(vcs) = &call.effects().vcs
            && is_one_of(vcs, PUSHES)
            && let Some(checkout) = vcs.folder.as_ref().and_then(|it| context.touched_by(it))
        {
            checkouts.push((checkout.root().to_owned(), checkout.root().join(STASH_REF)));
        }
    }
    checkouts
}

/// A finding for the first call that would take an entry of another checkout.
pub(crate) fn review(sessions: &Sessions, context: &Context<'_>, git: &Git<'_>) -> Option<Finding> {
    let calls = workdir_shell::invocations(context);
    let mut gits = calls.iter().filter(|call| call.program() == Some("git"));
    if !gits.any(|call| call.effects().vcs.as_ref().is_some_and(|vcs| is_one_of(vcs, TAKES))) {
        return None;
    }
    let asker = Author::of(sessions, context);
    let mut stashes = Vec::<Stash>::new();
    // After this, the disk no longer tells whether there is something to stash.
    let mut has_written = false;
    for call in calls.iter() {
        let effects = call.effects();
        let Some(vcs) = &effects.vcs else {
            let mut written = effects.written.iter().chain(&effects.created);
            has_written |= written.any(|it| context.touched_by(&effects.resolve(it)).is_some());
            continue;
        };
        has_written |= vcs.name == "git add";
        let Some(here) = vcs.folder.as_ref().and_then(|it| context.touched_by(it)) else {
            continue;
        };
        let Some(git_dir) = common_dir(here.root()) else { continue };
        if !stashes.iter().any(|stash| stash.git_dir == git_dir) {
            stashes.push(Stash::read(git_dir.clone(), &here, context));
        }
        let stash = stashes.iter_mut().find(|stash| stash.git_dir == git_dir)?;
        if stash.entries.is_empty() {
            continue;
        }
        if is_one_of(vcs, PUSHES) && (has_written || has_changes(vcs, &here, git)) {
            stash.pushed += 1;
        } else if is_one_of(vcs, TAKES) {
            let own = stash.own_entry(&asker, context);
            for owner in stash.take(vcs).into_iter().flatten() {
                if owner.root() != here.root()
                    && !stashers(&owner, context).iter().any(|it| is_own(it, &asker))
                {
                    return Some(finding(vcs, &owner, own, context));
                }
            }
        }
    }
    None
}

impl Stash {
    fn read(git_dir: PathBuf, here: &Checkout, context: &Context<'_>) -> Self {
        let log = files::read(&git_dir.join("logs/refs/stash"), MAX_LOG).unwrap_or_default();
        let mut checkouts = vec![here.clone()];
        if !log.is_empty() {
            let mut roots = context.locator().worktrees_of(here.main(), context.request());
            roots.push(here.main().to_owned());
            checkouts.extend(roots.iter().filter_map(|root| context.touched_by(root)));
            checkouts.retain(|checkout| checkout.main() == here.main());
        }
        let owner = |line: &str| {
            let branch = branch_of(line)?;
            checkouts.iter().find(|checkout| checkout.branch() == Some(branch)).cloned()
        };
        let entries = String::from_utf8_lossy(&log).lines().rev().map(owner).collect();
        Self { git_dir, entries, pushed: 0 }
    }

    /// Removes what the call takes, and gives the entries that were there before the command.
    fn take(&mut self, vcs: &VcsCall) -> Vec<Option<Checkout>> {
        if vcs.name == "git stash clear" {
            return std::mem::take(&mut self.entries);
        }
        let Some(number) = entry_number(vcs) else { return Vec::new() };
        match number.checked_sub(self.pushed) {
            None => self.pushed -= 1,
            Some(index) if index < self.entries.len() => return vec![self.entries.remove(index)],
            Some(_) => {}
        }
        Vec::new()
    }

    /// The number of the newest entry from a checkout where only the asker is known to stash.
    fn own_entry(&self, asker: &Author, context: &Context<'_>) -> Option<usize> {
        let index = self.entries.iter().position(|entry| {
            let stashers = entry.as_ref().map(|it| stashers(it, context)).unwrap_or_default();
            !stashers.is_empty() && stashers.iter().all(|it| is_own(it, asker))
        })?;
        Some(index + self.pushed)
    }
}

fn is_one_of(vcs: &VcsCall, names: &[&str]) -> bool {
    vcs.change != Change::Nothing && names.contains(&vcs.name.as_str())
}

/// The git folder that all the checkouts of the project share.
fn common_dir(checkout: &Path) -> Option<PathBuf> {
    let reflog = git::reflog(checkout)?;
    let git_dir = reflog.parent()?.parent()?;
    let link = files::read(&git_dir.join("commondir"), 8 * KIB).unwrap_or_default();
    Some(paths::real(&git_dir.join(paths::from_bytes(link.trim_ascii()))))
}

/// The branch in a line of the stash's log, whose message starts `WIP on BRANCH:` or `On BRANCH:`.
fn branch_of(line: &str) -> Option<&str> {
    let (_, message) = line.split_once('\t')?;
    let (start, _) = message.split_once(':')?;
    start.strip_prefix("WIP on ").or_else(|| start.strip_prefix("On "))
}

/// The `N` of the `stash@{N}` that the call takes, unless it cannot be worked out.
fn entry_number(vcs: &VcsCall) -> Option<usize> {
    let Some(word) = vcs.operands.first() else { return Some(0) };
    let text = word.as_str()?;
    let braced = text.trim_start_matches("refs/").strip_prefix("stash@{");
    braced.and_then(|rest| rest.strip_suffix('}')).unwrap_or(text).parse().ok()
}

/// Whether the call would make an entry. If git does not answer, it is taken to.
fn has_changes(vcs: &VcsCall, here: &Checkout, git: &Git<'_>) -> bool {
    let pathspecs: Option<Vec<_>> =
        vcs.pathspecs.iter().map(|word| word.as_os_str().map(OsString::from)).collect();
    let (Some(folder), Some(pathspecs)) = (&vcs.folder, pathspecs) else { return true };
    let options: &[_] = if vcs.has_option(&["-a", "--all"]) {
        &["--branch", "-unormal", "--ignored"]
    } else if vcs.has_option(&["-u", "--include-untracked"]) {
        &["--branch", "-unormal"]
    } else {
        &["--branch", "-uno"]
    };
    // A clean checkout lists only the line for its branch, and a failure lists nothing.
    git.status(here.root(), folder, options, &pathspecs).len() != 1
}

/// The ledger's records of who has stashed in the checkout.
fn stashers(checkout: &Checkout, context: &Context<'_>) -> Vec<Edit> {
    let mut edits = Ledger::of(checkout.root(), context).map(|it| it.edits).unwrap_or_default();
    edits.retain(|edit| edit.file.0 == checkout.root().join(STASH_REF));
    edits
}

/// A parent and its subagent may hand an entry to each other, but two subagents are strangers.
fn is_own(edit: &Edit, asker: &Author) -> bool {
    asker.is_session_of(edit)
        && (asker.subagent.is_none() || edit.subagent.is_none() || asker.subagent == edit.subagent)
}

fn finding(vcs: &VcsCall, owner: &Checkout, own: Option<usize>, context: &Context<'_>) -> Finding {
    let command = &vcs.name;
    let branch = printable(owner.branch().unwrap_or_default());
    let place = context.request().show(owner.root());
    let problem = format!(
        "`{command}` would take an entry that was stashed on {branch}, the branch of {place}; \
         all the worktrees of a project share one stash"
    );
    let verb = if command == "git stash pop" { "pop" } else { "drop" };
    let fix = match own {
        Some(number) => format!("Name your own entry: `git stash {verb} 'stash@{{{number}}}'`"),
        None => "Look in `git stash list`, and name an entry only if you made it".to_owned(),
    };
    Finding::new(Finding::OTHERS_WORK, Severity::Stop, problem).with_fix(fix)
}
