//! Which session is asking.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde::Serialize;
use workdir_core::Request;
use workdir_core::support::text::printable;

use crate::Processes;
use crate::ancestry::{Anchor, walk};
use crate::key::Key;

/// A session's key and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Identity {
    pub(crate) key: Key,
    origin: String,
    /// The shells above it, nearest first. `None` for a named session, which inherits nothing.
    #[serde(skip)]
    pub(crate) shells: Option<Vec<Key>>,
    /// Whether its process was seen running, so that its state cannot have expired.
    #[serde(skip)]
    pub(crate) seen_alive: bool,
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

    pub(crate) fn of(request: &Request, processes: &dyn Processes) -> Option<Self> {
        let from_id = |id: &OsStr, origin: &str, shells| Self {
            key: Key::named(id.as_bytes()),
            origin: origin.to_owned(),
            shells,
            seen_alive: false,
        };
        if let Some(name) = request.session() {
            return Some(from_id(name, "--session", None));
        }
        if let (None, Some(name)) = (request.agent_session(), request.var("WORKDIR_SESSION")) {
            return Some(from_id(name, "$WORKDIR_SESSION", None));
        }

        let own = request.pid().and_then(|pid| processes.find(pid));
        let claude_pid =
            request.var("CLAUDE_PID").and_then(|pid| pid.to_str()?.trim().parse().ok());
        let anchors =
            own.as_ref().map_or_else(Vec::new, |own| walk(own.parent, claude_pid, processes));
        let host = std::cell::LazyCell::new(|| processes.host());
        let key_of = |anchor: &Anchor| Key::of_process(&host, anchor.pid, anchor.started);
        let shells_of = |anchors: &[Anchor]| {
            Some(anchors.iter().filter(|anchor| !anchor.is_agent).map(key_of).collect())
        };
        if let Some((id, origin)) = agent_id(request, claude_pid, anchors.first()) {
            return Some(from_id(id, origin, shells_of(&anchors)));
        }
        if let Some((nearest, above)) = anchors.split_first() {
            let role = if nearest.is_agent { "agent" } else { "shell" };
            let origin = format!("the {role} {} (pid {})", printable(&nearest.name), nearest.pid);
            return Some(Self {
                key: key_of(nearest),
                origin,
                shells: shells_of(above),
                seen_alive: true,
            });
        }
        let session = own.map(|own| own.session).filter(|&session| session != 0)?;
        let leader = processes.find(session);
        Some(Self {
            key: Key::of_process(
                &host,
                session,
                leader.as_ref().map_or(0, |leader| leader.started),
            ),
            origin: format!("process session {session}, as no shell or agent is above"),
            shells: Some(Vec::new()),
            seen_alive: leader.is_some(),
        })
    }
}

fn agent_id<'a>(
    request: &'a Request,
    claude_pid: Option<u32>,
    nearest: Option<&Anchor>,
) -> Option<(&'a OsStr, &'static str)> {
    let codex = request.var("CODEX_SESSION_ID");
    // Claude's id leaks into the agents and tmux servers that it starts.
    let claude_is_nearest = match (nearest, claude_pid) {
        (Some(nearest), Some(pid)) => nearest.pid == pid,
        (Some(nearest), None) => codex.is_none() || nearest.name != "codex",
        (None, _) => codex.is_none(),
    };
    let claude = request.var("CLAUDE_CODE_SESSION_ID").filter(|_| claude_is_nearest);
    (request.agent_session().map(|id| (id, "the agent's payload")))
        .or(claude.map(|id| (id, "$CLAUDE_CODE_SESSION_ID")))
        .or(codex.map(|id| (id, "$CODEX_SESSION_ID")))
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
            keys.map(|key| key.as_str().replace("h@00000000.", "").replace(".7", "")).collect();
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
        let alive =
            |host: &Host, started| Key::of_process(host, 1, started).is_alive(&line, &line.host());
        assert_eq!(alive(&line.host(), 7), Some(true));
        assert_eq!(alive(&line.host(), 6), Some(false));
        assert_eq!(alive(&Host::new("h", 1), 7), None);
    }
}
