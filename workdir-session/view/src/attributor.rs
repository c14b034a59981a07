//! Which project a path from a transcript belongs to, even if its checkout has since gone.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::FileType;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use workdir_core::{Checkout, Confidence, Locator, Request, Warning, paths};
use workdir_session::KnownCheckout;

use crate::View;
use crate::cache::{Cache, hash};
use crate::remotes::{Clones, InView};

/// A checkout as it was, and the project that it is filed under today.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Attribution {
    pub(super) checkout: PathBuf,
    pub(super) main: PathBuf,
    /// The best band that the evidence for this placing allows.
    pub(super) band: Confidence,
}

/// What the disk and the known checkouts say about a folder.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Location {
    Resolved(Arc<Attribution>),
    /// The folder is gone, and only the other transcripts can place it. `around` is the meta-repo
    /// that encloses it, at low.
    Gone {
        folder: PathBuf,
        around: Option<Arc<Attribution>>,
    },
}

/// What all the missing entries of one folder have in common.
struct Missing {
    real_folder: PathBuf,
    holder: Option<Holder>,
}

/// A checkout that holds a path.
struct Holder {
    checkout: Checkout,
    main: PathBuf,
    belongs_to_tool: bool,
}

pub(super) struct Attributor<'a> {
    view: &'a View<'a>,
    request: &'a Request,
    /// What each path has held, latest first.
    known: HashMap<&'a Path, Vec<&'a KnownCheckout>>,
    clones: HashMap<&'a str, Clones<'a>>,
    /// Longest first, and only those whose old place is gone.
    moved: Vec<(PathBuf, PathBuf)>,
    meta_repos: Mutex<HashMap<PathBuf, bool>>,
    /// By folder, the checkout that holds it. Each thread asks about the same ones.
    holders: Mutex<HashMap<OsString, Option<Arc<Holder>>>>,
    /// By folder, what is known of the entries that it no longer has.
    missing: Mutex<HashMap<OsString, Arc<Missing>>>,
    /// What is at each path, since a look at the disk costs far more than a lock.
    kinds: Mutex<Cache<Result<FileType, ErrorKind>>>,
    /// The known main checkouts whose git folder is elsewhere.
    kept_apart: OnceLock<Vec<Checkout>>,
}

impl<'a> Attributor<'a> {
    pub(super) fn new(
        view: &'a View<'a>,
        request: &'a Request,
        known: &'a [KnownCheckout],
    ) -> Self {
        let expand = |path: PathBuf| paths::expand_home(&path, request.home()).into_owned();
        let moved = view.moved.iter().cloned().map(|(old, new)| (expand(old), expand(new)));
        let mut moved: Vec<_> = moved
            .filter(|(old, _)| old.has_root() && request.reaches(old) && !old.join(".git").exists())
            .collect();
        moved.sort_by_key(|(old, _)| std::cmp::Reverse(old.as_os_str().len()));
        let mut by_path = HashMap::<_, Vec<_>>::new();
        for checkout in known {
            by_path.entry(checkout.path()).or_default().push(checkout);
        }
        let clones = Clones::by_remote(known);
        Self {
            view,
            request,
            known: by_path,
            clones,
            moved,
            meta_repos: Mutex::default(),
            holders: Mutex::default(),
            missing: Mutex::default(),
            kinds: Mutex::new(Cache::new()),
            kept_apart: OnceLock::new(),
        }
    }

    /// The checkouts that have been seen at `root`, latest first.
    pub(super) fn seen_at(&self, root: &Path) -> &[&'a KnownCheckout] {
        self.known.get(root).map_or(&[], Vec::as_slice)
    }

    /// Whether a project with this remote has left a place where it was seen.
    pub(super) fn has_moved(&self, remote: &str) -> bool {
        let look = |main: &Path| self.checkout_at(main);
        self.clones.get(remote).is_some_and(|clones| clones.has_lost_one(remote, &look))
    }

