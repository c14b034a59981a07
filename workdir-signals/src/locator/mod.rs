//! Finding checkouts on disk. Git is the judge on every healthy layout; where git would act on a
//! repo that the user probably does not mean, the checkout is marked weak.

mod git_dir;
mod git_variables;
mod ignore;
mod scan;
mod trust;
mod walk;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use workdir_core::support::paths;
use workdir_core::{Checkout, Locator, Request, Scan, Warning};

use self::ignore::Ignore;
#[cfg(feature = "agents")]
pub(crate) use self::walk::{CLAUDE_WORKTREES, LEFTOVER_WORKTREE};
use crate::Config;

pub(crate) struct FileSystem {
    workspace_roots: Vec<PathBuf>,
    ignore: Ignore,
}

impl FileSystem {
    pub(crate) fn new(config: &Config) -> Self {
        Self { workspace_roots: config.workspace_roots(), ignore: Ignore::new(config.ignore()) }
    }

    /// The roots, with their symlinks unresolved.
    pub(crate) fn workspace_roots(&self, request: &Request) -> impl Iterator<Item = PathBuf> {
        let roots = self
            .workspace_roots
            .iter()
            .map(|root| paths::expand_home(root, request.home()).into_owned());
        roots.filter(|root| root.is_absolute())
    }

    #[cfg(feature = "session")]
    pub(crate) fn ignores(&self, path: &Path, request: &Request) -> bool {
        self.ignore.covers(path, request)
    }

    /// The checkout that a call touches by naming `path`, whose symlinks may be unresolved.
    #[cfg(feature = "session")]
    pub(crate) fn touched(&self, path: &Path, request: &Request) -> Option<Checkout> {
        let real = Some(path).filter(|path| !self.ignores(path, request)).map(paths::real)?;
        let leads_to_ignored = real != path && self.ignores(&real, request);
        self.holding(&real, request).filter(|_| !leads_to_ignored)
    }
}

impl Locator for FileSystem {
    fn holding(&self, path: &Path, request: &Request) -> Option<Checkout> {
        as_dotfiles(walk::nearest(path, request)?.checkout, path, request)
    }

    fn standing_in(&self, folder: &Path, request: &Request) -> Option<Checkout> {
        let found =
            walk::nearest(folder, request).filter(|found| claims(&found.checkout, folder, request));
        let checkout = git_variables::apply(found, folder, request)
            .and_then(|checkout| as_dotfiles(checkout, folder, request));
        match checkout {
            Some(checkout) if !folder.is_dir() => {
                let message = format!(
                    "{} has been deleted; cd to a folder that exists",
                    request.show(folder)
                );
                Some(checkout.with_weakness(Warning::new("cwd-deleted", message)))
            }
            Some(checkout) => Some(checkout),
            None => self.through_symlink(folder, request),
        }
    }

    fn under(&self, folder: &Path, request: &Request) -> Scan {
        scan::under(folder, &self.ignore, request)
    }

    fn is_parent(&self, folder: &Path, request: &Request) -> bool {
        request.home() == Some(folder)
            || self.workspace_roots(request).any(|root| is_same_folder(&root, folder))
    }
}

impl FileSystem {
    /// The checkout that the shell believes it is in, having followed a symlink out of it.
    fn through_symlink(&self, folder: &Path, request: &Request) -> Option<Checkout> {
        let shown = request
            .var("PWD")
            .map(Path::new)
            .filter(|shown| shown.is_absolute() && *shown != folder)?;
        let shown = Some(paths::normalize(shown)).filter(|shown| is_same_folder(shown, folder))?;
        let checkout = shown
            .ancestors()
            .skip(1)
            .find_map(|above| self.holding(&paths::real(above), request))?;
        let message = format!(
            "only a symlink leads from {} to {}, where git finds no repo; cd back into the repo",
            paths::name(checkout.root()),
            request.show(folder),
        );
        claims(&checkout, &shown, request)
            .then(|| checkout.with_weakness(Warning::new("cwd-via-symlink", message)))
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
    let message = "the repo at your home folder looks like dotfiles; cd into a project, or run \
                   `workdir bind ~` if you mean it";
    claims(&checkout, path, request)
        .then(|| checkout.with_weakness(Warning::new("dotfiles-repo", message)))
}

fn is_same_folder(a: &Path, b: &Path) -> bool {
    let identity =
        |path: &Path| path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}
