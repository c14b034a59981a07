//! A git folder, and what its config says about its working tree. gix-discover reads no config.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gix_discover::upwards::{Options, TrustPolicy};
use workdir_core::files::{self, KIB, MIB};
use workdir_core::{Checkout, Request, Warning, display, paths, platform};

use crate::{git_config, remote};

/// The keys that git accepts under `[extensions]`.
const EXTENSIONS: [&str; 10] = [
    "compatObjectFormat",
    "noop",
    "noop-v1",
    "objectFormat",
    "partialClone",
    "preciousObjects",
    "refStorage",
    "relativeWorktrees",
    "submodulePathConfig",
    "worktreeConfig",
];

/// A valid git folder, with symlinks resolved.
#[derive(Clone)]
pub(super) struct GitDir {
    path: PathBuf,
    /// The main git folder, when this one belongs to a linked worktree.
    common: Option<PathBuf>,
    branch: Option<String>,
    /// The project's config, if it is one of the few that could move the working tree, or that
    /// has extensions.
    config: Option<Vec<u8>>,
    config_changed: Option<SystemTime>,
}

/// Where config puts the working tree.
pub(super) enum Tree {
    Bare,
    At(PathBuf),
    Unsaid,
}

impl GitDir {
    /// Opens a git folder, a `.git` file or a symlink to either. `metadata` is the path's own.
    pub(super) fn open(path: &Path, metadata: &Metadata) -> Option<Self> {
        let folder = if metadata.is_dir() {
            path.to_owned()
        } else if path.is_file() {
            let target = gix_discover::parse::gitdir(&files::read(path, 64 * KIB).ok()?).ok()?;
            platform::canonicalize(&path.parent()?.join(platform::native(&target))).ok()?
        } else {
            platform::canonicalize(path).ok()?
        };
        Self::open_folder(folder)
    }

    pub(super) fn open_folder(path: PathBuf) -> Option<Self> {
        // gix-discover accepts a HEAD of junk, and git does not.
        let head_file = path.join("HEAD");
        let head = String::from_utf8(files::read(&head_file, 4 * KIB).ok()?).unwrap_or_default();
        let reference = head.strip_prefix("ref:").map(str::trim);
        let names_commit = match reference {
            Some(name) => name.starts_with("refs/"),
            None => {
                head.get(..40).is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
            }
        };
        if !names_commit && !head_file.read_link().is_ok_and(|target| target.starts_with("refs")) {
            return None;
        }
        // This is read first, because gix-discover would wait for ever on a pipe.
        let common = match files::read(&path.join("commondir"), 64 * KIB) {
            Err(error) if files::is_absent(&error) => None,
            read => Some(resolve(&path, &read.ok()?)?),
        };
        if !is_git_folder(&path, common.is_some()) {
            return None;
        }
        let config =
            files::read_with_metadata(&common.as_ref().unwrap_or(&path).join("config"), 16 * MIB)
                .ok();
        let (config, metadata) = config.unzip();
        // With reftable, the file names no real branch.
        let branch = reference
            .and_then(|name| name.strip_prefix("refs/heads/"))
            .filter(|name| *name != ".invalid");
        Some(Self {
            branch: branch.map(str::to_owned),
            config: config.filter(|config| is_worth_parsing(&String::from_utf8_lossy(config))),
            config_changed: metadata.and_then(|metadata| metadata.modified().ok()),
            path,
            common,
        })
    }

    /// The main git folder, for a linked worktree's.
    fn common(&self) -> Option<Self> {
        Some(Self { path: self.common.clone()?, common: None, branch: None, ..self.clone() })
    }

