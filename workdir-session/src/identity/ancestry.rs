//! The shells and agents above a process.
//!
//! The parent pid will not do: it changes under `$(…)`, pipes and `timeout`, and on every tool
//! call of an agent. The walk goes up to the process that a person would call the session.

use workdir_command::{ShellInput, Word, program_name, shell_input};
use workdir_core::Request;

use crate::{Agent, Process, Processes};

/// An agent that is a script shows as one of these, with the script among its words.
const INTERPRETERS: &[&str] = &["node", "nodejs", "bun", "deno", "sh", "bash"];
const MULTIPLEXERS: [&str; 3] = ["tmux", "screen", "zellij"];
const MAX_WALK: usize = 64;

/// A shell or an agent among the ancestors.
pub(crate) struct Anchor {
    pub(crate) pid: u32,
    pub(crate) started: u64,
    pub(crate) name: String,
    pub(crate) agent: Option<Agent>,
    /// It serves several sessions, so what is above it belongs to whichever started it.
    pub(crate) is_shared: bool,
    /// It is the top of a pane of tmux or the like, whose variables come from another terminal.
    pub(crate) is_pane: bool,
}

/// The shells and agents from `pid` upward, as far as the top of its terminal. `group` is the
/// process group of the child that the walk comes from.
pub(crate) fn walk(
    mut pid: u32,
    mut group: u32,
    request: &Request,
    processes: &dyn Processes,
) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    let announced: Vec<_> = Agent::ALL
        .iter()
        .filter_map(|&agent| Some((agent.announced_pid(request)?, agent)))
        .collect();
    for _ in 0..MAX_WALK {
        if pid == 0 {
            break;
        }
        let Some(process) = processes.find(pid) else { break };
        let agent = agent_of(&process)
            .or(announced.iter().find(|(own, _)| *own == pid).map(|(_, agent)| *agent));
        let leads_terminal = process.has_terminal && process.session == pid;
        let opener = if leads_terminal { processes.find(process.parent) } else { None };
        // An agent may give each command a terminal of its own.
        let tops_terminal = leads_terminal && opener.as_ref().and_then(agent_of).is_none();
        let is_pane = opener.as_ref().is_some_and(is_multiplexer);
        // A job such as `pipenv shell` or `script` stands in for the terminal that it runs in.
        let is_relayed = !is_pane && opener.as_ref().is_some_and(|opener| opener.is_foreground);
        let is_shared = agent.is_some_and(|agent| {
            process.words.iter().any(|word| agent.profile().server_modes.contains(&word.as_str()))
        });
        if agent.is_some() || tops_terminal || is_interactive_shell(pid, &process, group, processes)
        {
            let name = agent.map_or_else(|| name_of(&process), |agent| agent.name()).to_owned();
            anchors.push(Anchor { pid, started: process.started, name, agent, is_shared, is_pane });
        }
        if (tops_terminal && !is_relayed) || is_shared {
            break;
        }
        pid = process.parent;
        group = process.group;
    }
    anchors
}

fn is_multiplexer(process: &Process) -> bool {
    // tmux's server calls itself `tmux: server` on some systems, and screen's `SCREEN`.
    let name = name_of(process).to_ascii_lowercase();
    MULTIPLEXERS.iter().any(|known| name.split([':', '-']).next() == Some(known))
}

fn agent_of(process: &Process) -> Option<Agent> {
    if process.is_fork {
        return None;
    }
    let (first, rest) = process.words.split_first()?;
    // Gemini starts itself again with options for node in front of its script.
    let script = if INTERPRETERS.contains(&stem(first)) {
        rest.iter().find(|word| !word.starts_with("--"))
    } else {
        None
    };
    Agent::ALL.iter().copied().find(|agent| {
        let profile = agent.profile();
        let is_in_package = |path: &String| {
            path.split(['/', '\\']).any(|part| part == profile.package && !part.is_empty())
        };
        [Some(first), script]
            .into_iter()
            .flatten()
            .any(|word| profile.programs.contains(&stem(word)))
            || script.is_some_and(is_in_package)
    })
}

fn is_interactive_shell(
    pid: u32,
    process: &Process,
    child_group: u32,
    processes: &dyn Processes,
) -> bool {
    if !process.has_terminal || process.is_fork {
        return false;
    }
    let arguments: Vec<_> = process.words.iter().skip(1).map(Word::known).collect();
    // An interactive shell leads a process group, and starts its commands in others. One that is
    // fed by a pipe does not, though it has the same words and the same terminal.
    let reads_pipe = || {
        process.group != 0
            && (process.group != pid || (child_group == pid && !processes.reads_terminal(pid)))
    };
    // A shell may be installed under its version, as `zsh-5.9` and `ksh93` are.
    let name = name_of(process).trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    matches!(shell_input(name, &arguments), Some((ShellInput::Stdin, _))) && !reads_pipe()
}

/// The program's name. A login shell has a dash in front of it.
pub(crate) fn name_of(process: &Process) -> &str {
    process.words.first().map_or("", |word| stem(word).trim_start_matches('-'))
}

/// `bash` for `/bin/bash`, and `gemini` for `bundle/gemini.js`.
fn stem(word: &str) -> &str {
    let name = program_name(word);
    [".js", ".mjs"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}
