//! Whose uncommitted work a discard would take.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use workdir_core::display::{printable, show};
use workdir_core::{Context, Finding, Severity};
use workdir_session::Sessions;

use crate::discard::{Discard, Manner, discards};
use crate::git::{Git, Status};
use crate::ledger::{Author, Edit, Ledger};

const MAX_NAMED: usize = 5;
const SHORT_ID: usize = 8;

/// The `others-work` findings for the request's command. Git is started only where a ledger shows
/// that someone else has edited, and if it fails or is slow there is no finding.
pub fn review(sessions: &Sessions, context: &Context<'_>) -> Vec<Finding> {
    let review = Review { sessions, context, git: Git::new(context.request()) };
    let mut findings = Vec::new();
    findings.extend(crate::stash::review(sessions, context, &review.git));
    for discard in discards(context) {
        let own = discard.checkout.as_ref().and_then(|checkout| Ledger::of(checkout, context));
        for ledger in own.into_iter().chain(inner_ledgers(&discard, context)) {
            for (owner, files) in review.taken(&discard, &ledger) {
                findings.push(finding(&discard, &ledger.checkout.0, &owner, &files, context));
            }
        }
    }
    findings
}

/// The ledgers of the checkouts that the discard may delete whole.
fn inner_ledgers(discard: &Discard, context: &Context<'_>) -> Vec<Ledger> {
    if !matches!(discard.manner, Manner::Removes | Manner::Cleans { takes_checkouts: true, .. }) {
        return Vec::new();
    }
    if !discard.bounds.iter().any(|bound| bound.is_dir()) {
        return Vec::new();
    }
    let mut ledgers = Ledger::all(context);
    ledgers.retain(|ledger| {
        let checkout = &ledger.checkout.0;
        discard.checkout.as_ref() != Some(checkout)
            && discard.bounds.iter().any(|bound| checkout.starts_with(bound))
    });
    ledgers
}

struct Review<'a> {
    sessions: &'a Sessions,
    context: &'a Context<'a>,
    git: Git<'a>,
}

