//! Which session is asking.

mod ancestry;
mod key;

use std::ffi::OsStr;

use serde::Serialize;
use workdir_core::Request;
use workdir_core::display::printable;

use self::ancestry::{Anchor, walk};
use crate::{Agent, Processes};

pub(crate) use self::ancestry::name_of;
pub(crate) use self::key::Key;

/// A session's key and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Identity {
    pub(crate) key: Key,
    origin: String,
    #[serde(skip)]
    pub(crate) kind: SessionKind,
    /// The sessions that it inherits from, nearest first. `None` if it inherits nothing.
    #[serde(skip)]
    pub(crate) shells: Option<Vec<Key>>,
    /// Whether its process was seen running, so that its state cannot have expired.
    #[serde(skip)]
    pub(crate) seen_alive: bool,
    /// The process of the agent that it belongs to, if that was seen.
    #[serde(skip)]
    pub(crate) agent_process: Option<Key>,
    /// Whether other sessions share that process.
    #[serde(skip)]
    pub(crate) is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SessionKind {
    Shell {
        pid: u32,
    },
    Agent,
    Subagent,
    Named,
    /// Known only by the leader of its process session, which unrelated jobs may share.
    Job,
}

impl Identity {
    /// The key, which is the name of the state file.
    pub fn key(&self) -> &str {
        self.key.as_str()
    }

    /// Where the key came from, for people.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The key that a session shares with its subagents.
    pub(crate) fn family_key(&self) -> &Key {
        match (self.kind, self.shells.as_deref()) {
            (SessionKind::Subagent, Some([parent, ..])) => parent,
            _ => &self.key,
        }
    }

    fn new(key: Key, origin: impl Into<String>, kind: SessionKind) -> Self {
        let origin = origin.into();
        Self {
            key,
            origin,
            kind,
            shells: None,
            seen_alive: false,
            agent_process: None,
            is_shared: false,
        }
    }

    pub(crate) fn of(request: &Request, processes: &dyn Processes) -> Option<Self> {
        let named = |name: &OsStr, origin| {
            Self::new(Key::named(name.as_encoded_bytes()), origin, SessionKind::Named)
        };
        let session = match (request.session(), request.var("WORKDIR_SESSION")) {
            (Some(name), _) => named(name, "--session"),
            (None, Some(name)) if request.is_by_agent() => {
                // The agent's shells go by the name, so its hook must too.
                let named = Self { kind: SessionKind::Agent, ..named(name, "$WORKDIR_SESSION") };
                match Self::unnamed(request, processes) {
                    Some(agent) if agent.is_shared => agent,
                    Some(agent) => Self { agent_process: agent.agent_process, ..named },
                    None => named,
                }
            }
            (None, Some(name)) => named(name, "$WORKDIR_SESSION"),
            (None, None) => Self::unnamed(request, processes)?,
        };
        Some(match request.subagent() {
            Some(id) => session.into_subagent(id),
            None => session,
        })
    }

    /// The key of the nearest shell or agent above the asking process.
    pub(crate) fn nearest_process(request: &Request, processes: &dyn Processes) -> Option<Key> {
        let anchors = anchors(request, processes);
        let nearest = anchors.first()?;
        Some(Key::of_process(&processes.host(), nearest.pid, nearest.started))
    }

