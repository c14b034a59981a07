use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Checkout, Request, Warning};

/// Knows what a checkout is. Paths are absolute, with symlinks resolved.
pub trait Locator: Send + Sync {
    /// The nearest checkout that holds `path`, which need not exist.
    fn holding(&self, path: &Path, request: &Request) -> Option<Checkout>;

    /// The checkouts that lie under `folder`, from a search of bounded cost.
    fn under(&self, folder: &Path, request: &Request) -> Scan;

    /// The checkout that a command started in `folder` would act on. Unlike
    /// [`holding`](Self::holding), this may depend on variables such as `GIT_DIR`.
    fn standing_in(&self, folder: &Path, request: &Request) -> Option<Checkout> {
        self.holding(folder, request)
    }

    /// The top folders of the checkouts that deleting `folder` would take. This may search deeper
    /// than [`under`](Self::under).
    fn inside(&self, folder: &Path, request: &Request) -> Vec<PathBuf> {
        self.under(folder, request).repos.into_iter().map(|(root, _)| root).collect()
    }

    /// The checkout, healthy or weak, that a session touches by using `path`, whose symlinks need
    /// not be resolved. A dependency or a cache may lie in a checkout without being work in it.
    fn touched_by(&self, path: &Path, request: &Request) -> Option<Checkout> {
        self.holding(&crate::paths::real(path), request)
    }

    /// The top folders of the linked worktrees of the project whose main checkout is `main`.
    fn worktrees_of(&self, _main: &Path, _request: &Request) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the user wants nothing of `path` to be stored.
    fn ignores(&self, _path: &Path, _request: &Request) -> bool {
        false
    }

    /// Why the request's variables would send a command in `checkout` to another repo, if they
    /// would.
    fn redirection(&self, _checkout: &Checkout, _request: &Request) -> Option<Warning> {
        None
    }

    /// Whether `folder` is a parent of repos even if it is a checkout itself.
    fn is_parent(&self, folder: &Path, request: &Request) -> bool {
        request.home() == Some(folder)
    }
}

/// The checkouts found under a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    repos: Vec<(PathBuf, SystemTime)>,
    cut_short: bool,
    has_deeper_folders: bool,
}

impl Scan {
    /// A scan that found these roots, each with the time that it last changed.
    pub fn new(mut repos: Vec<(PathBuf, SystemTime)>) -> Self {
        repos.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.as_os_str().cmp(b.0.as_os_str())));
        Self { repos, ..Self::default() }
    }

    /// Says that the search stopped at its bound.
    #[must_use]
    pub fn cut_short(mut self) -> Self {
        self.cut_short = true;
        self
    }

    /// Says that there are folders below the depth that the search goes to.
    #[must_use]
    pub fn with_deeper_folders(mut self) -> Self {
        self.has_deeper_folders = true;
        self
    }

    /// Whether it saw every folder, so that there is no other checkout.
    pub fn is_complete(&self) -> bool {
        !self.cut_short && !self.has_deeper_folders
    }

    /// The roots and their times, most recently changed first.
    pub fn repos(&self) -> &[(PathBuf, SystemTime)] {
        &self.repos
    }

    /// Whether it stopped at its bound on entries.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// The warning that a scan of `folder` earns if it was cut short.
    pub fn warning(&self, folder: &Path, request: &Request) -> Option<Warning> {
        self.cut_short.then(|| {
            let message = format!(
                "{} holds too many entries, so the scan for repos was cut short; ask from a \
                 folder closer to the repo",
                request.show(folder)
            );
            Warning::new(Warning::SCAN_CUT_SHORT, message)
        })
    }
}
