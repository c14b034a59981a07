//! The sessions that are alive now.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use workdir_core::time::is_within;
use workdir_core::{Confidence, Context};

use crate::Sessions;
use crate::identity::{Key, name_of};
use crate::store::{Loaded, Store, Stored};

/// A shell or an agent that is running, and where it works.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveSession {
    /// The agent's id, the name that the session was given, or the key of its process.
    pub id: String,
    /// The name of the agent or the shell, if it is known.
    pub program: Option<String>,
    /// Whether it is an agent's.
    pub is_agent: bool,
    /// Its first pin, or else the checkout that it used last, or else the one that it started in.
    pub checkout: Option<PathBuf>,
    /// The repos that it has pinned, or inherits from a shell above.
    pub pins: Vec<PathBuf>,
    /// The band of that checkout.
    pub confidence: Confidence,
    /// When its state was last written.
    pub last_active: SystemTime,
    /// The checkouts that both it and another live session have written to lately.
    pub shared_writes: Vec<PathBuf>,
    /// The checkouts that it or a subagent of it has written to, each with a time that it did.
    pub writes: Vec<(PathBuf, SystemTime)>,
}

/// Another session that is at work now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peer {
    /// The agent's id, the name that the session was given, or the key of its process.
    pub id: String,
    /// The name of its agent, if that is known.
    pub agent: Option<String>,
}

impl Sessions {
    /// The key that a session shares with its subagents.
    pub fn family_key(&self, context: &Context<'_>) -> Option<String> {
        Some(self.identity(context)?.family_key().as_str().to_owned())
    }

    /// The id under which [`live`](Self::live) lists the asking session, or a subagent's parent.
    pub fn live_id(&self, context: &Context<'_>) -> Option<String> {
        Some(self.identity(context)?.family_key().unescaped())
    }

    /// The session with this key, if it is alive and was active within `sticky_for`. One that the
    /// asking session has replaced in its agent's process, as `/clear` does, is no peer.
    pub fn peer(&self, context: &Context<'_>, key: &str) -> Option<Peer> {
        let key = Key::try_from(key.to_owned()).ok()?;
        let loaded = self.load(&self.store(context)?, &key)?;
        if !is_within(loaded.written, self.options.sticky_for, context.request().now()) {
            return None;
        }
        let agent = loaded.state.agent;
        if let Some(process) = &agent.process {
            let seen = self.identity(context).and_then(|identity| identity.agent_process);
            let own = seen.or_else(|| self.agent_state(context).process);
            let is_replaced = !agent.shared && own.as_ref() == Some(process);
            if is_replaced || process.is_alive(&*self.processes) == Some(false) {
                return None;
            }
        }
        Some(Peer { id: key.unescaped(), agent: agent.name })
    }

    /// The live sessions, latest first. One whose process cannot be watched counts as alive for
    /// `sticky_for` after its last write.
    pub fn live(&self, context: &Context<'_>) -> Vec<LiveSession> {
        let Some(store) = self.store(context) else { return Vec::new() };
        let now = context.request().now();
        let sticky_for = self.options.sticky_for;
        let mut stored: Vec<_> =
            store.all_keys().filter_map(|key| Some((self.load(&store, &key)?, key))).collect();
        let subagents: Vec<_> =
            stored.extract_if(.., |(loaded, _)| loaded.state.agent.subagent).collect();
        let mut subagent_writes = HashMap::<_, Vec<_>>::new();
        for (loaded, _) in &subagents {
            if let Some(parent) = loaded.state.agent.shells.first() {
                subagent_writes.entry(parent.as_str()).or_default().extend(writes(loaded));
            }
        }
        stored.sort_by_cached_key(|(loaded, key)| (Reverse(loaded.written), key.unescaped()));

        // An agent starts a new session in the same process when its context is cleared.
        let mut processes_seen = HashSet::new();
        stored.retain(|(loaded, key)| {
            let agent = &loaded.state.agent;
            let process = agent.process.as_ref().unwrap_or(key);
            let is_its_latest = processes_seen.insert(process.as_str().to_owned()) && !agent.shared;
            let is_alive = process.is_alive(&*self.processes);
            is_alive != Some(false)
                && ((is_alive == Some(true) && is_its_latest)
                    || is_within(loaded.written, sticky_for, now))
        });
        let written = |loaded: &Loaded| {
            let used = loaded.state.repos.working_set(sticky_for, now).into_iter();
            used.filter(|used| used.wrote_lately()).map(|used| used.path().to_owned())
        };
        let mut writers = HashMap::<PathBuf, usize>::new();
        for path in stored.iter().flat_map(|(loaded, _)| written(loaded)) {
            *writers.entry(path).or_default() += 1;
        }
        let is_shared = |path: &PathBuf| writers.get(path).is_some_and(|&count| count > 1);
        let describe = |(loaded, key): &(Loaded, Key)| {
            let pins = self.pin_of(key, &loaded.state, &store, context).repos;
            let (checkout, confidence) = self.current_checkout(loaded, &pins, context).unzip();
            let shell = || {
                let process = key.find(&*self.processes).flatten()?;
                Some(name_of(&process).to_owned())
            };
            let by_subagents = subagent_writes.get(key.as_str()).into_iter().flatten().cloned();
            LiveSession {
                id: key.unescaped(),
                program: loaded.state.agent.name.clone().or_else(shell),
                is_agent: loaded.state.agent != Default::default(),
                checkout,
                pins,
                confidence: confidence.unwrap_or(Confidence::None),
                last_active: loaded.written,
                shared_writes: written(loaded).filter(is_shared).collect(),
                writes: writes(loaded).chain(by_subagents).collect(),
            }
        };
        stored.iter().map(describe).collect()
    }

    pub(crate) fn load(&self, store: &Store<'_>, key: &Key) -> Option<Loaded> {
        match store.load(key, || key.is_alive(&*self.processes)) {
            Stored::State(loaded) => Some(*loaded),
            _ => None,
        }
    }

    fn current_checkout(
        &self,
        loaded: &Loaded,
        pins: &[PathBuf],
        context: &Context<'_>,
    ) -> Option<(PathBuf, Confidence)> {
        let request = context.request();
        let state = &loaded.state;
        if let Some(pin) = pins.first() {
            let band = if request.is_dir(pin) { Confidence::High } else { Confidence::None };
            return Some((pin.clone(), band));
        }
        let Some((path, at)) = state.repos.repos().next() else {
            let started_in = context.working_in(state.agent.home.start()?)?;
            return Some((started_in.root().to_owned(), Confidence::Medium));
        };
        let is_current = is_within(at, self.options.sticky_for, request.now())
            && !loaded.is_behind
            && request.is_dir(path);
        let band = state.repos.band_with(self.options.sticky_for);
        Some((path.to_owned(), if is_current { band } else { Confidence::Low }))
    }
}

fn writes(loaded: &Loaded) -> impl Iterator<Item = (PathBuf, SystemTime)> {
    loaded.state.repos.repos.iter().filter_map(|repo| Some((repo.path.clone(), repo.wrote_at()?)))
}
