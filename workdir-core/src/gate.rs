use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::engine::{Ask, Engine};
use crate::request::Command;
use crate::{Checkout, Claim, Context, Source, Step, Verdict, Warning, paths, quoting};

/// Reviews the signals' answer in the light of the call that is about to be made.
pub trait Gate: Send + Sync {
    /// Judges the call. Only the engine changes the band, and a rejection is final.
    fn review(&self, review: &Review<'_>) -> Verdict;

    /// The name that `explain` shows.
    fn name(&self) -> &'static str {
        "gate"
    }
}

/// A call under review, and the means to ask what the signals say about any folder it enters.
pub struct Review<'a> {
    context: &'a Context<'a>,
    engine: &'a Engine,
    ask: Ask,
    pins: OnceCell<Vec<Rc<Subject>>>,
    subjects: RefCell<HashMap<PathBuf, Rc<Subject>>>,
}

impl<'a> Review<'a> {
    pub(crate) fn new(context: &'a Context<'a>, engine: &'a Engine, ask: Ask) -> Self {
        Self { context, engine, ask, pins: OnceCell::new(), subjects: RefCell::default() }
    }

    /// The context of the folder that the command starts in.
    pub fn context(&self) -> &Context<'a> {
        self.context
    }

    /// The engine that asks, with which a gate can try out a command before it suggests it.
    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    /// The whole command as one shell line, if there is one and it is UTF-8.
    pub fn command_line(&self) -> Option<String> {
        match self.context.request().command.as_ref()? {
            Command::Words(words) => {
                let words = words.iter().map(|word| word.to_str().map(quoting::quote_posix));
                Some(words.collect::<Option<Vec<_>>>()?.join(" "))
            }
            Command::Text(text) => text.to_str().map(str::to_owned),
        }
    }

    /// The paths that the call is known to write or delete, by a file tool or by its command. They
    /// are absolute, with symlinks resolved. A folder stands for all that is in it, and what a
    /// script or a build writes is not known.
    pub fn writes(&self) -> Vec<PathBuf> {
        let mut writes: Vec<_> = self.tool_writes().iter().map(|path| paths::real(path)).collect();
        writes.extend((self.engine.command_writes)(self.context));
        writes
    }

    /// The absolute paths that a file tool writes, with symlinks as they were given.
    pub fn tool_writes(&self) -> Vec<PathBuf> {
        self.absolute(&self.context.request().writes)
    }

    /// The absolute paths that a file tool reads.
    pub fn reads(&self) -> Vec<PathBuf> {
        self.absolute(&self.context.request().reads)
    }

    fn absolute(&self, named: &[PathBuf]) -> Vec<PathBuf> {
        let request = self.context.request();
        let place = |path: &PathBuf| {
            paths::from_folder(Some(request.cwd()), &paths::expand_home(path, request.home()))
        };
        named.iter().filter_map(place).collect()
    }

    /// What the user has pinned, if anything. It costs less than a whole
    /// [`subject`](Self::subject).
    pub fn pin(&self) -> Option<Rc<Subject>> {
        self.pins().first().cloned()
    }

    /// Everything that the user has pinned, starting with [`pin`](Self::pin).
    pub fn pins(&self) -> &[Rc<Subject>] {
        self.pins.get_or_init(|| {
            let pins = self.engine.ask_for_pins(&self.context.moved_to(self.context.cwd()));
            pins.into_iter().map(Rc::new).collect()
        })
    }

    /// What the signals say about `folder`, which is absolute with symlinks resolved.
    pub fn subject(&self, folder: &Path) -> Rc<Subject> {
        let mut subjects = self.subjects.borrow_mut();
        let subject = subjects.entry(folder.to_owned()).or_insert_with(|| {
            // A context of its own keeps the gate's warnings apart from the signals'.
            Rc::new(self.engine.ask_signals(&self.context.moved_to(folder), self.ask))
        });
        Rc::clone(subject)
    }
}

impl fmt::Debug for Review<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Review").field("context", self.context).finish_non_exhaustive()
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

    /// The checkout that the folder is in, unless the folder is a declared parent.
    pub fn standing_in(&self) -> Option<&Checkout> {
        self.standing_in.as_ref()
    }

    /// The checkout that the folder is in, when the claim points away from it.
    pub fn conflict(&self) -> Option<&Checkout> {
        let standing_in = self.standing_in.as_ref()?;
        let agrees = match &self.checkout {
            Some(claimed) => claimed.root() == standing_in.root(),
            None => standing_in.root().starts_with(&self.claim.path),
        };
        if agrees { None } else { Some(standing_in) }
    }
}
