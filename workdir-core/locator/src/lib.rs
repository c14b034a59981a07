//! Finding checkouts on disk. Git is the judge on every healthy layout; where git would act on a
//! repo that the user probably does not mean, the checkout is marked weak.
//!
//! This program finds the checkout that holds a folder:
//!
//! ```
//! use workdir_core::{Locator, Request};
//! use workdir_locator::{FileSystem, Options};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     for folder in [".git/objects", ".git/refs", "src"] {
//!         std::fs::create_dir_all(scratch.path().join(folder))?;
//!     }
//!     std::fs::write(scratch.path().join(".git/HEAD"), "ref: refs/heads/main\n")?;
//!
//!     let request = Request::new(scratch.path());
//!     let locator = FileSystem::new(Options::default());
//!     let checkout = locator.holding(&request.cwd().join("src"), &request).ok_or("no checkout")?;
//!     assert_eq!(checkout.root(), request.cwd());
//!     Ok(())
//! }
//! ```

mod git_config;
mod git_dir;
mod git_variables;
mod ignore;
mod names;
mod other_vcs;
mod remote;
mod scan;
mod trust;
mod walk;

use std::path::{Path, PathBuf};

use workdir_core::paths::{self, is_same_file};
use workdir_core::{Checkout, Locator, Request, Scan, Warning, display};

use self::git_dir::GitDir;
use self::ignore::Ignore;
pub use self::names::{FindError, ends_with};
pub use self::remote::normalize as normalize_remote;

/// How far a parent is searched: enough for `owner/name`.
const DEPTH: usize = 2;
/// How far a workspace root is searched: enough for `host/group/owner/name`.
const WORKSPACE_DEPTH: usize = 4;

/// What a [`FileSystem`] is told of the user's folders.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Folders that hold repos. Each is absolute, or starts with `~`.
    pub workspace_roots: Vec<PathBuf>,
    /// Globs for the paths that move no session, besides dependencies and caches.
    pub ignore: Vec<String>,
    /// Where agents put their worktrees inside a checkout.
    pub worktree_folders: Vec<&'static str>,
    /// Gives the agents' own folders of settings, skills and plugins.
    pub agent_folders: fn(&Request) -> Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workspace_roots: Vec::new(),
            ignore: Vec::new(),
            worktree_folders: vec![".claude/worktrees"],
            agent_folders: |request| {
                request.home().iter().map(|home| home.join(".claude")).collect()
            },
        }
    }
}

/// The [`Locator`] that reads the disk.
#[derive(Debug)]
pub struct FileSystem {
    workspace_roots: Vec<PathBuf>,
    ignore: Ignore,
    worktree_folders: Vec<&'static str>,
    agent_folders: fn(&Request) -> Vec<PathBuf>,
}

impl FileSystem {
    /// A locator with these options.
    pub fn new(options: Options) -> Self {
        let Options { workspace_roots, ignore, worktree_folders, agent_folders } = options;
        Self { workspace_roots, ignore: Ignore::new(ignore), worktree_folders, agent_folders }
    }

    /// The roots, with their symlinks unresolved.
    pub fn workspace_roots(&self, request: &Request) -> impl Iterator<Item = PathBuf> {
        let roots = self
            .workspace_roots
            .iter()
            .map(|root| paths::expand_home(root, request.home()).into_owned());
        roots.filter(|root| root.is_absolute() && request.reaches(root))
    }

    fn nearest(&self, path: &Path, request: &Request) -> Option<walk::Discovery> {
        walk::nearest(path, &self.worktree_folders, request)
    }

    /// Whether a checkout is a tool's own and nobody's work: Homebrew's, or an agent's.
    pub fn belongs_to_tool(&self, checkout: &Checkout, request: &Request) -> bool {
        if ignore::is_homebrew(checkout.root(), request) {
            return true;
        }
        !checkout.is_worktree()
            && (self.agent_folders)(request)
                .iter()
                .any(|folder| checkout.root().starts_with(folder))
    }
}

impl Locator for FileSystem {
    fn holding(&self, path: &Path, request: &Request) -> Option<Checkout> {
        as_dotfiles(self.nearest(path, request)?.checkout, path, request)
    }

