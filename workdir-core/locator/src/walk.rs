//! The walk up from a path to the nearest checkout.
//!
//! gix-discover judges each git folder that has a sound HEAD. The walk is our own, because
//! gix-discover's passes over a broken `.git` file in silence, and differs from git at a ceiling.

use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use workdir_core::{Checkout, Request, Warning, paths, platform};

use crate::git_dir::{self, GitDir};
use crate::{other_vcs, trust};

pub(super) struct Found {
    pub(super) checkout: Checkout,
    pub(super) git_dir: Option<PathBuf>,
}

/// `worktree_folders` are where agents put their worktrees inside a checkout.
pub(super) fn nearest(path: &Path, worktree_folders: &[&str], request: &Request) -> Option<Found> {
    if !path.is_absolute() || path.as_os_str().len() > paths::MAX_PATH {
        return None;
    }
    let ceilings = ceilings(request);
    let mut folders = path
        .ancestors()
        .take_while(|folder| *folder == path || !ceilings.iter().any(|ceiling| ceiling == folder));
    let (folder, found) = folders.find_map(|folder| Some((folder, probe(folder, request)?)))?;
    let mut found = found?;
    if let Some(git_dir) = &found.git_dir {
        let top = folder.metadata().ok()?;
        if path != folder && crosses_mount(path, &top, request) {
            return None;
        }
        if let Some(weakness) = trust::weakness(folder, &top, git_dir, request) {
            found.checkout = found.checkout.with_weakness(weakness);
        }
    }
    if worktree_folders.iter().any(|name| paths::is_under(path, &found.checkout.root().join(name)))
    {
        let message = format!(
            "{} is left over from a worktree and has no .git, so git would act on the main \
             checkout; cd out of it",
            request.show(path)
        );
        found.checkout =
            found.checkout.with_weakness(Warning::new(Warning::LEFTOVER_WORKTREE, message));
    }
    Some(found)
}

/// The checkout whose top is `folder`, or whose git folder it is. `Some(None)` is the container of
/// a bare repository, which ends the walk without being a checkout.
fn probe(folder: &Path, request: &Request) -> Option<Option<Found>> {
    let in_git =
        |checkout, git_dir: &GitDir| Found { checkout, git_dir: Some(git_dir.path().to_owned()) };
    let dot_git = folder.join(".git");
    match dot_git.symlink_metadata() {
        Ok(metadata) => match GitDir::open(&dot_git, &metadata) {
            Some(git_dir) => {
                return Some(
                    git_dir.checkout_from(folder).map(|checkout| in_git(checkout, &git_dir)),
                );
            }
            // Agents' sandboxes leave empty `.git` folders on parents.
            None if dot_git.is_dir() && !has_pipe(&dot_git) => {}
            None => return Some(Some(Found { checkout: broken(folder, request), git_dir: None })),
        },
        // The path is a file's, so nothing is below it.
        Err(error) if error.kind() == ErrorKind::NotADirectory => return None,
        Err(_) => {}
    }
    if let Some(checkout) = other_vcs::at(folder) {
        return Some(Some(Found { checkout, git_dir: None }));
    }
    let git_dir = GitDir::open_folder(folder.to_owned())?;
    Some(Some(in_git(git_dir.own_checkout(), &git_dir)))
}

fn has_pipe(git_dir: &Path) -> bool {
    ["HEAD", "commondir"].iter().any(|name| {
        git_dir.join(name).metadata().is_ok_and(|metadata| platform::is_pipe(&metadata))
    })
}

/// A `.git` file that leads nowhere still marks its folder, and hides the repo around it.
fn broken(folder: &Path, request: &Request) -> Checkout {
    let message = format!(
        "{} does not lead to a git folder; run `git worktree repair` in the main checkout, or \
         remove it",
        request.show(&folder.join(".git"))
    );
    Checkout::new(folder, "git").with_weakness(Warning::new(Warning::BROKEN_GIT_FILE, message))
}

/// The folders that git will not walk up into. After an empty entry, symlinks are not resolved.
fn ceilings(request: &Request) -> Vec<PathBuf> {
    let mut resolves = true;
    let entries =
        request.var("GIT_CEILING_DIRECTORIES").into_iter().flat_map(std::env::split_paths);
    let ceilings = entries.filter_map(|entry| {
        resolves &= !entry.as_os_str().is_empty();
        entry.is_absolute().then(|| if resolves { paths::real(&entry) } else { entry })
    });
    ceilings.collect()
}

fn crosses_mount(start: &Path, top: &Metadata, request: &Request) -> bool {
    let device = |path: &Path| {
        path.metadata()
            .ok()
            .filter(|metadata| metadata.is_dir())
            .map(|metadata| platform::device(&metadata))
    };
    let allowed = request.var("GIT_DISCOVERY_ACROSS_FILESYSTEM").is_some_and(git_dir::is_true);
    !allowed && start.ancestors().find_map(device) != Some(platform::device(top))
}