    /// The top folders of the project's linked worktrees.
    pub(super) fn worktrees(git_dir: &Path, request: &Request) -> Vec<PathBuf> {
        let entries = git_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| worktree_of(&entry.path(), request)).collect()
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The checkout, when this was reached through `folder/.git`. If the repository is bare there
    /// is none: the folder is a container for it and its worktrees.
    pub(super) fn checkout_from(&self, folder: &Path, request: &Request) -> Option<Checkout> {
        match self.tree() {
            Tree::Bare if self.has_had_tree() && self.path.parent() == Some(folder) => {
                let message = format!(
                    "{} is marked bare, so git refuses to work on its files; if that is a \
                     mistake, run `git config core.bare false` there",
                    request.show(folder),
                );
                let weakness = Warning::new(Warning::MARKED_BARE, message);
                Some(self.checkout_at(folder, request).with_weakness(weakness))
            }
            Tree::Bare => None,
            Tree::At(root) if root != folder && root.join(".git").exists() => {
                let why = format!(
                    "git here acts on the files of {}, because of its `core.worktree` setting; \
                     `git config --show-origin core.worktree` says where to remove that",
                    display::show(&root, None),
                );
                Some(self.checkout_at(folder, request).with_git_acting_on(root, why))
            }
            Tree::At(root) => Some(self.checkout_at(&root, request)),
            Tree::Unsaid => {
                let checkout = self.checkout_at(folder, request);
                let Some(original) = self.original_of(folder) else { return Some(checkout) };
                let why = format!(
                    "this is a copy of the worktree {}, so git here changes that one's index and \
                     branch; make a real one with `git worktree add`",
                    display::show(&original, None),
                );
                Some(checkout.with_git_acting_on(original, why))
            }
        }
    }

    /// Whether files were checked out beside it. A repository that was made bare has no index.
    fn has_had_tree(&self) -> bool {
        self.path.ends_with(".git") && self.path.join("index").is_file()
    }

    /// The worktree that `folder` is a copy of. One that was moved has left none behind.
    fn original_of(&self, folder: &Path) -> Option<PathBuf> {
        self.common.as_ref()?;
        let line = files::read(&self.path.join("gitdir"), 64 * KIB).ok()?;
        if paths::from_bytes(line.trim_ascii_end()) == folder.join(".git") {
            return None;
        }
        let dot_git = resolve(&self.path, &line)?;
        let original = dot_git.parent()?;
        let leads_here = Self::open(&dot_git, &dot_git.metadata().ok()?)?.path == self.path;
        if !leads_here || paths::is_same_file(original, folder) {
            return None;
        }
        Some(original.to_owned())
    }

    /// The checkout, when this was reached from the inside.
    pub(super) fn own_checkout(&self, request: &Request) -> Checkout {
        let Some(common) = self.common() else {
            return self.checkout_at(&self.main_root(), request);
        };
        worktree_of(&self.path, request)
            .and_then(|root| self.checkout_from(&root, request))
            .unwrap_or_else(|| common.own_checkout(request))
    }

    pub(super) fn checkout_at(&self, root: &Path, request: &Request) -> Checkout {
        let common = self.common.as_ref().unwrap_or(&self.path).clone();
        let variables = git_config::variables(request);
        let mut checkout = Checkout::new(root, "git")
            .with_git_dirs(self.path.clone(), common.clone())
            .with_branch(self.branch.clone())
            .with_superproject_from(superproject)
            .with_remote_from(move || remote::read(&common, variables))
            .with_settings_changed(self.config_changed);
        if let Some(common) = self.common() {
            checkout = checkout.with_main(common.main_root());
        }
        if let Some(name) = self.unknown_extension() {
            let message = format!(
                "git refuses {}, which needs the unknown extension `{name}`; use the tool that \
                 made it",
                request.show(root),
            );
            checkout = checkout.with_weakness(Warning::new(Warning::UNKNOWN_EXTENSION, message));
        }
        checkout
    }

