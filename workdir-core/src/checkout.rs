use std::ffi::OsStr;
use std::panic::UnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use crate::{Warning, paths};

/// What git keeps in a checkout's own git folder until a merge, pick or rebase is finished.
const MERGE_MARKERS: [&str; 5] =
    ["MERGE_HEAD", "CHERRY_PICK_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply"];

/// One working tree of a project, or a bare repository.
#[derive(Clone, Debug)]
pub struct Checkout {
    root: PathBuf,
    vcs: &'static str,
    main: Option<PathBuf>,
    git_dir: Option<PathBuf>,
    common_git_dir: Option<PathBuf>,
    git_acts_on: Option<PathBuf>,
    branch: Option<String>,
    superproject: Option<Lazy<PathBuf>>,
    remote: Option<Lazy<String>>,
    settings_changed: Option<SystemTime>,
    weakness: Option<Warning>,
}

/// A value that most calls never need, and so is read on first use.
type Lazy<T> = Arc<LazyLock<Option<T>, Box<dyn FnOnce() -> Option<T> + Send + UnwindSafe>>>;

/// Two checkouts are the same if their top folders are.
impl PartialEq for Checkout {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl Eq for Checkout {}

impl Checkout {
    /// A healthy checkout at `root`, kept by `vcs`, such as `"git"`.
    pub fn new(root: impl Into<PathBuf>, vcs: &'static str) -> Self {
        Self {
            root: root.into(),
            vcs,
            main: None,
            git_dir: None,
            common_git_dir: None,
            git_acts_on: None,
            branch: None,
            superproject: None,
            remote: None,
            settings_changed: None,
            weakness: None,
        }
    }

    /// Makes this a worktree of `main`.
    #[must_use]
    pub fn with_main(mut self, main: impl Into<PathBuf>) -> Self {
        self.main = Some(main.into());
        self
    }

    /// Names its own git folder and the one that its project shares, with symlinks resolved. They
    /// differ only for a linked worktree.
    #[must_use]
    pub fn with_git_dirs(self, own: PathBuf, common: PathBuf) -> Self {
        Self { git_dir: Some(own), common_git_dir: Some(common), ..self }
    }

    /// Says that git, run here, acts on the checkout at `other`. `why` becomes its weakness.
    #[must_use]
    pub fn with_git_acting_on(mut self, other: PathBuf, why: String) -> Self {
        self.git_acts_on = Some(other);
        self.with_weakness(Warning::new(Warning::GIT_ELSEWHERE, why))
    }

    /// The other checkout that git acts on when it is run here, if it does.
    pub fn git_acts_on(&self) -> Option<&Path> {
        self.git_acts_on.as_deref()
    }

    /// Names the branch that is checked out.
    #[must_use]
    pub fn with_branch(mut self, branch: Option<String>) -> Self {
        self.branch = branch;
        self
    }

    /// Says how to find the superproject from the root, should anyone ask for it.
    #[must_use]
    pub fn with_superproject_from(mut self, find: fn(&Path) -> Option<PathBuf>) -> Self {
        let root = self.root.clone();
        self.superproject = Some(Arc::new(LazyLock::new(Box::new(move || find(&root)))));
        self
    }

    /// Says how to read the [remote](Self::remote), should anyone ask for it.
    #[must_use]
    pub fn with_remote_from(
        mut self,
        read: impl FnOnce() -> Option<String> + Send + UnwindSafe + 'static,
    ) -> Self {
        self.remote = Some(Arc::new(LazyLock::new(Box::new(read))));
        self
    }

    /// Says when the settings that hold its remote last changed.
    #[must_use]
    pub fn with_settings_changed(self, settings_changed: Option<SystemTime>) -> Self {
        Self { settings_changed, ..self }
    }

    /// When the settings that hold its remote last changed, if that is known.
    pub fn settings_changed(&self) -> Option<SystemTime> {
        self.settings_changed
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

    /// Whether it is a linked worktree, a jj workspace or an `hg share`, and not the main checkout.
    pub fn is_worktree(&self) -> bool {
        self.main() != self.root
    }

    /// Whether both are checkouts of one project. It reads nothing from the disk.
    ///
    /// Comparing [`main`](Self::main) is not enough. A git folder made with `--separate-git-dir`
    /// does not say where its main checkout is, so its worktrees name the git folder instead.
    pub fn shares_project_with(&self, other: &Self) -> bool {
        self.main() == other.main()
            || (self.common_git_dir.is_some() && self.common_git_dir == other.common_git_dir)
    }

    /// Whether it is a linked worktree, and `main` is its project's main checkout.
    pub fn is_worktree_of(&self, main: &Self) -> bool {
        self.is_worktree() && !main.is_worktree() && self.shares_project_with(main)
    }

    /// Whether a git merge, squash, cherry-pick or rebase is unfinished here. Each call reads the
    /// disk.
    pub fn is_merging(&self) -> bool {
        let Some(git_dir) = &self.git_dir else { return false };
        MERGE_MARKERS.iter().any(|marker| git_dir.join(marker).exists())
    }

    /// Whether it is a project of its own inside `top`, and neither a worktree of `top` nor a
    /// submodule.
    pub fn is_separate_from(&self, top: &Self) -> bool {
        !self.shares_project_with(top) && self.superproject().is_none()
    }

    /// The name that all of the project's checkouts share.
    pub fn project(&self) -> &OsStr {
        project_name(self.main())
    }

    /// The branch that is checked out, if there is one.
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// `origin`, or else the only remote, as `host/owner/name`. It never holds a credential.
    pub fn remote(&self) -> Option<&str> {
        self.remote.as_ref()?.as_deref()
    }

    /// The checkout that has this one as a submodule.
    pub fn superproject(&self) -> Option<&Path> {
        self.superproject.as_ref()?.as_deref()
    }

    /// Why this checkout cannot be trusted, if it cannot.
    pub fn weakness(&self) -> Option<&Warning> {
        self.weakness.as_ref()
    }

    /// Whether its weakness is the one with this code.
    pub fn has_weakness(&self, code: &str) -> bool {
        self.weakness().is_some_and(|weakness| weakness.code() == code)
    }

    /// Whether it has no weakness.
    pub fn is_healthy(&self) -> bool {
        self.weakness.is_none()
    }
}

/// The name of the project whose main checkout or bare repository is `main`. It is `box` for `box`,
/// `box.git`, `box/.git` and `box/.bare`.
pub fn project_name(main: &Path) -> &OsStr {
    let name = paths::last_part(main);
    match main.parent() {
        Some(parent) if name == ".git" || name == ".bare" => paths::last_part(parent),
        _ if main.extension().is_some_and(|suffix| suffix == "git") => {
            main.file_stem().unwrap_or(name)
        }
        _ => name,
    }
}
