//! Which fence, if any, stands between a session and a checkout.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use workdir_core::{Bounds, Checkout, Context, Review, Subject, paths};
use workdir_gate::pin;

/// What a call does to a checkout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    /// It writes, builds, or changes what git has there.
    Change,
    /// It throws uncommitted work away.
    Discard,
    /// It merges, pulls or cherry-picks.
    Land,
    /// It changes what all of the project's checkouts share.
    Share,
}

/// A fence that covers a call.
pub(crate) struct Fence {
    /// The checkout behind it: the one that the call acts on, or the superproject of that.
    pub(crate) checkout: Checkout,
    /// The pin, or nothing for a home's fence.
    pub(crate) pin: Option<Rc<Subject>>,
    /// The folder that the session belongs in.
    pub(crate) own: PathBuf,
    /// The top of the session's own checkout of the same project, if it has one.
    pub(crate) twin: Option<PathBuf>,
}

/// The fences, as they stand at one point of a command.
pub(crate) struct Fences<'a> {
    pub(crate) review: &'a Review<'a>,
    bounds: OnceCell<Bounds>,
    /// The checkouts that the command has landed in so far.
    landed: Vec<PathBuf>,
}

impl<'a> Fences<'a> {
    pub(crate) fn new(review: &'a Review<'a>) -> Self {
        Self { review, bounds: OnceCell::new(), landed: Vec::new() }
    }

    pub(crate) fn context(&self) -> &Context<'a> {
        self.review.context()
    }

    /// Whether there is any fence. Without one, a call needs no look-up.
    pub(crate) fn exist(&self) -> bool {
        self.review.pin().is_some() || !self.bounds().homes.is_empty()
    }

    /// Opens `checkout` for the rest of the command.
    pub(crate) fn land_in(&mut self, checkout: &Checkout) {
        self.landed.push(checkout.root().to_owned());
    }

    /// The checkout that holds `real`, a path with symlinks resolved. Its dependencies and caches
    /// are part of it, though using them is no sign of working there.
    pub(crate) fn checkout_at(&self, real: &Path) -> Option<Checkout> {
        let context = self.context();
        context.touched_by(real).or_else(|| {
            context.touched_by(context.locator().holding(real, context.request())?.root())
        })
    }

    /// The fence that covers this act on `target`.
    pub(crate) fn around(&self, target: &Checkout, act: Act) -> Option<Fence> {
        let chain = self.context().with_superprojects(target);
        match pin::excluding(self.review, target) {
            Some(pin) => self.of_pin(pin, &chain, act),
            None => self.of_home(&chain, act),
        }
    }

    fn of_pin(&self, pin: Rc<Subject>, chain: &[Checkout], act: Act) -> Option<Fence> {
        let own = pin.claim().path().to_owned();
        let Some(checkout) = chain.iter().find(|checkout| pin::is_in_project(&pin, checkout))
        else {
            let checkout = chain.first()?.clone();
            return Some(Fence { checkout, pin: Some(pin), own, twin: None });
        };
        if act == Act::Share || self.is_open(checkout, act) {
            return None;
        }
        let twin = pin.checkout().map(|pinned| pinned.root().to_owned());
        Some(Fence { checkout: checkout.clone(), pin: Some(pin), own, twin })
    }

    fn of_home(&self, chain: &[Checkout], act: Act) -> Option<Fence> {
        if matches!(act, Act::Share | Act::Land) {
            return None;
        }
        let bounds = self.bounds();
        for checkout in chain {
            let mut homes = bounds.homes.iter();
            let Some((home, holder)) = homes.find(|(_, at)| at.shares_project_with(checkout))
            else {
                continue;
            };
            if self.is_own(checkout) || self.is_open(checkout, act) {
                return None;
            }
            let twin = if holder.root() == home { Some(home.clone()) } else { None };
            return Some(Fence { checkout: checkout.clone(), pin: None, own: home.clone(), twin });
        }
        None
    }

    fn is_own(&self, checkout: &Checkout) -> bool {
        let bounds = self.bounds();
        let is_pinned = || self.review.pins().iter().any(|pin| pin.checkout() == Some(checkout));
        checkout.is_worktree()
            && (bounds.roams || bounds.own.iter().any(|own| own == checkout.root()) || is_pinned())
    }

    /// Conflicts have to be resolved where the work is landed.
    pub(crate) fn is_open(&self, checkout: &Checkout, act: Act) -> bool {
        let mut opened = self.bounds().opened.iter().chain(&self.landed);
        act != Act::Discard && opened.any(|root| root == checkout.root())
    }

    /// Whether `path` leads through a home worktree or the pinned folder, wherever it ends. The
    /// way there may have links of its own, as `/tmp` is on macOS.
    pub(crate) fn is_spelled_as_own(&self, path: &Path) -> bool {
        path.ancestors().map(paths::real).any(|folder| {
            self.bounds().homes.iter().any(|(home, _)| folder.starts_with(home))
                || self.review.pins().iter().any(|pin| folder.starts_with(pin.claim().path()))
        })
    }

    fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| self.context().bounds())
    }
}
