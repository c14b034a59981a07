//! Sessions and `init`, at real prompts.

use std::fs;

use crate::sandbox::{BINARY, Sandbox, has};
use crate::terminal::Terminal;

struct Shell {
    name: &'static str,
    start: &'static str,
    init: &'static str,
    /// Another tool's prompt hook, which logs the status that it sees.
    other_hook: &'static str,
    status: &'static str,
    substitution: &'static str,
}

const BASH: Shell = Shell {
    name: "bash",
    start: "bash --norc",
    init: r#"set -u; eval "$(workdir init bash)""#,
    other_hook: "PROMPT_COMMAND='echo $? >> ~/hook; '",
    status: "$?",
    substitution: r#"echo "$(workdir --json | cat)""#,
};

const SHELLS: [Shell; 4] = [
    BASH,
    Shell { other_hook: "PROMPT_COMMAND=('echo $? >> ~/hook' :)", ..BASH },
    Shell {
        name: "zsh",
        start: "zsh -f",
        init: r#"set -u; eval "$(workdir init zsh)""#,
        other_hook: "other() { echo $? >> ~/hook; }; precmd_functions=(other)",
        ..BASH
    },
    Shell {
        name: "fish",
        start: "fish",
        init: "workdir init fish | source",
        other_hook: "function other --on-event fish_prompt; echo $status >> ~/hook; end",
        status: "$status",
        substitution: "echo (workdir --json | cat)",
    },
];

fn each_shell(test: impl Fn(&Shell, &Sandbox)) {
    for shell in SHELLS.iter().filter(|shell| has(shell.name)) {
        println!("in {}", shell.name);
        let sandbox = Sandbox::new();
        // Or fish starts a background job to make completions from the man pages.
        sandbox.write("~/.local/share/fish/generated_completions/none", "");
        test(shell, &sandbox);
    }
}

#[test]
fn a_terminal_remembers_its_own_repo() {
    each_shell(|shell, sandbox| {
        let (mut one, mut two) =
            (Terminal::open(sandbox, shell.start), Terminal::open(sandbox, shell.start));
        one.enter(shell.init);
        two.enter(shell.init);
        one.enter("cd api && cd ..");
        for asking in ["workdir --json", shell.substitution, "sh -c 'env workdir --json; true'"] {
            assert_eq!(one.answer(asking), "api sticky medium", "{asking}");
        }
        assert_eq!(two.answer("workdir --json"), "org cwd none");
        two.enter("cd web/src\ncd ../..");
        assert_eq!(two.answer("workdir --json"), "web sticky medium");
        one.enter("workdir bind web");
        assert_eq!(one.answer("workdir --json"), "web binding high");
        assert_eq!(two.answer("workdir --json"), "web sticky medium");
        one.enter("workdir unbind");
        assert_eq!(one.answer("workdir --json"), "api sticky medium");
    });
}

#[test]
fn init_twice_keeps_the_status_and_other_hooks_and_runs_only_on_a_move() {
    each_shell(|shell, sandbox| {
        sandbox.script("~/bin/workdir", &format!("echo \"$1\" >> ~/calls\nexec '{BINARY}' \"$@\""));
        let mut terminal = Terminal::open(sandbox, shell.start);
        let script = sandbox.run("", &format!("init {}", shell.name)).out;
        sandbox.write("~/init", &script.replace(BINARY, "workdir"));
        let init = "echo init >> ~/calls; source ~/init";
        terminal.enter(&[shell.other_hook, init, init].join("\n"));
        terminal.enter(&format!(
            "cd api; sh -c 'exit 7'\necho {} > ~/status\ntrue\ncd .",
            shell.status
        ));
        assert_eq!(sandbox.read("~/status"), "7\n");
        assert_eq!(sandbox.read("~/hook").lines().filter(|line| *line == "7").count(), 1);
        assert_eq!(sandbox.read("~/calls"), "init\nvisit\ninit\nvisit\n");
    });
}

#[test]
fn the_script_runs_the_binary_that_made_it_and_no_other_of_its_name() {
    each_shell(|shell, sandbox| {
        sandbox.script("~/bin/workdir", "");
        let mut terminal = Terminal::open(sandbox, shell.start);
        terminal.enter(&shell.init.replace("workdir", BINARY));
        terminal.enter("cd api\ncd ..");
        assert_eq!(terminal.answer(&format!("{BINARY} --json")), "api sticky medium");
    });
}

#[test]
fn state_is_void_and_swept_once_its_shell_has_exited() {
    each_shell(|shell, sandbox| {
        let states = || {
            let files = fs::read_dir(sandbox.path("~/.coily/session"))
                .unwrap()
                .map(|entry| entry.unwrap().path());
            files.filter(|path| path.extension().is_some()).collect::<Vec<_>>()
        };
        Terminal::open(sandbox, shell.start).enter("workdir bind web");
        let left_behind = states();
        let mut next = Terminal::open(sandbox, shell.start);
        assert_eq!(next.answer("workdir --json"), "org cwd none");
        next.enter("workdir bind api");
        assert!(left_behind.len() == 1 && states().len() == 1 && states() != left_behind);
    });
}