impl Review<'_> {
    /// The files of one checkout that the discard would take from others, by their owner.
    fn taken(&self, discard: &Discard, ledger: &Ledger) -> BTreeMap<String, BTreeSet<PathBuf>> {
        let mut taken = BTreeMap::<_, BTreeSet<_>>::new();
        let edits = self.edits_of_others(discard, ledger);
        if edits.is_empty() {
            return taken;
        }
        let checkout = &ledger.checkout.0;
        let lost = self.lost(discard, checkout);
        let mut committed = BTreeMap::new();
        for (edit, owner) in edits {
            let file = &edit.file.0;
            if !lost.contains(file) {
                continue;
            }
            // If the file has been committed since that edit, its changes are someone else's.
            let since = committed.entry(edit.reflog_length).or_insert_with(|| {
                self.git.committed_since(checkout, &ledger.reflog.0, edit.reflog_length)
            });
            if since.as_ref().is_some_and(|files| !files.contains(file)) {
                taken.entry(owner).or_default().insert(file.clone());
            }
        }
        taken
    }

    /// The edits in reach that are not the asker's to discard, with their owners.
    fn edits_of_others<'l>(
        &self,
        discard: &Discard,
        ledger: &'l Ledger,
    ) -> Vec<(&'l Edit, String)> {
        let asker = Author::of(self.sessions, self.context);
        let mut owners = BTreeMap::new();
        let mut edits = Vec::new();
        for edit in &ledger.edits {
            if !discard.bounds.iter().any(|bound| edit.file.0.starts_with(bound)) {
                continue;
            }
            let owner = owners
                .entry((&edit.session, edit.subagent))
                .or_insert_with(|| self.owner(edit, &asker, discard.manner));
            if let Some(owner) = owner {
                edits.push((edit, owner.clone()));
            }
        }
        edits
    }

    /// Who made the edit, in words, unless the asker may discard it.
    fn owner(&self, edit: &Edit, asker: &Author, manner: Manner) -> Option<String> {
        if !asker.is_session_of(edit) {
            let peer = self.sessions.peer(self.context, &edit.session)?;
            // A process's key starts with a part that the whole machine shares.
            let id = peer.id.strip_prefix('@').and_then(|key| key.split('.').nth(1));
            let id: String = id.unwrap_or(&peer.id).chars().take(SHORT_ID).collect();
            let agent = peer.agent.as_deref().unwrap_or("agent");
            return Some(printable(&format!("another session ({agent} {id})")).into_owned());
        }
        if asker.subagent.is_none() || asker.subagent == edit.subagent || manner == Manner::Stashes
        {
            return None;
        }
        let owner = if edit.subagent.is_some() { "another subagent" } else { "your parent agent" };
        Some(owner.to_owned())
    }

    /// The uncommitted files of `checkout` that the discard would take, whoever wrote them.
    fn lost(&self, discard: &Discard, checkout: &Path) -> BTreeSet<PathBuf> {
        let mut listed = if discard.checkout.as_deref() == Some(checkout) {
            self.reached(discard)
        } else if discard.manner == Manner::Removes
            || self.reached(discard).iter().any(|(path, _)| checkout.starts_with(path))
        {
            self.git.status(checkout, checkout, &["-uall"], &[])
        } else {
            Vec::new()
        };
        listed.retain(|(file, status)| {
            let is_saved = discard.saved.iter().any(|(place, saved)| {
                place == checkout
                    && file.starts_with(&saved.under)
                    && saved.statuses.contains(status)
            });
            let is_gone = discard.manner == Manner::Removes && file.symlink_metadata().is_err();
            !is_saved && !is_gone
        });
        listed.into_iter().map(|(file, _)| file).collect()
    }

    /// What the discard reaches in the checkout that it acts on.
    fn reached(&self, discard: &Discard) -> Vec<(PathBuf, Status)> {
        let Some(checkout) = &discard.checkout else { return Vec::new() };
        let takes = |status| discard.statuses.contains(&status);
        let mut options = vec![match discard.manner {
            // An untracked folder is then listed in place of its files.
            Manner::Cleans { enters_folders: false, .. } => "-unormal",
            _ if takes(Status::Untracked) || takes(Status::Ignored) => "-uall",
            _ => "-uno",
        }];
        if takes(Status::Ignored) {
            options.push("--ignored");
        }
        let mut listed = self.git.status(checkout, &discard.folder, &options, &discard.pathspecs);
        listed.retain(|(_, status)| takes(*status));
        listed
    }
}

fn finding(
    discard: &Discard,
    checkout: &Path,
    owner: &str,
    files: &BTreeSet<PathBuf>,
    context: &Context<'_>,
) -> Finding {
    let name = |file: &PathBuf| show(file.strip_prefix(checkout).unwrap_or(file), None);
    let mut names = files.iter().take(MAX_NAMED).map(name).collect::<Vec<_>>().join(", ");
    if files.len() > MAX_NAMED {
        names = format!("{names} and {} more", files.len() - MAX_NAMED);
    }
    let (command, place) = (&discard.name, context.request().show(checkout));
    let problem =
        format!("`{command}` would take edits that {owner} has not committed in {place}: {names}");
    let fix = match discard.manner {
        Manner::Reverts => "Name only your own files, as in `git restore -- FILE`",
        Manner::Stashes => "Name only your own files, as in `git stash push -- FILE`",
        Manner::Cleans { .. } => "Name only your own files, as in `git clean -f -- FILE`",
        Manner::Removes => "Remove only your own files, or wait until that work is committed",
    };
    Finding::new(Finding::OTHERS_WORK, Severity::Stop, &problem)
        .with_fix(fix)
        .about(checkout, &problem)
}