    fn standing_in(&self, folder: &Path, request: &Request) -> Option<Checkout> {
        let found =
            self.nearest(folder, request).filter(|found| claims(&found.checkout, folder, request));
        let checkout = git_variables::apply(found, folder, request)
            .and_then(|checkout| as_dotfiles(checkout, folder, request));
        match checkout {
            Some(checkout) if !folder.is_dir() => {
                let message = format!(
                    "{} has been deleted; cd to a folder that exists",
                    request.show(folder)
                );
                Some(checkout.with_weakness(Warning::new(Warning::CWD_DELETED, message)))
            }
            Some(checkout) => Some(checkout),
            None => self.through_symlink(folder, request),
        }
    }

    fn under(&self, folder: &Path, request: &Request) -> Scan {
        let below = self
            .workspace_roots(request)
            .filter_map(|root| Some(folder.strip_prefix(paths::real(&root)).ok()?.iter().count()));
        let depth =
            below.min().map_or(DEPTH, |below| WORKSPACE_DEPTH.saturating_sub(below).max(DEPTH));
        scan::under(folder, depth, &self.ignore, request)
    }

    fn inside(&self, folder: &Path, _: &Request) -> Vec<PathBuf> {
        scan::inside(folder)
    }

    fn touched_by(&self, path: &Path, request: &Request) -> Option<Checkout> {
        if self.ignores(path, request) || !request.reaches(path) {
            return None;
        }
        let real = paths::real(path);
        if real != path && self.ignores(&real, request) {
            return None;
        }
        let checkout = self.holding(&real, request)?;
        if checkout.has_weakness(Warning::DOTFILES_REPO) || self.belongs_to_tool(&checkout, request)
        {
            return None;
        }
        Some(checkout)
    }

    fn ignores(&self, path: &Path, request: &Request) -> bool {
        self.ignore.covers(path, request)
    }

    fn worktrees_of(&self, main: &Path, request: &Request) -> Vec<PathBuf> {
        let dot_git = main.join(".git");
        match dot_git.metadata() {
            Ok(metadata) if metadata.is_dir() => GitDir::worktrees(&dot_git, request),
            Ok(metadata) => GitDir::open(&dot_git, &metadata)
                .map(|git_dir| GitDir::worktrees(git_dir.path(), request))
                .unwrap_or_default(),
            Err(_) => GitDir::worktrees(main, request),
        }
    }

    fn redirection(&self, checkout: &Checkout, request: &Request) -> Option<Warning> {
        if !git_variables::are_set(request) {
            return None;
        }
        let seen = self.standing_in(checkout.root(), request)?;
        seen.weakness().filter(|weakness| weakness.code() == Warning::GIT_ENV_MISMATCH).cloned()
    }

    fn is_parent(&self, folder: &Path, request: &Request) -> bool {
        request.home() == Some(folder)
            || self.workspace_roots(request).any(|root| is_same_file(&root, folder))
    }
}

impl FileSystem {
    /// The checkout that the shell believes it is in, having followed a symlink out of it.
    fn through_symlink(&self, folder: &Path, request: &Request) -> Option<Checkout> {
        let shown = request
            .var("PWD")
            .map(Path::new)
            .filter(|shown| shown.is_absolute() && *shown != folder)?;
        let shown = paths::normalize(shown);
        if !is_same_file(&shown, folder) {
            return None;
        }
        let checkout = shown
            .ancestors()
            .skip(1)
            .find_map(|above| self.holding(&paths::real(above), request))
            .filter(|checkout| claims(checkout, &shown, request))?;
        let message = format!(
            "only a symlink leads from {} to {}, where git finds no repo; cd back into the repo",
            display::name(checkout.root()),
            request.show(folder),
        );
        Some(checkout.with_weakness(Warning::new(Warning::CWD_VIA_SYMLINK, message)))
    }
}

/// A repo at the home folder keeps dotfiles. It claims home and its dot-folders, and nothing else.
fn claims(checkout: &Checkout, path: &Path, request: &Request) -> bool {
    let first = || path.strip_prefix(checkout.root()).ok()?.iter().next();
    request.home() != Some(checkout.root())
        || first().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn as_dotfiles(checkout: Checkout, path: &Path, request: &Request) -> Option<Checkout> {
    if request.home() != Some(checkout.root()) {
        return Some(checkout);
    }
    let message = "the repo at your home folder looks like dotfiles; cd into a project, or pin the \
                   home folder if you mean it";
    claims(&checkout, path, request)
        .then(|| checkout.with_weakness(Warning::new(Warning::DOTFILES_REPO, message)))
}
