//! Setting a pin, keeping it alive, and telling whether it still holds.

use std::path::{Path, PathBuf};

use workdir_core::display::printable;
use workdir_core::time::to_millis;
use workdir_core::{Checkout, Context, Request, Warning};

use crate::identity::{Identity, Key};
use crate::store::{Durability, ExactPath, PinnedCheckout, State, Store};
use crate::{LiveSession, Sessions, StateError};

const MAX_HOLDERS: usize = 16;

/// How to pin repos.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindOptions {
    /// Whether to keep the repos that the session has pinned or inherited.
    pub add: bool,
    /// Any unique start of a live session's id, to pin for that one and not for the asker.
    pub to: Option<String>,
}

/// The pin that a session goes by, which may be empty.
#[derive(Default)]
pub(crate) struct Pin {
    pub(crate) repos: Vec<PathBuf>,
    checkouts: Vec<PinnedCheckout>,
    /// It came from a shell above, or from `bind --to`.
    is_imposed: bool,
}

impl Pin {
    fn of(state: &State, is_from_above: bool) -> Self {
        Self {
            repos: state.pins().map(Path::to_owned).collect(),
            checkouts: state.pinned_checkouts.clone(),
            is_imposed: state.binding.is_some() && (is_from_above || state.imposed),
        }
    }

    fn changed(&self, repos: &[PathBuf], options: &BindOptions, context: &Context<'_>) -> Self {
        let mut pin = Self::default();
        if options.add {
            pin.repos.clone_from(&self.repos);
            pin.checkouts.clone_from(&self.checkouts);
        }
        for repo in repos {
            if !pin.repos.contains(repo) {
                pin.repos.push(repo.clone());
            }
            pin.checkouts.retain(|pinned| pinned.path.0 != *repo);
            if let Some(checkout) = intact_checkout_at(repo, context) {
                let path = ExactPath(repo.clone());
                pin.checkouts.push(PinnedCheckout { path, created: created(&checkout) });
            }
        }
        // Pinning the same repos again does not make them the session's own to lift.
        let is_same = pin.repos.len() == self.repos.len()
            && pin.repos.iter().all(|repo| self.repos.contains(repo));
        pin.is_imposed = options.to.is_some() || (self.is_imposed && is_same);
        pin
    }

    fn save_in(&self, state: &mut State, holder: Option<&Key>) {
        let mut repos = self.repos.iter().cloned().map(ExactPath);
        state.binding = repos.next();
        state.more_pins = repos.collect();
        state.pinned_checkouts.clone_from(&self.checkouts);
        state.imposed = self.is_imposed;
        state.holders = holder.into_iter().cloned().collect();
    }
}

impl Sessions {
    /// Pins `repo`, an absolute path. The pin is on disk when this returns.
    pub fn bind(&self, context: &Context<'_>, repo: &Path) -> Result<(), StateError> {
        self.bind_all(context, &[repo.to_owned()], &BindOptions::default())?;
        Ok(())
    }

    /// Pins `repos`, which are absolute paths, and gives all that are now pinned. The pin is on
    /// disk when this returns.
    pub fn bind_all(
        &self,
        context: &Context<'_>,
        repos: &[PathBuf],
        options: &BindOptions,
    ) -> Result<Vec<PathBuf>, StateError> {
        let holder = Identity::nearest_process(context.request(), &*self.processes);
        let change = |state: &mut State, inherited: &Pin| {
            let own = Pin::of(state, false);
            let old = if own.repos.is_empty() { inherited } else { &own };
            let new = old.changed(repos, options, context);
            new.save_in(state, holder.as_ref());
            new.repos
        };
        if let Some(id) = &options.to {
            return self.update_live(context, id, |state, shells, store| {
                let inherited = self.inherited_pin(state, shells, store);
                change(state, &inherited)
            });
        }
        let inherited = self.own_pin(context);
        self.update(context, Durability::Synced, |state, _| change(state, &inherited))
    }

    /// Drops the pin, and stops inheriting from the shells above.
    pub fn unbind(&self, context: &Context<'_>) -> Result<(), StateError> {
        let outcome = self.update(context, Durability::Synced, |state, identity| {
            let has_shells = identity.shells.as_ref().is_some_and(|shells| !shells.is_empty());
            state.detached |= has_shells || !state.agent.shells.is_empty();
            Pin::default().save_in(state, None);
        });
        match outcome {
            Err(StateError::NoHome | StateError::NoSession) => Ok(()),
            other => other,
        }
    }