    /// Git heeds extensions only from version 1 of its format on.
    fn unknown_extension(&self) -> Option<String> {
        let config = git_config::parse(self.config.as_deref()?)?;
        if !matches!(config.integer("core.repositoryFormatVersion"), Ok(Some(1..))) {
            return None;
        }
        let is_known = |name: &str| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(name));
        let mut sections = config.sections_by_name("extensions")?;
        sections.find_map(|section| section.value_names().find(|name| !is_known(name)))
    }

    fn main_root(&self) -> PathBuf {
        match (self.tree(), self.path.parent()) {
            // A setting that points at another checkout does not make that the main one.
            (Tree::At(root), Some(parent))
                if self.path.ends_with(".git") && root.join(".git").exists() =>
            {
                parent.to_owned()
            }
            (Tree::At(root), _) => root,
            (Tree::Bare, Some(parent)) if self.has_had_tree() => parent.to_owned(),
            (Tree::Unsaid, Some(parent)) if self.path.ends_with(".git") => parent.to_owned(),
            _ => self.path.clone(),
        }
    }

    /// As git has it: includes do not count, and a linked worktree heeds only its own config.
    pub(super) fn tree(&self) -> Tree {
        let Some(shared) = self.config.as_deref().and_then(git_config::parse) else {
            return Tree::Unsaid;
        };
        let per_worktree = matches!(shared.boolean("extensions.worktreeConfig"), Ok(Some(true)));
        let own = if per_worktree {
            git_config::read_alone(&self.path.join("config.worktree"))
        } else {
            None
        };
        let shared = if self.common.is_none() { Some(shared) } else { None };
        let configs = [own, shared];
        let configs = || configs.iter().flatten();
        if configs().find_map(|config| config.boolean("core.bare").ok()?) == Some(true) {
            return Tree::Bare;
        }
        let root = configs().find_map(|config| config.string("core.worktree"));
        let root = root.and_then(|root| {
            platform::canonicalize(&self.path.join(paths::from_bytes(&root))).ok()
        });
        root.map_or(Tree::Unsaid, Tree::At)
    }
}

/// Whether gix-discover takes this for a git folder.
fn is_git_folder(path: &Path, is_linked: bool) -> bool {
    // gix-discover reads this file, and would wait for ever if it were a pipe.
    if is_linked && !path.join("gitdir").is_file() {
        return false;
    }
    if std::env::current_dir().is_ok() {
        return gix_discover::is_git(path).is_ok();
    }
    // `is_git` fails once the process's own folder is deleted, but a search can be given another.
    // Ownership is judged apart, because `safe.directory` may excuse it.
    let options = Options {
        current_dir: Some(path),
        trust: TrustPolicy::Assume(gix_sec::Trust::Full),
        ..Options::default()
    };
    gix_discover::upwards_opts(path, options)
        .is_ok_and(|(found, _)| found.into_repository_and_work_tree_directories().0 == path)
}

/// Most configs say only `bare = false`, and are not worth parsing.
fn is_worth_parsing(config: &str) -> bool {
    let config = config.to_ascii_lowercase();
    config.contains("worktree")
        || config.contains("[extensions]")
        || config.matches("bare").count() != config.matches("bare = false").count()
}

/// The existing path that a one-line file in `folder` holds.
fn resolve(folder: &Path, line: &[u8]) -> Option<PathBuf> {
    platform::canonicalize(&parse_path(folder, line)).ok()
}

/// The same, for the file `name` in `folder`.
pub(super) fn pointer(folder: &Path, name: &str) -> Option<PathBuf> {
    platform::canonicalize(&read_path(folder, name)?).ok()
}

/// The path in that file, which need not exist.
fn read_path(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(parse_path(folder, &files::read(&folder.join(name), 64 * KIB).ok()?))
}

fn parse_path(folder: &Path, line: &[u8]) -> PathBuf {
    folder.join(platform::native(&paths::from_bytes(line.trim_ascii_end())))
}

/// The top folder of the worktree whose own git folder this is.
fn worktree_of(git_dir: &Path, request: &Request) -> Option<PathBuf> {
    let dot_git = read_path(git_dir, "gitdir")?;
    if !request.reaches(dot_git.parent()?) {
        return None;
    }
    Some(platform::canonicalize(&dot_git).ok()?.parent()?.to_owned())
}

/// The checkout above `root` whose `.gitmodules` lists it.
fn superproject(root: &Path) -> Option<PathBuf> {
    let above = root.ancestors().skip(1).find(|folder| folder.join(".git").exists())?;
    let modules = git_config::read_alone(&above.join(".gitmodules"))?;
    let mut paths =
        modules.sections_by_name("submodule")?.filter_map(|section| section.value("path"));
    paths
        .any(|path| paths::normalize(&above.join(paths::from_bytes(&path))) == root)
        .then(|| above.to_owned())
}
