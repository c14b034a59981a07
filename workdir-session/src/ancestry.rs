//! The shells and agents above a process.
//!
//! The parent pid will not do: it changes under `$(…)`, pipes and `timeout`, and on every tool
//! call of an agent. The walk goes up to the process that a person would call the session.

use workdir_core::support::text::lists;

use crate::{Process, Processes};

const SHELLS: &str = "bash zsh fish sh dash ash ksh mksh tcsh csh nu elvish pwsh";
const AGENTS: &str = "claude codex gemini";
const LONGEST_WALK: usize = 64;

/// A shell or an agent among the ancestors.
pub(crate) struct Anchor {
    pub(crate) pid: u32,
    pub(crate) started: u64,
    pub(crate) name: String,
    pub(crate) is_agent: bool,
}

/// The shells and agents from `pid` upward, as far as the top of its terminal.
pub(crate) fn walk(
    mut pid: u32,
    claude_pid: Option<u32>,
    processes: &dyn Processes,
) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for _ in 0..LONGEST_WALK {
        let Some(process) = Some(pid).filter(|&pid| pid > 0).and_then(|pid| processes.find(pid))
        else {
            break;
        };
        let agent = agent_name(&process).or((claude_pid == Some(pid)).then_some("claude"));
        let leads_terminal = process.has_terminal && process.session == pid;
        // An agent may give each command a terminal of its own.
        let is_agents_terminal = leads_terminal
            && processes.find(process.parent).is_some_and(|parent| agent_name(&parent).is_some());
        let tops_terminal = leads_terminal && !is_agents_terminal;
        let is_shell = tops_terminal || is_interactive_shell(&process);
        if agent.is_some() || is_shell {
            let name = agent.or(process.words.first().map(|word| stem(word))).unwrap_or_default();
            let (name, is_agent) = (name.to_owned(), agent.is_some());
            anchors.push(Anchor { pid, started: process.started, name, is_agent });
        }
        if tops_terminal {
            break;
        }
        pid = process.parent;
    }
    anchors
}

fn agent_name(process: &Process) -> Option<&str> {
    let (first, rest) = process.words.split_first().filter(|_| !process.is_fork)?;
    // Gemini starts itself again with options for node in front of its script.
    let second = rest.iter().find(|word| stem(first) != "node" || !word.starts_with('-'));
    [Some(first), second]
        .into_iter()
        .flatten()
        .map(|word| stem(word))
        .find(|name| lists(AGENTS, name))
}

fn is_interactive_shell(process: &Process) -> bool {
    let Some((program, arguments)) = process.words.split_first() else { return false };
    if !process.has_terminal || process.is_fork || !lists(SHELLS, stem(program)) {
        return false;
    }
    let valued = match stem(program) {
        "fish" => "-C --init-command -d --debug -f --features -o -p",
        _ => "-o +o -O +O --rcfile --init-file",
    };
    let mut arguments = arguments.iter();
    while let Some(word) = arguments.next() {
        let runs_text =
            word.starts_with("--command") || (!word.starts_with("--") && word.contains('c'));
        if lists(valued, word) {
            arguments.next();
        } else if runs_text || !word.starts_with(['-', '+']) {
            return false;
        }
    }
    true
}

/// `bash` for `-bash` and `/bin/bash`, and `gemini` for `bundle/gemini.js`.
fn stem(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    let name = name.strip_prefix('-').filter(|name| lists(SHELLS, name)).unwrap_or(name);
    [".js", ".mjs", ".exe"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}
