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
            last.words =
                command.trim_start_matches(['*', '!', '+']).split(' ').map(Into::into).collect();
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
        Host::new(0)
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
    check(&["init", "*-zsh", "+-zsh", "timeout 5 sh", "bash -ec x", "bash script.sh"], &[], "2");
    check(&["*bash", "bash --rcfile rc -i", "fish -C source"], &[], "3 2 1");
}

#[test]
fn a_shell_may_have_its_version_in_its_name() {
    check(&["*bash", "/bin/zsh-5.9", "ksh93"], &[], "3 2 1");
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
    let program = |agent: Agent| agent.profile().programs[0];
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
    check(&["*bash", "codex", "codex app-server", "!bash -c x"], &[("CODEX_SESSION_ID", "x")], "x");
}

#[test]
fn claudes_background_session_inherits_nothing() {
    let daemon = ["*bash", "claude", "!claude daemon run", "!claude bg-pty-host --bg-pty-host"];
    let line = [&daemon[..], &["*claude bg-spare --bg-spare", "!bash -c x"]].concat();
    check(&line, &[("CLAUDE_CODE_SESSION_ID", "c"), ("CLAUDE_PID", "5")], "c");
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
    assert_eq!(alive(&Host::new(1), 7), None);
}
