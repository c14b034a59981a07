//! Which session is asking.

mod ancestry;
mod key;
pub(crate) mod process;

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
    pub(crate) kind: Kind,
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
pub(crate) enum Kind {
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

    fn new(key: Key, origin: impl Into<String>, kind: Kind) -> Self {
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
            Self::new(Key::named(name.as_encoded_bytes()), origin, Kind::Named)
        };
        let session = match (request.session(), request.var("WORKDIR_SESSION")) {
            (Some(name), _) => named(name, "--session"),
            (None, Some(name)) if request.is_by_agent() => {
                // The agent's shells go by the name, so its hook must too.
                let named = Self { kind: Kind::Agent, ..named(name, "$WORKDIR_SESSION") };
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
        let (agent_process, is_shared) =
            (agent.map(key_of), anchors.iter().any(|anchor| anchor.is_shared));

        if let Some((id, origin)) = agent_id(request, &anchors) {
            let session = Self::new(Key::named(id.as_encoded_bytes()), origin, Kind::Agent);
            return Some(Self {
                shells: shells_of(&anchors).filter(|_| !is_shared),
                agent_process,
                is_shared,
                ..session
            });
        }
        if let Some((nearest, above)) = anchors.split_first() {
            let (role, kind) = if agent.is_some() {
                ("agent", Kind::Agent)
            } else {
                ("shell", Kind::Shell { pid: nearest.pid })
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
            ..Self::new(key, origin, Kind::Job)
        })
    }

    fn into_subagent(self, id: &str) -> Self {
        let shells =
            [self.key.clone()].into_iter().chain(self.shells.into_iter().flatten()).collect();
        let origin = format!("a subagent of {}", self.origin);
        Self {
            key: self.key.of_subagent(id),
            origin,
            kind: Kind::Subagent,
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
mod tests {
    use super::*;
    use crate::{Host, Process};

    /// A line of descent. The first process has pid 1, and the last is the one that asks.
    /// A `*` in front opens a terminal, `!` a session without one, and `+` marks a fork.
    struct Line(Vec<Process>);

    impl Line {
        fn new(commands: &[&str]) -> Self {
            let mut last = Process::default();
            let processes = commands.iter().zip(1..).map(|(command, pid)| {
                if command.starts_with(['*', '!']) {
                    (last.session, last.has_terminal) = (pid, command.starts_with('*'));
                }
                last.is_foreground = last.has_terminal;
                (last.parent, last.started, last.is_fork) = (pid - 1, 7, command.starts_with('+'));
                last.words = command
                    .trim_start_matches(['*', '!', '+'])
                    .split(' ')
                    .map(Into::into)
                    .collect();
                last.clone()
            });
            Self(processes.collect())
        }
    }

    impl Processes for Line {
        fn find(&self, pid: u32) -> Option<Process> {
            self.0.get((pid as usize).checked_sub(1)?).cloned()
        }

        fn host(&self) -> Host {
            Host::new("h", 0)
        }
    }

    /// The key, then the keys that it inherits from, with processes shown by pid.
    #[track_caller]
    fn check(commands: &[&str], variables: &[(&str, &str)], expected: &str) {
        let line = Line::new(&[commands, &["workdir"]].concat());
        let request =
            Request::new("/").with_pid(line.0.len() as u32).with_vars(variables.iter().copied());
        let identity = Identity::of(&request, &line).unwrap();
        let keys = [identity.key].into_iter().chain(identity.shells.into_iter().flatten());
        let keys: Vec<_> =
            keys.map(|key| key.as_str().replace("@00000000.", "").replace(".7", "")).collect();
        assert_eq!(keys.join(" "), expected);
    }

    #[test]
    fn subshells_scripts_and_wrappers_reach_the_interactive_shell() {
        check(
            &["init", "*-zsh", "+-zsh", "timeout 5 sh", "bash -ec x", "bash script.sh"],
            &[],
            "2",
        );
        check(&["*bash", "bash --rcfile rc -i", "fish -C source"], &[], "3 2 1");
    }

    #[test]
    fn the_walk_ends_at_the_top_of_the_terminal() {
        check(&["*bash", "!tmux", "*bash"], &[], "3");
        check(&["*bash", "!tmux", "*vim", "sh -c x"], &[], "3");
    }

    #[test]
    fn a_foreground_job_carries_the_session_into_its_terminal() {
        check(&["*bash", "script", "*bash"], &[], "3 1");
        check(&["*bash", "!xterm", "*bash"], &[], "3");
    }

    #[test]
    fn an_id_that_leaked_into_a_pane_is_ignored() {
        let codex = [("CODEX_SESSION_ID", "x")];
        check(&["*bash", "codex", "!tmux", "*bash"], &codex, "4");
        check(&["!tmux", "*bash", "codex", "!bash -c x"], &codex, "x 2");
    }

    #[test]
    fn an_agent_without_an_id_is_the_session_of_its_hook_and_its_shell() {
        let gemini = ["*bash", "node /bin/gemini", "node --max-old-space-size=9 /b/gemini.js"];
        check(&[&gemini[..], &["sh -c hook"]].concat(), &[], "3 1");
        check(&[&gemini[..], &["*bash -c x"]].concat(), &[], "3 1");
    }

    #[test]
    fn claudes_id_counts_only_where_claude_is_nearest() {
        let claude = [("CLAUDE_CODE_SESSION_ID", "c"), ("CLAUDE_PID", "2")];
        let both = [claude[0], claude[1], ("CODEX_SESSION_ID", "x")];
        check(&["*bash", "node cli.js", "!bash -c x"], &claude, "c 1");
        check(&["*bash", "claude", "!tmux", "*bash"], &claude, "4");
        check(&["*bash", "claude", "!bash -c x", "codex", "!bash -c y"], &both, "x 1");
        check(&["!bwrap"], &both, "x");
        check(&["!bwrap"], &claude, "c");
    }

    #[test]
    fn the_nearest_agents_id_wins_for_every_pair() {
        let program = |agent: Agent| agent.profile().programs.split(' ').next().unwrap();
        for (&outer, &inner) in
            Agent::ALL.iter().flat_map(|outer| Agent::ALL.iter().map(move |inner| (outer, inner)))
        {
            let ids = [(outer, "outer"), (inner, "inner")]
                .map(|(agent, id)| Some((agent.profile().id_variable?, id)));
            let expected = if ids[1].is_some() { "inner 1" } else { "4 1" };
            let ids: Vec<_> = ids.into_iter().flatten().collect();
            check(
                &["*bash", program(outer), "!bash -c x", program(inner), "!bash -c y"],
                &ids,
                expected,
            );
        }
        check(&["*bash", "node /lib/@qwen-code/qwen-code/cli.js", "ssh pi"], &[], "2 1");
    }

    #[test]
    fn nothing_is_inherited_through_a_shared_process() {
        check(
            &["*bash", "codex", "codex app-server", "!bash -c x"],
            &[("CODEX_SESSION_ID", "x")],
            "x",
        );
    }

    #[test]
    fn a_named_session_inherits_nothing() {
        check(&["*bash"], &[("WORKDIR_SESSION", "n"), ("CODEX_SESSION_ID", "x")], "n");
        check(&["*bash"], &[("WORKDIR_SESSION", " ")], "1");
    }

    #[test]
    fn with_no_shell_or_agent_the_process_session_is_the_key() {
        check(&["init", "!cron", "sh job.sh"], &[], "2");
    }

    #[test]
    fn a_reused_pid_is_not_alive() {
        let line = Line::new(&["*bash"]);
        let alive = |host: &Host, started| Key::of_process(host, 1, started).is_alive(&line);
        assert_eq!(alive(&line.host(), 7), Some(true));
        assert_eq!(alive(&line.host(), 6), Some(false));
        assert_eq!(alive(&Host::new("h", 1), 7), None);
        assert_eq!(alive(&Host::new("renamed", 0), 7), Some(true));
    }
}
