use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{App, Bounds, Checkout, History, Locator, Request, Scan, UsedCheckout, Warning, paths};

/// One run's view of one folder. What it looks up, it looks up once and only when asked.
pub struct Context<'a> {
    request: &'a Request,
    app: &'a App,
    locator: &'a dyn Locator,
    history: Option<&'a dyn History>,
    cwd: PathBuf,
    facts: Rc<FolderFacts>,
    warnings: RefCell<Vec<Warning>>,
    memos: Rc<RefCell<Vec<Memo>>>,
}

/// What has been looked up about the folder.
#[derive(Default)]
struct FolderFacts {
    checkout: OnceCell<Option<Checkout>>,
    at_parent: OnceCell<bool>,
    scan: OnceCell<Scan>,
}

type Memo = (Option<MemoKey>, Rc<dyn Any>);

/// Keeps one signal's [memos](Context::memo_for) apart from those of another of the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoKey(u64);

impl MemoKey {
    /// A key that equals only its own copies.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        request: &'a Request,
        app: &'a App,
        locator: &'a dyn Locator,
        history: Option<&'a dyn History>,
    ) -> Self {
        Self {
            request,
            app,
            locator,
            history,
            cwd: request.cwd().to_owned(),
            facts: Rc::default(),
            warnings: RefCell::default(),
            memos: Rc::default(),
        }
    }

    /// The same run, seen from another folder, which is absolute with symlinks resolved.
    pub fn moved_to(&self, cwd: &Path) -> Self {
        Self {
            cwd: cwd.to_owned(),
            facts: if cwd == self.cwd { Rc::clone(&self.facts) } else { Rc::default() },
            memos: Rc::clone(&self.memos),
            ..Self::new(self.request, self.app, self.locator, self.history)
        }
    }

    /// The request that the run answers.
    pub fn request(&self) -> &'a Request {
        self.request
    }

    /// The app's name.
    pub fn app(&self) -> &'a App {
        self.app
    }

    /// The locator that finds checkouts.
    pub fn locator(&self) -> &'a dyn Locator {
        self.locator
    }

    /// The folder to answer for: the request's, or one that its command moves to.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The checkout that a command run in [`cwd`](Self::cwd) would act on.
    pub fn checkout(&self) -> Option<&Checkout> {
        if !self.cwd.is_absolute() {
            return None;
        }
        let find = || {
            let checkout = self.locator.standing_in(&self.cwd, self.request)?;
            let root = checkout.root();
            if self.history.is_some_and(|history| history.is_in_removed_worktree(self, root)) {
                let warning = Warning::leftover_worktree(&self.cwd, self.request);
                return Some(checkout.with_weakness(warning));
            }
            Some(checkout)
        };
        self.facts.checkout.get_or_init(find).as_ref()
    }

    /// Whether the folder is in no checkout, or is a declared parent such as the home folder.
    /// Anywhere else, no remembered or guessed repo should beat [`checkout`](Self::checkout).
    pub fn at_parent(&self) -> bool {
        *self.facts.at_parent.get_or_init(|| {
            self.checkout().is_none() || self.locator.is_parent(&self.cwd, self.request)
        })
    }

    /// The checkouts under the folder. There are none if the request allows no searches.
    pub fn scan(&self) -> &Scan {
        self.facts.scan.get_or_init(|| {
            if !self.request.allows_searches() {
                return Scan::default().with_deeper_folders();
            }
            let scan = self.locator.under(&self.cwd, self.request);
            self.warnings.borrow_mut().extend(scan.warning(&self.cwd, self.request));
            scan
        })
    }

    /// The healthy checkout that a session works in by using `path`, whose symlinks need not be
    /// resolved. See [`Locator::touched_by`].
    pub fn working_in(&self, path: &Path) -> Option<Checkout> {
        self.touched_by(path).filter(Checkout::is_healthy)
    }

    /// The same as [`working_in`](Self::working_in), but the checkout may be weak.
    pub fn touched_by(&self, path: &Path) -> Option<Checkout> {
        let known = self.memo(RefCell::<BTreeMap<OsString, Option<Checkout>>>::default);
        let mut known = known.borrow_mut();
        if let Some(checkout) = known.get(path.as_os_str()) {
            return checkout.clone();
        }
        let checkout = self.locator.touched_by(path, self.request);
        known.insert(path.into(), checkout.clone());
        checkout
    }

    /// `checkout`, then the one that has it as a submodule, and so on outwards.
    pub fn with_superprojects(&self, checkout: &Checkout) -> Vec<Checkout> {
        let outer = |inner: &Checkout| {
            let above =
                inner.superproject().filter(|above| paths::is_under(inner.root(), above))?;
            self.locator.holding(above, self.request)
        };
        std::iter::successors(Some(checkout.clone()), outer).collect()
    }

    /// The checkouts that the session has used, latest first.
    pub fn working_set(&self) -> Vec<UsedCheckout> {
        let mut used = self.history.map(|history| history.working_set(self)).unwrap_or_default();
        used.retain(|used| self.request().reaches(used.path()));
        used
    }

    /// Where the session may work. With no history, its home is the worktree that it stands in.
    pub fn bounds(&self) -> Bounds {
        if let Some(bounds) = self.history.and_then(|history| history.bounds(self)) {
            return bounds;
        }
        let mut bounds = Bounds::default();
        if let Some(here) = self.checkout().filter(|here| here.is_worktree()) {
            bounds.homes.push((here.root().to_owned(), here.clone()));
            bounds.own.push(here.root().to_owned());
        }
        bounds
    }

    /// Whether a coding agent asks, and not a person.
    pub fn is_agent(&self) -> bool {
        self.request.is_by_agent() || self.history.is_some_and(|history| history.is_agent(self))
    }

    /// Why the request's variables may be another session's, if they may.
    pub fn shared_environment(&self) -> Option<Warning> {
        self.history?.shared_environment(self)
    }

    /// Adds a warning to the answer.
    pub fn warn(&self, warning: Warning) {
        self.warnings.borrow_mut().push(warning);
    }

    /// A value that signals share for the length of one run, told apart by its type.
    /// It must not depend on [`cwd`](Self::cwd), because a run may visit several folders.
    pub fn memo<T: 'static>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        self.find_memo(None, make)
    }

    /// A [`memo`](Self::memo) that only the holders of `key` share.
    pub fn memo_for<T: 'static>(&self, key: MemoKey, make: impl FnOnce() -> T) -> Rc<T> {
        self.find_memo(Some(key), make)
    }

    fn find_memo<T: 'static>(&self, key: Option<MemoKey>, make: impl FnOnce() -> T) -> Rc<T> {
        for (owner, memo) in self.memos.borrow().iter() {
            if *owner == key
                && let Ok(known) = Rc::clone(memo).downcast()
            {
                return known;
            }
        }
        let made = Rc::new(make());
        self.memos.borrow_mut().push((key, made.clone()));
        made
    }

    /// Takes the warnings that have been raised since they were last taken.
    pub fn take_warnings(&self) -> Vec<Warning> {
        self.warnings.take()
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("request", self.request)
            .field("cwd", &self.cwd)
            .finish_non_exhaustive()
    }
}
