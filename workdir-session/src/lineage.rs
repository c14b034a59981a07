//! A session's state, with that of the sessions that it inherits from.

use std::cell::RefCell;
use std::rc::Rc;

use workdir_core::{Context, Warning};

use crate::identity::Key;
use crate::store::{Durability, State, Store, Stored};
use crate::{Identity, Sessions, StateError};

#[derive(Clone, Default)]
pub(crate) struct Lineage {
    pub(crate) own: State,
    /// A write to its own state has failed since, so the session may have moved on.
    pub(crate) is_behind: bool,
    /// The shells above it, nearest first. A subagent's parent comes before them.
    pub(crate) inherited: Vec<(Key, State)>,
    /// Why the state that would give the pin cannot be used, if it cannot.
    pub(crate) warning: Option<Warning>,
    /// Whether the warning is about the session's own file.
    is_own_unusable: bool,
}

impl Lineage {
    /// The state that has the pin, with its key unless it is the session's own.
    pub(crate) fn pin_owner(&self) -> Option<(Option<&Key>, &State)> {
        if self.own.binding.is_some() {
            return Some((None, &self.own));
        }
        let (key, state) = self.inherited.iter().find(|(_, state)| state.binding.is_some())?;
        Some((Some(key), state))
    }
}

impl Sessions {
    pub(crate) fn store<'a>(&'a self, context: &'a Context<'a>) -> Option<Store<'a>> {
        Store::new(context, self.options.expire_after, &*self.processes)
    }

    pub(crate) fn lineage(&self, context: &Context<'_>) -> Rc<Lineage> {
        Rc::clone(&self.lineage_memo(context).borrow())
    }

    /// Gives a new run the state that another run of the same session has just read.
    pub fn pass_on_state(&self, from: &Context<'_>, to: &Context<'_>) {
        to.memo_for(self.memo_key, || RefCell::new(self.lineage(from)));
    }

    fn lineage_memo(&self, context: &Context<'_>) -> Rc<RefCell<Rc<Lineage>>> {
        context.memo_for(self.memo_key, || {
            RefCell::new(Rc::new(self.read_lineage(context).unwrap_or_default()))
        })
    }

    fn read_lineage(&self, context: &Context<'_>) -> Option<Lineage> {
        // Without the folder, the process walk would lead nowhere.
        let store = self.store(context).filter(Store::may_exist)?;
        let identity = self.identity(context)?;
        let stored = store.load(&identity.key, || identity.seen_alive.then_some(true));
        let warning = store.warning(&identity.key, &stored);
        let mut lineage =
            Lineage { is_own_unusable: warning.is_some(), warning, ..Lineage::default() };
        if let Stored::State(loaded) = stored {
            lineage.own = loaded.state;
            lineage.is_behind = loaded.is_behind;
        }
        if lineage.own.detached {
            return Some(lineage);
        }
        let Some(seen) = &identity.shells else {
            return Some(lineage);
        };

        // A sandbox hides the process tree, so the hook has noted the shells that it saw.
        let hidden = lineage
            .own
            .agent
            .shells
            .iter()
            .filter(|key| !seen.iter().any(|seen| seen.is_same_session(key)));
        for key in seen.iter().chain(hidden) {
            if lineage.inherited.last().is_some_and(|(_, nearer)| nearer.detached) {
                break;
            }
            let is_alive = || {
                if key.is_process() && seen.contains(key) {
                    Some(true)
                } else {
                    key.is_alive(&*self.processes)
                }
            };
            match store.load(key, is_alive) {
                Stored::State(loaded) => lineage.inherited.push((key.clone(), loaded.state)),
                other if lineage.warning.is_none() && lineage.pin_owner().is_none() => {
                    lineage.warning = store.warning(key, &other);
                }
                _ => {}
            }
        }
        Some(lineage)
    }

    /// Applies `change` and saves the result, unless it changes nothing. `change` may run twice:
    /// first on the state that this run has already read, to spare most calls the lock.
    pub(crate) fn update<T>(
        &self,
        context: &Context<'_>,
        durability: Durability,
        change: impl Fn(&mut State, &Identity) -> T,
    ) -> Result<T, StateError> {
        let store = self.store(context).ok_or(StateError::NoHome)?;
        let identity = self.identity(context).ok_or(StateError::NoSession)?;
        let known = self.lineage(context);
        let mut state = known.own.clone();
        let outcome = change(&mut state, &identity);
        // Pinning a repo again renews it.
        let renews = durability == Durability::Synced && state.binding.is_some();
        if state == known.own && !known.is_own_unusable && !known.is_behind && !renews {
            return Ok(outcome);
        }

        let is_alive = identity.seen_alive.then_some(true);
        let (own, outcome, is_new) =
            store.update(&identity.key, is_alive, durability, |state| change(state, &identity))?;
        if is_new {
            store.sweep(|key| {
                if *key == identity.key { Some(true) } else { key.is_alive(&*self.processes) }
            });
        }
        self.lineage_memo(context).replace(Rc::new(Lineage {
            own,
            is_behind: false,
            ..Lineage::clone(&known)
        }));
        Ok(outcome)
    }
}