#[test]
fn tmux_panes_are_apart_and_inherit_nothing() {
    if !has("tmux") {
        return;
    }
    each_shell(|shell, sandbox| {
        let tmux = format!("tmux -S {} -f /dev/null", sandbox.path("~/tmux").display());
        let mut outside = Terminal::open(sandbox, shell.start);
        outside.enter(&format!("workdir bind web; {tmux} new-session -d -s first cat"));
        let pane = || Terminal::open(sandbox, &format!("{tmux} new-session {}", shell.start));
        let (mut one, mut two) = (pane(), pane());
        one.enter("workdir bind api");
        let answers = [one.answer("workdir --json"), two.answer("workdir --json")];
        outside.enter(&format!("{tmux} kill-server"));
        assert_eq!(answers, ["api binding high", "org cwd none"]);
    });
}

#[test]
fn an_agent_inherits_from_its_shell_even_where_the_tree_is_hidden() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "~/start",
        r#"{"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/home/u/projects/org"}"#,
    );
    let mut terminal = Terminal::open(&sandbox, BASH.start);
    terminal.enter("workdir bind web; workdir hook < ~/start");
    let hidden = || {
        let mut command = sandbox.command("", "--json");
        sandbox.finish(command.env_remove("WORKDIR_SESSION").env("CODEX_SESSION_ID", "s")).answer()
    };
    assert_eq!(hidden(), "web binding high");
    drop(terminal);
    assert_eq!(hidden(), "org cwd none");
}

#[test]
fn two_agents_without_ids_are_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("~/gemini", "workdir hook < ~/$1.json\nsh -c 'workdir --json'\ntrue\n");
    sandbox.write("~/none.json", "{}");
    sandbox.write(
        "~/edit.json",
        r#"{"hook_event_name": "BeforeTool", "session_id": "g", "cwd": "/home/u/projects/org",
            "tool_name": "replace", "tool_input": {"file_path": "api/x"}}"#,
    );
    let mut terminal = Terminal::open(&sandbox, BASH.start);
    assert_eq!(terminal.answer("sh ~/gemini edit"), "api sticky medium");
    assert_eq!(terminal.answer("sh ~/gemini none"), "org cwd none");
}

#[test]
fn a_hostile_name_stays_text_in_exports_and_completions() {
    let name = r#"a'b\c $(touch ran) (touch ran) "d" "#;
    each_shell(|shell, sandbox| {
        sandbox.repo(name);
        let line = sandbox.finish(&mut sandbox.command(name, "bind --export")).out;
        sandbox.write("~/export", &line);
        let mut terminal = Terminal::open(sandbox, shell.start);
        assert_eq!(terminal.answer("source ~/export; workdir --json"), format!("{name} env high"));
        terminal.enter("workdir unbind --export > ~/export; source ~/export");

        let prelude = if shell.name == "zsh" {
            "autoload -U compinit; compinit -u -D; setopt zle; "
        } else {
            ""
        };
        terminal.enter(&format!(
            "{prelude}workdir completions {} > ~/completions; source ~/completions; cd api",
            shell.name
        ));
        sandbox.write("~/.coily/workdir.toml", "workspace_roots = ['~/projects/org']");
        terminal.enter("workdir bind we\t");
        assert_eq!(terminal.answer("workdir --json"), "web binding high");
        assert!(!sandbox.path("ran").exists() && !sandbox.path("api/ran").exists());
    });
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, BASH.start);
    assert!(terminal.enter("TERM=xterm workdir explain").contains("\x1b[1m"));
    assert!(
        !terminal
            .enter("TERM=xterm NO_COLOR=1 workdir explain; TERM=xterm workdir explain | cat")
            .contains("\x1b[1m")
    );
}

#[test]
fn only_the_shell_itself_moves_its_memory() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, BASH.start);
    terminal.enter(&format!("{}\ncd api\ncd ..", BASH.init));
    assert_eq!(terminal.answer("echo 'workdir --json' | sh"), "api sticky medium");
    terminal.enter("sh -c 'cd web && workdir'");
    assert_eq!(terminal.answer("workdir --json"), "api sticky medium");
    assert!(terminal.answer("cd web; cd ..; workdir --json").ends_with(" low"));
}

#[test]
fn a_shell_that_was_pinned_under_any_host_name_stays_pinned() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, BASH.start);
    terminal
        .enter("workdir bind web; cd ~/.coily/session; mv @*.yaml old-name$(echo @*.yaml); cd -");
    assert_eq!(terminal.answer("cd api; workdir --json"), "web binding high");
    terminal.enter("workdir unbind");
    assert_eq!(terminal.answer("workdir --json"), "api git medium");
}

#[test]
#[cfg(unix)]
fn a_status_bar_needs_only_the_shells_id() {
    let sandbox = Sandbox::new();
    sandbox.repo("kiln");
    let mut command = sandbox.program("cat", "kiln");
    let mut shell = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    sandbox.run("~", &format!("prompt --pid {}", shell.id())).assert_prints("kiln\n");
    shell.wait().unwrap();
}