    /// Does the same as [`unbind`](Self::unbind) for the live session whose id starts with `id`.
    pub fn unbind_session(&self, context: &Context<'_>, id: &str) -> Result<(), StateError> {
        self.update_live(context, id, |state, shells, _| {
            state.detached |= !shells.is_empty();
            Pin::default().save_in(state, None);
        })
    }

    /// The repos that a shell above or `bind --to` has pinned for the asker, or for the live
    /// session whose id starts with `id`. A pin that the session made for itself gives none.
    pub fn imposed_pins(&self, context: &Context<'_>, id: Option<&str>) -> Vec<PathBuf> {
        let pin = match id {
            Some(id) => self.live_pin(context, id).unwrap_or_default(),
            None => self.own_pin(context),
        };
        if pin.is_imposed { pin.repos } else { Vec::new() }
    }

    /// What to tell the user of an unpinned session in a shared process, if a pin may have been
    /// meant for it. This reads every session's state, so it is not for each call.
    pub fn missed_pin(&self, context: &Context<'_>) -> Option<Warning> {
        let warning = context.shared_environment()?;
        if self.lineage(context).pin_owner().is_some() {
            return None;
        }
        let request = context.request();
        if request.var(&context.app().override_variable()).is_some() {
            return Some(warning);
        }
        // Nothing says which terminal it came from. A session that has ended counts too, because
        // moving one to the background ends it.
        let store = self.store(context)?;
        let mut states = store.first_keys().filter_map(|key| self.state_of(&key, &store));
        states.any(|state| state.binding.is_some() && !state.agent.shared).then_some(warning)
    }

    fn own_pin(&self, context: &Context<'_>) -> Pin {
        let lineage = self.lineage(context);
        let Some((owner, state)) = lineage.pin_owner() else { return Pin::default() };
        // A subagent's parent is no shell above it.
        let family = self.family_key(context);
        Pin::of(state, owner.is_some_and(|key| Some(key.as_str()) != family.as_deref()))
    }

    fn live_pin(&self, context: &Context<'_>, id: &str) -> Option<Pin> {
        let store = self.store(context)?;
        let key = self.live_key(context, &store, id).ok()?;
        let state = self.state_of(&key, &store)?;
        Some(self.pin_of(&key, &state, &store, context))
    }

    /// The pin that another session goes by: its own, or else the one that it inherits.
    pub(crate) fn pin_of(
        &self,
        key: &Key,
        state: &State,
        store: &Store<'_>,
        context: &Context<'_>,
    ) -> Pin {
        if state.binding.is_some() {
            return Pin::of(state, false);
        }
        self.inherited_pin(state, &self.shells_above(key, state, context), store)
    }

    fn inherited_pin(&self, state: &State, shells: &[Key], store: &Store<'_>) -> Pin {
        if state.detached {
            return Pin::default();
        }
        let mut above = shells.iter().filter_map(|key| self.state_of(key, store));
        let nearest = above.find(|state| state.binding.is_some() || state.detached);
        nearest.map(|state| Pin::of(&state, true)).unwrap_or_default()
    }

    fn state_of(&self, key: &Key, store: &Store<'_>) -> Option<State> {
        Some(self.load(store, key)?.state)
    }

    /// The shells above another session: by its process if it is one, or else as its hook saw them.
    fn shells_above(&self, key: &Key, state: &State, context: &Context<'_>) -> Vec<Key> {
        if key.is_alive(&*self.processes) != Some(true) {
            return state.agent.shells.clone();
        }
        let request = key.pid().map(|pid| Request::new(context.cwd()).with_shell_pid(pid));
        let identity = request.and_then(|request| Identity::unnamed(&request, &*self.processes));
        identity.and_then(|identity| identity.shells).unwrap_or_default()
    }

