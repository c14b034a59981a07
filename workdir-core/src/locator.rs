use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Request, Warning};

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

    /// Whether `folder` is a parent of repos even if it is a checkout itself.
    fn is_parent(&self, folder: &Path, request: &Request) -> bool {
        request.home() == Some(folder)
    }
}

/// A working copy, or a bare repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    root: PathBuf,
    vcs: &'static str,
    main: Option<PathBuf>,
    superproject: Option<PathBuf>,
    weakness: Option<Warning>,
}

impl Checkout {
    /// A healthy checkout at `root`, kept by `vcs`, such as `"git"`.
    pub fn new(root: impl Into<PathBuf>, vcs: &'static str) -> Self {
        Self { root: root.into(), vcs, main: None, superproject: None, weakness: None }
    }

    /// Makes this a worktree of `main`.
    #[must_use]
    pub fn with_main(mut self, main: impl Into<PathBuf>) -> Self {
        self.main = Some(main.into());
        self
    }

    /// Makes this a submodule of `superproject`.
    #[must_use]
    pub fn with_superproject(mut self, superproject: impl Into<PathBuf>) -> Self {
        self.superproject = Some(superproject.into());
        self
    }

    /// Marks this as a checkout that earns only a low answer. The first weakness is kept.
    #[must_use]
    pub fn with_weakness(mut self, weakness: Warning) -> Self {
        self.weakness.get_or_insert(weakness);
        self
    }

    /// The top folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The version control system: `git`, `jj`, `hg` or `sapling`.
    pub fn vcs(&self) -> &'static str {
        self.vcs
    }

    /// A worktree's main checkout or bare repository; for any other checkout, its own root.
    pub fn main(&self) -> &Path {
        self.main.as_deref().unwrap_or(&self.root)
    }

    /// The checkout that has this one as a submodule.
    pub fn superproject(&self) -> Option<&Path> {
        self.superproject.as_deref()
    }

    /// Why this checkout cannot be trusted, if it cannot.
    pub fn weakness(&self) -> Option<&Warning> {
        self.weakness.as_ref()
    }

    /// Whether it has no weakness.
    pub fn is_healthy(&self) -> bool {
        self.weakness.is_none()
    }
}

/// The checkouts found under a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    repos: Vec<(PathBuf, SystemTime)>,
    cut_short: bool,
}

impl Scan {
    /// A scan that found these roots, each with the time that it last changed.
    pub fn new(mut repos: Vec<(PathBuf, SystemTime)>) -> Self {
        repos.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.as_os_str().cmp(b.0.as_os_str())));
        Self { repos, cut_short: false }
    }

    /// Says that the search stopped at its bound.
    #[must_use]
    pub fn cut_short(mut self) -> Self {
        self.cut_short = true;
        self
    }

    /// The roots and their times, most recently changed first.
    pub fn repos(&self) -> &[(PathBuf, SystemTime)] {
        &self.repos
    }

    /// Whether there may be more.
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
            Warning::new("scan-cut-short", message)
        })
    }
}