    /// What kind of file is at `path`, without following a link there.
    pub(super) fn kind_of(&self, path: &Path) -> Result<FileType, ErrorKind> {
        let lock = || self.kinds.lock().unwrap_or_else(PoisonError::into_inner);
        let key = hash(path.as_os_str());
        if let Some(known) = lock().get(key) {
            return known;
        }
        let kind = path.symlink_metadata().map(|it| it.file_type()).map_err(|error| error.kind());
        lock().keep(key, kind)
    }

    pub(super) fn ignores(&self, path: &Path) -> bool {
        self.view.file_system.ignores(path, self.request)
    }

    pub(super) fn checkout_at(&self, root: &Path) -> Option<Checkout> {
        self.view.locator.holding(root, self.request).filter(|checkout| checkout.root() == root)
    }

    pub(super) fn locate(&self, folder: &Path) -> Option<Location> {
        let folder = self.request.real(&self.follow_move(folder));
        if self.ignores(&folder) || !self.request.reaches(&folder) {
            return None;
        }
        let lock = || self.holders.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(folder.as_os_str()).cloned();
        let holder = known.unwrap_or_else(|| {
            let holder = self.holder_of(&folder).map(Arc::new);
            lock().insert(folder.clone().into(), holder.clone());
            holder
        });
        let exists = folder.exists();
        self.locate_in(holder.as_deref(), folder, exists)
    }

