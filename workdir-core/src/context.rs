use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::{App, Checkout, Locator, Request, Scan, Warning};

/// One run's view of one folder. What it looks up, it looks up once and only when asked.
pub struct Context<'a> {
    request: &'a Request,
    app: &'a App,
    locator: &'a dyn Locator,
    cwd: PathBuf,
    checkout: OnceCell<Option<Checkout>>,
    at_parent: OnceCell<bool>,
    scan: OnceCell<Scan>,
    warnings: RefCell<Vec<Warning>>,
    memos: Rc<RefCell<Vec<Rc<dyn Any>>>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(request: &'a Request, app: &'a App, locator: &'a dyn Locator) -> Self {
        Self {
            request,
            app,
            locator,
            cwd: request.cwd().to_owned(),
            checkout: OnceCell::new(),
            at_parent: OnceCell::new(),
            scan: OnceCell::new(),
            warnings: RefCell::default(),
            memos: Rc::default(),
        }
    }

    /// The same run, seen from a folder that a command moves to.
    pub(crate) fn moved_to(&self, cwd: &Path) -> Self {
        let fresh = Self::new(self.request, self.app, self.locator);
        Self { cwd: cwd.to_owned(), memos: Rc::clone(&self.memos), ..fresh }
    }

    /// The request.
    pub fn request(&self) -> &'a Request {
        self.request
    }

    /// The app's name.
    pub fn app(&self) -> &'a App {
        self.app
    }

    /// The locator.
    pub fn locator(&self) -> &'a dyn Locator {
        self.locator
    }

    /// The folder to answer for: the request's, or one that its command moves to.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The checkout that a command run in [`cwd`](Self::cwd) would act on.
    pub fn checkout(&self) -> Option<&Checkout> {
        let find = || self.locator.standing_in(&self.cwd, self.request);
        self.checkout.get_or_init(|| self.cwd.is_absolute().then(find).flatten()).as_ref()
    }

    /// Whether the folder is in no checkout, or is a declared parent such as the home folder.
    /// Anywhere else, no remembered or guessed repo should beat [`checkout`](Self::checkout).
    pub fn at_parent(&self) -> bool {
        *self.at_parent.get_or_init(|| {
            self.checkout().is_none() || self.locator.is_parent(&self.cwd, self.request)
        })
    }

    /// The checkouts under the folder.
    pub fn scan(&self) -> &Scan {
        self.scan.get_or_init(|| {
            let scan = self.locator.under(&self.cwd, self.request);
            self.warnings.borrow_mut().extend(scan.warning(&self.cwd, self.request));
            scan
        })
    }

    /// Adds a warning to the answer.
    pub fn warn(&self, warning: Warning) {
        self.warnings.borrow_mut().push(warning);
    }

    /// A value that signals share for the length of one run, told apart by its type.
    /// It must not depend on [`cwd`](Self::cwd), because a run may visit several folders.
    pub fn memo<T: 'static>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let known = self.memos.borrow().iter().find_map(|memo| Rc::clone(memo).downcast().ok());
        known.unwrap_or_else(|| {
            let made = Rc::new(make());
            self.memos.borrow_mut().push(made.clone());
            made
        })
    }

    pub(crate) fn take_warnings(&self) -> Vec<Warning> {
        self.warnings.take()
    }
}
