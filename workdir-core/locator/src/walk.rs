//! The walk up from a path to the nearest checkout.
//!
//! gix-discover judges each git folder that has a sound HEAD. The walk is our own, because
//! gix-discover's passes over a broken `.git` file in silence, and differs from git at a ceiling.

use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use workdir_core::{Checkout, Request, Warning, paths, platform};

use crate::git_dir::GitDir;
use crate::{git_config, other_vcs, trust};

/// The checkout that the walk stopped at, before git's variables have had their say.
pub(super) struct Discovery {
    pub(super) checkout: Checkout,
    /// `None` under another VCS, or if the `.git` leads nowhere.
    pub(super) git_dir: Option<PathBuf>,
}

/// What one folder means for the walk.
#[expect(clippy::large_enum_variant, reason = "only one is ever held")]
enum Probe {
    /// The folder is a checkout's top, or its git folder.
    Checkout(Discovery),
    /// The folder contains a bare repository, which ends the walk without being a checkout.
    BareContainer,
    /// The walk goes on to the parent.
    Nothing,
}

/// `worktree_folders` are where agents put their worktrees inside a checkout.
pub(super) fn nearest(
    path: &Path,
    worktree_folders: &[&str],
    request: &Request,
) -> Option<Discovery> {
    if !path.is_absolute() || path.as_os_str().len() > paths::MAX_PATH || !request.reaches(path) {
        return None;
    }
    let ceilings = ceilings(request);
    for folder in path.ancestors() {
        if folder != path && ceilings.iter().any(|ceiling| ceiling == folder) {
            return above_ceiling(folder);
        }
        match probe(folder, request) {
            Probe::Checkout(found) => return vet(found, folder, path, worktree_folders, request),
            Probe::BareContainer => return None,
            Probe::Nothing => {}
        }
    }
    None
}

/// Only git heeds its ceiling, so another system's checkout is still found from there up.
fn above_ceiling(ceiling: &Path) -> Option<Discovery> {
    let mut folders = ceiling.ancestors().take_while(|folder| !folder.join(".git").exists());
    Some(Discovery { checkout: folders.find_map(other_vcs::at)?, git_dir: None })
}

/// Adds the weaknesses of what the walk from `path` found at `folder`. Gives `None` if git would
/// not reach it.
fn vet(
    mut found: Discovery,
    folder: &Path,
    path: &Path,
    worktree_folders: &[&str],
    request: &Request,
) -> Option<Discovery> {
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
        found.checkout = found.checkout.with_weakness(Warning::leftover_worktree(path, request));
    }
    Some(found)
}

fn probe(folder: &Path, request: &Request) -> Probe {
    let with_git_dir = |checkout, git_dir: &GitDir| {
        Probe::Checkout(Discovery { checkout, git_dir: Some(git_dir.path().to_owned()) })
    };
    let without_git_dir = |checkout| Probe::Checkout(Discovery { checkout, git_dir: None });
    let dot_git = folder.join(".git");
    match dot_git.symlink_metadata() {
        Ok(metadata) => match GitDir::open(&dot_git, &metadata) {
            Some(git_dir) => {
                return match git_dir.checkout_from(folder, request) {
                    Some(checkout) => with_git_dir(checkout, &git_dir),
                    None => Probe::BareContainer,
                };
            }
            // Agents' sandboxes leave empty `.git` folders on parents.
            None if dot_git.is_dir() && !has_pipe(&dot_git) => {}
            None => return without_git_dir(broken(folder, request)),
        },
        // The path is a file's, so nothing is below it.
        Err(error) if error.kind() == ErrorKind::NotADirectory => return Probe::Nothing,
        Err(_) => {}
    }
    if let Some(checkout) = other_vcs::at(folder) {
        return without_git_dir(checkout);
    }
    match GitDir::open_folder(folder.to_owned()) {
        Some(git_dir) => with_git_dir(git_dir.own_checkout(request), &git_dir),
        None => Probe::Nothing,
    }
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
    let allowed = request.var("GIT_DISCOVERY_ACROSS_FILESYSTEM").is_some_and(git_config::is_true);
    !allowed && start.ancestors().find_map(device) != Some(platform::device(top))
}