    /// The same, for a path that is known not to exist. Sessions name thousands that they made and
    /// deleted, and the way up is the same for all that were in one folder.
    pub(super) fn locate_missing(&self, path: &Path) -> Option<Location> {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return self.locate(path);
        };
        let Some(missing) = self.missing_in(folder, path) else { return self.locate(path) };
        let real = missing.real_folder.join(name);
        if self.ignores(&real) {
            return None;
        }
        self.locate_in(missing.holder.as_ref(), real, false)
    }

    /// Gives `None` where the name of the entry, `path`, may matter.
    fn missing_in(&self, folder: &Path, path: &Path) -> Option<Arc<Missing>> {
        if self.moved.iter().any(|(old, _)| path.starts_with(old)) {
            return None;
        }
        let lock = || self.missing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(folder.as_os_str()) {
            return Some(Arc::clone(known));
        }
        let real = self.request.real(path);
        let real_folder = real.parent()?.to_owned();
        // A repo at the home folder holds only the entries whose names start with a dot.
        if self.request.home() == Some(&real_folder) || !self.request.is_dir(&real_folder) {
            return None;
        }
        let missing = Arc::new(Missing { real_folder, holder: self.holder_of(&real) });
        lock().insert(folder.into(), Arc::clone(&missing));
        Some(missing)
    }

    fn holder_of(&self, path: &Path) -> Option<Holder> {
        let checkout = self.view.locator.holding(path, self.request)?;
        Some(Holder {
            main: self.main_of(&checkout),
            belongs_to_tool: self.view.file_system.belongs_to_tool(&checkout, self.request),
            checkout,
        })
    }

    fn locate_in(
        &self,
        holder: Option<&Holder>,
        folder: PathBuf,
        exists: bool,
    ) -> Option<Location> {
        let is_deeper = |root: &&Path| {
            holder.is_none_or(|holder| paths::is_under(root, holder.checkout.root()))
        };
        let removed =
            folder.ancestors().take_while(is_deeper).find_map(|root| self.seen_at(root).first());
        if let Some(place) = removed.and_then(|removed| self.place_removed(removed)) {
            return Some(Location::Resolved(Arc::new(place)));
        }
        let is_gone = removed.is_some() || !exists;
        let Some(Holder { checkout: holder, main, belongs_to_tool }) = holder else {
            return is_gone.then_some(Location::Gone { folder, around: None });
        };
        if *belongs_to_tool {
            return None;
        }
        let place = |checkout: &Path, band| {
            Arc::new(Attribution { checkout: checkout.to_owned(), main: main.clone(), band })
        };
        Some(match holder.weakness().map(Warning::code) {
            // An agent removes its worktrees after use; at the time, this one was healthy.
            Some(Warning::LEFTOVER_WORKTREE) => {
                let worktree =
                    folder.ancestors().find(|path| path.ancestors().nth(3) == Some(holder.root()));
                Location::Resolved(place(worktree.unwrap_or(&folder), Confidence::Medium))
            }
            Some(_) => Location::Resolved(place(holder.root(), Confidence::Low)),
            None if is_gone && (removed.is_some() || self.is_meta_repo(holder)) => {
                Location::Gone { around: Some(place(holder.root(), Confidence::Low)), folder }
            }
            None => Location::Resolved(place(holder.root(), Confidence::Medium)),
        })
    }

    /// A git folder that `--separate-git-dir` made does not name its main checkout, so a worktree
    /// can find that only among the known ones.
    pub(super) fn main_of(&self, checkout: &Checkout) -> PathBuf {
        if checkout.main().join(".git").exists() {
            return checkout.main().to_owned();
        }
        let kept_apart = self.kept_apart.get_or_init(|| {
            let known = self.view.known.iter().filter(|known| known.path() == known.main());
            let apart = known.filter(|known| known.path().join(".git").is_file());
            apart.filter_map(|known| self.checkout_at(known.path())).collect()
        });
        let main = kept_apart.iter().find(|main| main.shares_project_with(checkout));
        main.unwrap_or(checkout).main().to_owned()
    }

    fn follow_move(&self, path: &Path) -> PathBuf {
        let moved =
            self.moved.iter().find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
        moved.unwrap_or_else(|| path.to_owned())
    }

    /// A checkout that was seen alive belongs to its main checkout, or failing that to the one
    /// project that has its remote.
    pub(super) fn place_removed(&self, removed: &KnownCheckout) -> Option<Attribution> {
        // A path can be taken over by another project, whose remote then differs.
        let is_same = |main: &Checkout| {
            main.remote().zip(removed.remote()).is_none_or(|(now, then)| now == then)
        };
        let main =
            self.checkout_at(&self.request.real(&self.follow_move(removed.main()))).filter(is_same);
        let main = main
            .map(|main| self.main_of(&main))
            .or_else(|| self.only_with_remote(removed.remote()?, None))?;
        Some(Attribution { checkout: removed.path().to_owned(), main, band: Confidence::Medium })
    }

    /// The main checkout of the one project, known or in view, that has this remote.
    pub(super) fn only_with_remote(
        &self,
        remote: &str,
        in_view: Option<&InView>,
    ) -> Option<PathBuf> {
        let look = |main: &Path| self.checkout_at(main);
        let known = self.clones.get(remote).map(|clones| clones.left(remote, &look));
        let shown = in_view.map(|in_view| in_view.with_remote(remote, &look));
        let mut fitting = known.into_iter().chain(shown).flatten();
        let only = fitting.next()?;
        if fitting.any(|other| other != only) {
            return None;
        }
        Some(only.clone())
    }

    /// The main checkouts of the known projects, and of those that a meta-repo holds.
    pub(super) fn projects(&self) -> HashSet<PathBuf> {
        let metas = self.meta_repos.lock().unwrap_or_else(PoisonError::into_inner);
        let children =
            metas.iter().filter(|(_, is_meta)| **is_meta).flat_map(|(top, _)| self.children(top));
        let known = self
            .known
            .values()
            .flatten()
            .map(|known| known.main().to_owned())
            .filter(|main| self.request.is_dir(main));
        known.chain(children.map(|child| child.main().to_owned())).collect()
    }

    fn is_meta_repo(&self, top: &Checkout) -> bool {
        let mut metas = self.meta_repos.lock().unwrap_or_else(PoisonError::into_inner);
        *metas.entry(top.root().to_owned()).or_insert_with(|| {
            self.children(top.root()).iter().any(|child| child.is_separate_from(top))
        })
    }

    fn children(&self, top: &Path) -> Vec<Checkout> {
        let scan = self.view.locator.under(top, self.request);
        scan.repos().iter().filter_map(|(root, _)| self.checkout_at(root)).collect()
    }
}
