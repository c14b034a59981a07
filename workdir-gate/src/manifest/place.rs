//! The repo that one lookup is judged against.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use workdir_core::{Checkout, Confidence, Context, Subject, paths};

/// The folder that the repo is resolved from, and that repo.
pub(crate) struct ResolvedRepo {
    pub(crate) folder: PathBuf,
    pub(crate) subject: Rc<Subject>,
    /// The checkout that the call runs in counts, though the answer names another. That is so in a
    /// worktree of the pinned repo, and at the top of a meta-repo that has the manifest itself.
    pub(crate) is_local: bool,
}

impl ResolvedRepo {
    fn local(&self) -> Option<&Path> {
        if !self.is_local {
            return None;
        }
        self.subject.standing_in().map(Checkout::root)
    }

    /// The folder that a call should run in.
    pub(crate) fn repo(&self) -> Option<&Path> {
        let claim = self.subject.claim();
        match self.local() {
            None if claim.confidence() > Confidence::None => Some(claim.path()),
            local => local,
        }
    }

    /// The folder that its manifest must be in, which is wider when a sub-folder is pinned.
    pub(crate) fn bounds(&self) -> Option<&Path> {
        let checkout = self.subject.checkout().filter(|checkout| checkout.is_healthy());
        self.local().or(self.repo().map(|repo| checkout.map_or(repo, Checkout::root)))
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.bounds().is_none_or(|bounds| path.starts_with(bounds))
    }
}

/// Whether `folder` is for experiments: in no checkout, and neither home nor a parent of repos.
pub(crate) fn is_scratch(folder: &Path, context: &Context<'_>) -> bool {
    let (locator, request) = (context.locator(), context.request());
    // The system's temporary folder often has some clone in it, and is no parent for that.
    let is_temporary = || request.temp_folders().any(|temp| paths::is_same_file(&temp, folder));
    locator.holding(folder, request).is_none()
        && !locator.is_parent(folder, request)
        && (is_temporary() || locator.under(folder, request).repos().is_empty())
}
