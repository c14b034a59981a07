//! `GIT_DIR` and `GIT_WORK_TREE`. They leak from hooks and aliases into other repos, so they
//! choose the checkout only where the folder has none of its own.

use std::path::Path;

use workdir_core::{Checkout, Request, Warning, platform};

use crate::git_dir::{GitDir, Tree};
use crate::walk::Discovery;

pub(super) fn are_set(request: &Request) -> bool {
    request.var("GIT_DIR").is_some() || request.var("GIT_WORK_TREE").is_some()
}

/// The checkout for `folder`, given the one that the walk `found`.
pub(super) fn apply(
    found: Option<Discovery>,
    folder: &Path,
    request: &Request,
) -> Option<Checkout> {
    let (named_dir, named_tree) = (request.var("GIT_DIR"), request.var("GIT_WORK_TREE"));
    if named_dir.is_none() && named_tree.is_none() {
        return found.map(|found| found.checkout);
    }
    let resolve = |value| platform::canonicalize(&request.cwd().join(value)).ok();
    let dir = named_dir.map_or_else(|| found.as_ref()?.git_dir.clone(), resolve);
    let git_dir = dir.and_then(|dir| GitDir::open(&dir, &dir.metadata().ok()?));
    let tree = named_tree.map(|value| resolve(value).filter(|tree| tree.is_dir()));

    let Some(Discovery { checkout, git_dir: own_dir }) = found else {
        // With no tree named, git would take any folder for the top of one.
        let git_dir = git_dir?;
        return match (tree, git_dir.tree()) {
            (Some(tree), _) => Some(git_dir.checkout_at(&tree?, request)),
            (None, Tree::At(root)) if folder.starts_with(&root) => {
                Some(git_dir.checkout_at(&root, request))
            }
            (None, _) => None,
        };
    };
    match (git_dir.filter(|git_dir| Some(git_dir.path()) == own_dir.as_deref()), tree) {
        (Some(_), None) => Some(checkout),
        (Some(_), Some(Some(tree))) if tree == checkout.root() => Some(checkout),
        // A bare repo's hook, deploying to a tree.
        (Some(bare), Some(Some(tree))) if bare.path() == checkout.root() => {
            Some(bare.checkout_at(&tree, request))
        }
        _ if checkout.vcs() != "git" => Some(checkout),
        _ => {
            let names = match (named_dir, named_tree) {
                (Some(_), Some(_)) => "GIT_DIR and GIT_WORK_TREE",
                (Some(_), None) => "GIT_DIR",
                (None, _) => "GIT_WORK_TREE",
            };
            let message = format!(
                "with {names} set, git would not act on {}; unset {names}",
                request.show(checkout.root())
            );
            Some(checkout.with_weakness(Warning::new(Warning::GIT_ENV_MISMATCH, message)))
        }
    }
}
