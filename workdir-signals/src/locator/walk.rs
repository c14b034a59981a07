//! The walk up from a path to the nearest checkout.
//!
//! The walk is a few `stat` calls of our own, and gix-discover judges what it finds. Its own walk
//! is slower, passes over a broken `.git` file in silence, and differs from git at a ceiling.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use workdir_core::support::paths;
use workdir_core::{Checkout, Request, Warning};

use super::git_dir::{self, GitDir};
use super::trust;

pub(crate) const CLAUDE_WORKTREES: &str = ".claude/worktrees";
pub(crate) const LEFTOVER_WORKTREE: &str = "leftover-worktree";
const MARKERS: [(&str, &str); 3] = [(".jj", "jj"), (".hg", "hg"), (".sl", "sapling")];

pub(super) struct Found {
    pub(super) checkout: Checkout,
    pub(super) git_dir: Option<PathBuf>,
}

pub(super) fn nearest(path: &Path, request: &Request) -> Option<Found> {
    if !path.is_absolute() || path.as_os_str().len() > paths::LONGEST_PATH {
        return None;
    }
    let ceilings = ceilings(request);
    let mut folders = path
        .ancestors()
        .take_while(|folder| *folder == path || !ceilings.iter().any(|ceiling| ceiling == folder));
    let (folder, mut found) = folders.find_map(|folder| Some((folder, probe(folder, request)?)))?;
    if let Some(git_dir) = &found.git_dir {
        let top = folder.metadata().ok()?;
        if path != folder && crosses_mount(path, &top, request) {
            return None;
        }
        if let Some(weakness) = trust::weakness(folder, &top, git_dir, request) {
            found.checkout = found.checkout.with_weakness(weakness);
        }
    }
    let worktrees = found.checkout.root().join(CLAUDE_WORKTREES);
    if paths::is_under(path, &worktrees) {
        let message = format!(
            "{} is left over from a worktree and has no .git, so git would act on the main \
             checkout; cd out of it",
            request.show(path)
        );
        found.checkout = found.checkout.with_weakness(Warning::new(LEFTOVER_WORKTREE, message));
    }
    Some(found)
}

/// The checkout whose top is `folder`, or whose git folder it is.
fn probe(folder: &Path, request: &Request) -> Option<Found> {
    let dot_git = folder.join(".git");
    if let Ok(metadata) = dot_git.symlink_metadata() {
        match GitDir::open(&dot_git, &metadata, request) {
            Some(git_dir) => return Some(in_git(git_dir.checkout_from(folder), &git_dir)),
            // Agents' sandboxes leave empty `.git` folders on parents.
            None if dot_git.is_dir() => {}
            None => return Some(Found { checkout: broken(folder, request), git_dir: None }),
        }
    }
    if let Some(vcs) = other_vcs(folder) {
        return Some(Found { checkout: Checkout::new(folder, vcs), git_dir: None });
    }
    let git_dir = GitDir::open_folder(folder.to_owned(), request)?;
    Some(in_git(git_dir.own_checkout(), &git_dir))
}

pub(super) fn other_vcs(folder: &Path) -> Option<&'static str> {
    MARKERS.iter().find(|(marker, _)| folder.join(marker).is_dir()).map(|(_, vcs)| *vcs)
}

fn in_git(checkout: Checkout, git_dir: &GitDir) -> Found {
    let superproject = git_dir::superproject(checkout.root()).map(Path::to_owned);
    let checkout = superproject.into_iter().fold(checkout, Checkout::with_superproject);
    Found { checkout, git_dir: Some(git_dir.path().to_owned()) }
}

/// A `.git` file that leads nowhere still marks its folder, and hides the repo around it.
fn broken(folder: &Path, request: &Request) -> Checkout {
    let message = format!(
        "{} does not lead to a git folder; run `git worktree repair` in the main checkout, or \
         remove it",
        request.show(&folder.join(".git"))
    );
    Checkout::new(folder, "git").with_weakness(Warning::new("broken-git-file", message))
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
        path.metadata().ok().filter(|metadata| metadata.is_dir()).map(|metadata| metadata.dev())
    };
    let allowed = request.var("GIT_DISCOVERY_ACROSS_FILESYSTEM").is_some_and(git_dir::is_true);
    !allowed && start.ancestors().find_map(device) != Some(top.dev())
}
