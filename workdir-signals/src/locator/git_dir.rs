//! A git folder, and what its config says about its working tree. gix-discover reads no config.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gix_discover::upwards::{Options, TrustPolicy};
use workdir_core::support::files::{self, KIB, MIB};
use workdir_core::support::paths;
use workdir_core::{Checkout, Request};

/// A valid git folder, with symlinks resolved.
pub(super) struct GitDir {
    path: PathBuf,
    /// The main git folder, when this one belongs to a linked worktree.
    common: Option<PathBuf>,
}

/// Where config puts the working tree.
pub(super) enum Tree {
    Bare,
    At(PathBuf),
    Unsaid,
}

impl GitDir {
    /// Opens a git folder, a `.git` file or a symlink to either. `metadata` is the path's own.
    pub(super) fn open(path: &Path, metadata: &Metadata, request: &Request) -> Option<Self> {
        let folder = match metadata.is_dir() {
            true => path.to_owned(),
            false if path.is_file() => {
                gix_discover::path::from_gitdir_file(path).ok()?.canonicalize().ok()?
            }
            false => path.canonicalize().ok()?,
        };
        Self::open_folder(folder, request)
    }

    pub(super) fn open_folder(path: PathBuf, request: &Request) -> Option<Self> {
        // gix-discover accepts a HEAD of junk, and git does not.
        let head = path.join("HEAD");
        let is_link = || head.read_link().is_ok_and(|target| target.starts_with("refs"));
        let names_commit = |text: &[u8]| match text.strip_prefix(b"ref:") {
            Some(name) => name.trim_ascii_start().starts_with(b"refs/"),
            None => text.get(..40).is_some_and(|id| id.iter().all(u8::is_ascii_hexdigit)),
        };
        if !files::read(&head, 4 * KIB).is_ok_and(|text| names_commit(&text) || is_link()) {
            return None;
        }
        let options = Options {
            current_dir: Some(request.cwd()).filter(|cwd| cwd.is_absolute()).or(Some(&path)),
            // Ownership is judged apart, because `safe.directory` may excuse it.
            trust: TrustPolicy::Assume(gix_sec::Trust::Full),
            ..Options::default()
        };
        let (found, _) = gix_discover::upwards_opts(&path, options).ok()?;
        let is_linked = matches!(found, gix_discover::repository::Path::LinkedWorkTree { .. });
        if found.into_repository_and_work_tree_directories().0 != path {
            return None;
        }
        let common = is_linked.then(|| pointer(&path.join("commondir"))).flatten();
        Some(Self { path, common })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The checkout, when this was reached through `folder/.git`.
    pub(super) fn checkout_from(&self, folder: &Path) -> Checkout {
        match self.tree() {
            Tree::Bare => self.checkout_at(&self.path),
            Tree::At(root) => self.checkout_at(&root),
            Tree::Unsaid => self.checkout_at(folder),
        }
    }

    /// The checkout, when this was reached from the inside.
    pub(super) fn own_checkout(&self) -> Checkout {
        let Some(common) = &self.common else { return self.checkout_at(&self.main_root()) };
        let worktree = pointer(&self.path.join("gitdir"))
            .and_then(|dot_git| Some(dot_git.parent()?.to_owned()));
        worktree.map_or_else(
            || Self { path: common.clone(), common: None }.own_checkout(),
            |root| self.checkout_from(&root),
        )
    }

    pub(super) fn checkout_at(&self, root: &Path) -> Checkout {
        let checkout = Checkout::new(root, "git");
        match &self.common {
            Some(common) => {
                checkout.with_main(Self { path: common.clone(), common: None }.main_root())
            }
            None => checkout,
        }
    }

    fn main_root(&self) -> PathBuf {
        match (self.tree(), self.path.parent()) {
            (Tree::At(root), _) => root,
            (Tree::Unsaid, Some(parent)) if self.path.ends_with(".git") => parent.to_owned(),
            _ => self.path.clone(),
        }
    }

    /// As git has it: includes do not count, and a linked worktree heeds only its own config.
    pub(super) fn tree(&self) -> Tree {
        let shared = self.common.as_deref().unwrap_or(&self.path).join("config");
        let Some(shared) = read_config(&shared, could_move_tree) else { return Tree::Unsaid };
        let per_worktree = matches!(shared.boolean("extensions.worktreeConfig"), Ok(Some(true)));
        let own = per_worktree
            .then(|| read_config(&self.path.join("config.worktree"), |_| true))
            .flatten();
        let configs = [own, Some(shared).filter(|_| self.common.is_none())];
        let configs = || configs.iter().flatten();
        if configs().find_map(|config| config.boolean("core.bare").ok()?) == Some(true) {
            return Tree::Bare;
        }
        let root = configs().find_map(|config| config.string("core.worktree"));
        let root =
            root.and_then(|root| self.path.join(OsStr::from_bytes(&root)).canonicalize().ok());
        root.map_or(Tree::Unsaid, Tree::At)
    }
}

/// Most configs say only `bare = false`, and are not worth parsing.
fn could_move_tree(config: &str) -> bool {
    let config = config.to_ascii_lowercase();
    config.contains("worktree")
        || config.matches("bare").count() != config.matches("bare = false").count()
}

fn read_config(path: &Path, is_worth_parsing: fn(&str) -> bool) -> Option<gix_config::File> {
    let bytes = files::read(path, 16 * MIB)
        .ok()
        .filter(|bytes| is_worth_parsing(&String::from_utf8_lossy(bytes)))?;
    gix_config::File::from_bytes_no_includes(
        &bytes,
        gix_config::file::Metadata::api(),
        Default::default(),
    )
    .ok()
}

/// The existing path that a one-line file such as `commondir` holds.
fn pointer(file: &Path) -> Option<PathBuf> {
    gix_discover::path::from_plain_file_relative_to_file(file)?.ok()?.canonicalize().ok()
}

/// The checkout above `root` whose `.gitmodules` lists it.
pub(super) fn superproject(root: &Path) -> Option<&Path> {
    let above = root.ancestors().skip(1).find(|folder| folder.join(".git").exists())?;
    let modules = read_config(&above.join(".gitmodules"), |_| true)?;
    let mut paths =
        modules.sections_by_name("submodule")?.filter_map(|section| section.value("path"));
    paths
        .any(|path| paths::normalize(&above.join(OsStr::from_bytes(&path))) == root)
        .then_some(above)
}

/// Whether git would take a variable's value as true.
pub(super) fn is_true(value: &OsStr) -> bool {
    !["0", "false", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no))
}
