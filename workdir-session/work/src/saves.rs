//! What the earlier calls of a command have put beyond the reach of a discard.

use std::cell::OnceCell;
use std::path::PathBuf;

use workdir_command::{Change, Invocation, VcsCall};
use workdir_core::{Context, paths};

use crate::discard::{Files, TRACKED, UNIGNORED, place};
use crate::git::Status;

#[derive(Default)]
pub(crate) struct Saves {
    /// What the next commit will hold, besides what was staged before the command.
    staged: Vec<Save>,
    /// Whether a call may have taken something out of the index.
    has_unstaged: bool,
    /// Each with the position of its commit.
    committed: Vec<(usize, Save)>,
    stashed: Vec<Save>,
}

/// The files of some statuses that one call reaches.
struct Save {
    vcs: VcsCall,
    statuses: &'static [Status],
    /// They are looked up only if a discard follows, which is rare.
    files: OnceCell<Vec<(PathBuf, Files)>>,
}

impl Save {
    fn new(vcs: &VcsCall, statuses: &'static [Status]) -> Self {
        Self { vcs: vcs.clone(), statuses, files: OnceCell::new() }
    }
}

impl Saves {
    /// Takes in the call at `position`, unless it is a stash.
    pub(crate) fn follow(&mut self, vcs: &VcsCall, position: usize) {
        match &*vcs.name {
            _ if vcs.change == Change::Nothing => {}
            "git add" => {
                let only_updates = vcs.has_option(&["-u", "--update"]);
                self.staged.push(Save::new(vcs, if only_updates { TRACKED } else { UNIGNORED }));
            }
            "git commit" => self.commit(vcs, position),
            "git reset" => {
                self.unstage();
                // Moving the branch leaves its commits only in the reflog.
                let revisions =
                    &vcs.operands[..vcs.operands.len().saturating_sub(vcs.pathspecs.len())];
                if revisions.first().is_some_and(|word| word.as_str() != Some("HEAD")) {
                    self.committed.clear();
                }
            }
            "git restore" | "git rm" if vcs.has_option(&["-S", "--staged", "--cached"]) => {
                self.unstage();
            }
            _ => {}
        }
    }

    pub(crate) fn add_stash(&mut self, vcs: &VcsCall, statuses: &'static [Status]) {
        self.stashed.push(Save::new(vcs, statuses));
    }

    /// The files that are safe whenever `call` runs, with the checkout of each. A commit can fail,
    /// as when a hook rejects it, so it counts only if `call` depends on its success.
    pub(crate) fn before(&self, call: &Invocation, context: &Context<'_>) -> Vec<(PathBuf, Files)> {
        let committed = self.committed.iter().filter(|(at, _)| call.after_commits.contains(at));
        let mut files = Vec::new();
        for save in committed.map(|(_, save)| save).chain(&self.stashed) {
            let reached = save.files.get_or_init(|| reach(&save.vcs, save.statuses, context));
            files.extend_from_slice(reached);
        }
        files
    }

    fn commit(&mut self, vcs: &VcsCall, position: usize) {
        if vcs.has_option(&["-a", "--all"]) || !vcs.pathspecs.is_empty() {
            self.committed.push((position, Save::new(vcs, TRACKED)));
        }
        if !vcs.pathspecs.is_empty() {
            return;
        }
        if !self.has_unstaged {
            self.committed.push((position, Save::new(vcs, &[Status::Staged])));
        }
        self.committed.extend(self.staged.drain(..).map(|save| (position, save)));
    }

    fn unstage(&mut self) {
        self.staged.clear();
        self.has_unstaged = true;
    }
}

/// The files that a call which adds, commits or stashes is sure to reach.
fn reach(
    vcs: &VcsCall,
    statuses: &'static [Status],
    context: &Context<'_>,
) -> Vec<(PathBuf, Files)> {
    let Some((checkout, _)) = place(vcs, context) else { return Vec::new() };
    let mut places = Vec::new();
    for word in &vcs.pathspecs {
        match word.as_str() {
            Some(":/") => places.push(checkout.clone()),
            // It may leave out any file.
            Some(text) if text.starts_with(':') => return Vec::new(),
            _ => places.extend(vcs.path(word).map(|path| paths::real(&path))),
        }
    }
    if vcs.pathspecs.is_empty() {
        places.push(checkout.clone());
    }
    places.into_iter().map(|under| (checkout.clone(), Files { under, statuses })).collect()
}