    /// Changes another session's state. `change` is also given the shells above that session.
    fn update_live<T>(
        &self,
        context: &Context<'_>,
        id: &str,
        change: impl FnOnce(&mut State, &[Key], &Store<'_>) -> T,
    ) -> Result<T, StateError> {
        let store = self.store(context).ok_or(StateError::NoHome)?;
        let key = self.live_key(context, &store, id)?;
        let (_, outcome, _) = store.update(&key, Some(true), Durability::Synced, |state| {
            let shells = self.shells_above(&key, state, context);
            change(state, &shells, &store)
        })?;
        Ok(outcome)
    }

    /// The live session whose id is `id`, or else the only one whose id starts with it.
    fn live_key(
        &self,
        context: &Context<'_>,
        store: &Store<'_>,
        id: &str,
    ) -> Result<Key, StateError> {
        let live = self.live(context);
        let mut fitting: Vec<_> =
            live.iter().filter(|session| !id.is_empty() && session.id.starts_with(id)).collect();
        if fitting.iter().any(|session| session.id == id) {
            fitting.retain(|session| session.id == id);
        }
        let name = |session: &LiveSession| {
            let path = session.checkout.as_ref().map(|path| context.request().show(path));
            let place = path.map_or("in no repo".to_owned(), |path| format!("in {path}"));
            match &session.program {
                Some(program) => format!("{} ({program} {place})", printable(&session.id)),
                None => format!("{} ({place})", printable(&session.id)),
            }
        };
        if fitting.len() > 1 {
            let candidates = fitting.into_iter().map(name).collect();
            return Err(StateError::AmbiguousId { id: printable(id).into_owned(), candidates });
        }
        let key =
            fitting.first().and_then(|one| store.all_keys().find(|key| key.unescaped() == one.id));
        key.map(|key| key.without_host()).ok_or_else(|| StateError::UnknownId {
            id: printable(id).into_owned(),
            candidates: live.iter().map(name).collect(),
        })
    }

    /// Notes that the asking shell or agent uses the pin, which then lasts as long as that lives.
    pub fn hold_pin(&self, context: &Context<'_>) -> Result<(), StateError> {
        let lineage = self.lineage(context);
        let Some((owner, state)) = lineage.pin_owner() else { return Ok(()) };
        let (Some(store), Some(identity)) = (self.store(context), self.identity(context)) else {
            return Ok(());
        };
        let owner = owner.unwrap_or(&identity.key);
        let Some(holder) = Identity::nearest_process(context.request(), &*self.processes) else {
            return Ok(());
        };
        if holder == *owner || state.holders.contains(&holder) {
            return Ok(());
        }
        store.update(owner, Some(true), Durability::Synced, |state| {
            state.holders.retain(|key| key.is_alive(&*self.processes) != Some(false));
            state.holders.insert(0, holder);
            state.holders.truncate(MAX_HOLDERS);
        })?;
        Ok(())
    }
}

impl State {
    /// The pinned folders, in the order given.
    pub(crate) fn pins(&self) -> impl Iterator<Item = &Path> {
        self.binding.iter().chain(&self.more_pins).map(|path| path.0.as_path())
    }

    /// Why the pin on `path` no longer holds, as a clause, if it does not.
    pub(crate) fn pin_fault(&self, path: &Path, context: &Context<'_>) -> Option<&'static str> {
        if !context.request().reaches(path) {
            return Some("the folder does not answer");
        }
        if !path.is_dir() {
            return Some("the folder is gone");
        }
        let pinned = self.pinned_checkouts.iter().find(|pinned| pinned.path.0 == path)?;
        let Some(checkout) = intact_checkout_at(path, context) else {
            return Some("the folder is no longer a checkout");
        };
        match (pinned.created, created(&checkout)) {
            (Some(then), Some(now)) if then != now => Some("another checkout has taken its place"),
            _ => None,
        }
    }
}

fn intact_checkout_at(root: &Path, context: &Context<'_>) -> Option<Checkout> {
    let checkout = context.locator().holding(root, context.request())?;
    let is_whole = checkout.root() == root && !checkout.has_weakness(Warning::BROKEN_GIT_FILE);
    is_whole.then_some(checkout)
}

/// When its `.git` or the like was made, on a file system that records this.
fn created(checkout: &Checkout) -> Option<u64> {
    let marker = checkout.root().join(format!(".{}", checkout.vcs()));
    marker.symlink_metadata().ok()?.created().ok().map(to_millis)
}
