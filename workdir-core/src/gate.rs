use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::{Checkout, Claim, Context, Invocation, Source, Step, Verdict, Warning};

/// Reviews the signals' answer in the light of the command that is about to run.
pub trait Gate: Send + Sync {
    /// Judges the command. Only the engine changes the band, and a rejection is final.
    fn review(&self, review: &Review<'_>) -> Verdict;
}

/// A command under review, and the means to ask what the signals say about any folder it enters.
pub struct Review<'a> {
    context: &'a Context<'a>,
    invocations: &'a [Invocation],
    ask: &'a dyn Fn(&Context<'_>) -> Subject,
    subjects: RefCell<HashMap<PathBuf, Rc<Subject>>>,
}

impl<'a> Review<'a> {
    pub(crate) fn new(
        context: &'a Context<'a>,
        invocations: &'a [Invocation],
        ask: &'a dyn Fn(&Context<'_>) -> Subject,
    ) -> Self {
        Self { context, invocations, ask, subjects: RefCell::default() }
    }

    /// The context of the folder that the command starts in.
    pub fn context(&self) -> &Context<'a> {
        self.context
    }

    /// The program calls in the command, in order.
    pub fn invocations(&self) -> &[Invocation] {
        self.invocations
    }

    /// What the signals say about `folder`, which is absolute with symlinks resolved.
    pub fn subject(&self, folder: &Path) -> Rc<Subject> {
        let mut subjects = self.subjects.borrow_mut();
        let subject = subjects.entry(folder.to_owned()).or_insert_with(|| {
            // A context of its own keeps the gate's warnings apart from the signals'.
            Rc::new((self.ask)(&self.context.moved_to(folder)))
        });
        Rc::clone(subject)
    }
}

/// What the signals say about one folder.
#[derive(Clone, Debug)]
pub struct Subject {
    pub(crate) source: Source,
    pub(crate) claim: Claim,
    pub(crate) checkout: Option<Checkout>,
    pub(crate) standing_in: Option<Checkout>,
    pub(crate) trace: Vec<Step>,
    pub(crate) warnings: Vec<Warning>,
}

impl Subject {
    /// The winning claim. Its band is none when there is no repo.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The checkout that holds the claimed path.
    pub fn checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref()
    }

    /// The checkout that the folder is in, when the claim points away from it.
    pub fn conflict(&self) -> Option<&Checkout> {
        let standing_in = self.standing_in.as_ref()?;
        let agrees = match &self.checkout {
            Some(claimed) => claimed.root() == standing_in.root(),
            None => standing_in.root().starts_with(&self.claim.path),
        };
        (!agrees).then_some(standing_in)
    }
}
