use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use workdir_core::{Context, Signal, Warning};

use crate::process::System;
use crate::signals::{Binding, Focus, Sticky};
use crate::state::{ExactPath, State};
use crate::store::{Care, Store, Stored};
use crate::{Evidence, Identity, Memory, Processes, StateError};

/// The `[session]` table of the config.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How long evidence keeps its band. 30 minutes by default.
    pub sticky_for: Duration,
    /// How long state lasts without a write, where its process cannot be watched. 12 hours by
    /// default.
    pub expire_after: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { sticky_for: Duration::from_mins(30), expire_after: Duration::from_hours(12) }
    }
}

/// Reads and writes the state of whichever session a [`Context`] belongs to.
#[derive(Clone)]
pub struct Sessions {
    pub(crate) options: Options,
    processes: Arc<dyn Processes>,
}

/// A session's state and that of the shells it inherits from, nearest first.
#[derive(Default)]
pub(crate) struct Lineage {
    pub(crate) own: State,
    pub(crate) inherited: Vec<State>,
    pub(crate) warning: Option<Warning>,
}

impl Sessions {
    /// Sessions told apart by the system's process table.
    pub fn new(options: Options) -> Self {
        Self { options, processes: Arc::new(System::default()) }
    }

    /// Uses another process table.
    #[must_use]
    pub fn with_processes(mut self, processes: Arc<dyn Processes>) -> Self {
        self.processes = processes;
        self
    }

    /// The `binding` signal: the repo pinned in this session, else in a shell above it.
    pub fn binding_signal(&self) -> Arc<dyn Signal> {
        Arc::new(Binding(self.clone()))
    }

    /// The `sticky` signal: at a parent, the repo under it that the session worked in last.
    pub fn sticky_signal(&self) -> Arc<dyn Signal> {
        Arc::new(Sticky(self.clone()))
    }

    /// The `sticky` signal for a session's focus: its last repo, wherever it stands.
    pub fn focus_signal(&self) -> Arc<dyn Signal> {
        Arc::new(Focus(self.clone()))
    }

    /// Which session is asking.
    pub fn identity(&self, context: &Context<'_>) -> Option<Identity> {
        Option::clone(&context.memo(|| Identity::of(context.request(), &*self.processes)))
    }

    /// The repos that the session has worked in.
    pub fn memory(&self, context: &Context<'_>) -> Memory {
        self.lineage(context).own.repos.clone()
    }

    /// Pins `repo`, an absolute path. The binding is on disk when this returns.
    pub fn bind(&self, context: &Context<'_>, repo: &Path) -> Result<(), StateError> {
        self.update(context, Care::Binding, |state, _| {
            state.binding = Some(ExactPath(repo.to_owned()))
        })
    }

    /// Drops the binding, and stops inheriting from the shells above.
    pub fn unbind(&self, context: &Context<'_>) -> Result<(), StateError> {
        let outcome = self.update(context, Care::Binding, |state, identity| {
            let has_shells = identity.shells.as_ref().is_some_and(|shells| !shells.is_empty());
            state.detached |= has_shells || !state.agent.shells.is_empty();
            state.binding = None;
        });
        match outcome {
            Err(StateError::NoHome | StateError::NoSession) => Ok(()),
            other => other,
        }
    }

    /// Folds evidence into the session's state, in order.
    pub fn record(&self, context: &Context<'_>, evidence: &[Evidence]) -> Result<(), StateError> {
        self.update(context, Care::Evidence, |state, _| self.fold(&mut state.repos, evidence))
    }

    pub(crate) fn fold(&self, memory: &mut Memory, evidence: &[Evidence]) {
        let before = memory.clone();
        evidence.iter().for_each(|evidence| memory.fold(evidence));
        let Options { sticky_for, expire_after } = self.options;
        memory.settle(&before, Duration::from_mins(1).min(sticky_for.min(expire_after) / 4));
    }

    pub(crate) fn lineage(&self, context: &Context<'_>) -> Rc<Lineage> {
        context.memo(|| self.read_lineage(context).unwrap_or_default())
    }

    fn read_lineage(&self, context: &Context<'_>) -> Option<Lineage> {
        // Without the folder, the process walk would lead nowhere.
        let store = Store::new(context, self.options.expire_after).filter(Store::exists)?;
        let identity = self.identity(context)?;
        let stored = store.load(&identity.key, identity.seen_alive.then_some(true));
        let warning = store.warning(&identity.key, &stored);
        let own = if let Stored::State(state) = stored { state } else { State::default() };

        // A named session has no list of shells, and so inherits nothing.
        let seen = identity.shells.as_ref().filter(|_| !own.detached);
        let shells = seen.into_iter().flat_map(|seen| {
            let hidden = own.agent.shells.iter().filter(|key| !seen.contains(key));
            let hidden =
                hidden.map(|key| (key, key.is_alive(&*self.processes, &self.processes.host())));
            seen.iter().map(|key| (key, Some(true))).chain(hidden)
        });
        let mut inherited: Vec<State> = Vec::new();
        for (key, alive) in shells {
            if inherited.last().is_some_and(|nearer| nearer.detached) {
                break;
            }
            if let Stored::State(state) = store.load(key, alive) {
                inherited.push(state);
            }
        }
        Some(Lineage { own, inherited, warning })
    }

    /// Applies `change` and saves the result, unless it changes nothing. `change` may run twice:
    /// first on the state that this run has already read, to spare most calls the lock.
    pub(crate) fn update<T>(
        &self,
        context: &Context<'_>,
        care: Care,
        change: impl Fn(&mut State, &Identity) -> T,
    ) -> Result<T, StateError> {
        let store = Store::new(context, self.options.expire_after).ok_or(StateError::NoHome)?;
        let identity = self.identity(context).ok_or(StateError::NoSession)?;
        let known = self.lineage(context);
        let mut state = known.own.clone();
        let outcome = change(&mut state, &identity);
        // Binding a repo again renews it.
        let renews = care == Care::Binding && state.binding.is_some();
        if state == known.own && known.warning.is_none() && !renews {
            return Ok(outcome);
        }

        let lock = store.lock(care)?;
        let (mut state, is_new) =
            match store.load(&identity.key, identity.seen_alive.then_some(true)) {
                Stored::State(state) => (state, false),
                Stored::Nothing | Stored::Corrupt(_) => (State::default(), true),
                Stored::Newer => return Err(store.newer(&identity.key)),
            };
        let outcome = change(&mut state, &identity);
        lock.save(&identity.key, &state)?;
        if is_new {
            let host = self.processes.host();
            lock.sweep(|key| {
                if *key == identity.key {
                    Some(true)
                } else {
                    key.is_alive(&*self.processes, &host)
                }
            });
        }
        Ok(outcome)
    }

    /// What is wrong with the session's state file, if anything.
    pub fn warning(&self, context: &Context<'_>) -> Option<Warning> {
        self.lineage(context).warning.clone()
    }
}