    /// The session by an agent's id or by the process tree, whatever name it has been given.
    pub(crate) fn unnamed(request: &Request, processes: &dyn Processes) -> Option<Self> {
        let anchors = anchors(request, processes);
        let host = std::cell::LazyCell::new(|| processes.host());
        let key_of = |anchor: &Anchor| Key::of_process(&host, anchor.pid, anchor.started);
        let shells_of = |anchors: &[Anchor]| {
            Some(anchors.iter().filter(|anchor| anchor.agent.is_none()).map(key_of).collect())
        };
        let agent = anchors.first().filter(|nearest| nearest.agent.is_some());
        let agent_process = agent.map(key_of);
        let is_shared = anchors.iter().any(|anchor| anchor.is_shared);

        if let Some((id, origin)) = agent_id(request, &anchors) {
            let session = Self::new(Key::named(id.as_encoded_bytes()), origin, SessionKind::Agent);
            return Some(Self {
                shells: if is_shared { None } else { shells_of(&anchors) },
                agent_process,
                is_shared,
                ..session
            });
        }
        if let Some((nearest, above)) = anchors.split_first() {
            let (role, kind) = if agent.is_some() {
                ("agent", SessionKind::Agent)
            } else {
                ("shell", SessionKind::Shell { pid: nearest.pid })
            };
            let origin = format!("the {role} {} (pid {})", printable(&nearest.name), nearest.pid);
            let session = Self::new(key_of(nearest), origin, kind);
            return Some(Self {
                shells: shells_of(above),
                seen_alive: true,
                agent_process,
                is_shared,
                ..session
            });
        }
        let session = processes.find(request.pid()?)?.session;
        if session == 0 {
            return None;
        }
        let leader = processes.find(session);
        let key =
            Key::of_process(&host, session, leader.as_ref().map_or(0, |leader| leader.started));
        let origin = format!("process session {session}, as no shell or agent is above");
        Some(Self {
            shells: Some(Vec::new()),
            seen_alive: leader.is_some(),
            ..Self::new(key, origin, SessionKind::Job)
        })
    }

    fn into_subagent(self, id: &str) -> Self {
        let shells =
            [self.key.clone()].into_iter().chain(self.shells.into_iter().flatten()).collect();
        let origin = format!("a subagent of {}", self.origin);
        Self {
            key: self.key.of_subagent(id),
            origin,
            kind: SessionKind::Subagent,
            shells: Some(shells),
            seen_alive: false,
            ..self
        }
    }
}

fn anchors(request: &Request, processes: &dyn Processes) -> Vec<Anchor> {
    if let Some(pid) = request.shell_pid() {
        return walk(pid, 0, request, processes);
    }
    match request.pid().and_then(|pid| processes.find(pid)) {
        Some(own) => walk(own.parent, own.group, request, processes),
        None => Vec::new(),
    }
}

/// The id of the nearest agent, and where it came from. An id leaks into every agent and tmux
/// server that its own agent starts, so a variable alone proves nothing.
fn agent_id<'a>(request: &'a Request, anchors: &[Anchor]) -> Option<(&'a OsStr, String)> {
    if let Some(id) = request.agent_session() {
        return Some((id, "the agent's payload".to_owned()));
    }
    let id_of = |agent: Agent| {
        let variable = agent.profile().id_variable?;
        Some((request.var(variable)?, format!("${variable}")))
    };
    let nearest = anchors.first();
    if let Some(agent) = nearest.and_then(|nearest| nearest.agent)
        && (id_of(agent).is_some() || agent.profile().id_variable.is_none())
    {
        return id_of(agent);
    }
    let has_leaked = |agent: Agent| {
        let is_farther = anchors.iter().skip(1).any(|anchor| anchor.agent == Some(agent));
        let is_another = agent
            .announced_pid(request)
            .zip(nearest)
            .is_some_and(|(pid, nearest)| pid != nearest.pid);
        let is_outside_pane = anchors.last().is_some_and(|top| top.is_pane)
            && anchors.iter().all(|anchor| anchor.agent != Some(agent));
        is_another
            || is_outside_pane
            || (is_farther && nearest.is_some_and(|nearest| nearest.agent.is_some()))
    };
    let mut agents: Vec<_> =
        Agent::ALL.iter().copied().filter(|&agent| !has_leaked(agent)).collect();
    // Where no process is to be seen, the agent that hides them is the nearest.
    agents.sort_by_key(|agent| nearest.is_some() || !agent.profile().hides_processes);
    agents.into_iter().find_map(id_of)
}

#[cfg(test)]
mod tests;
