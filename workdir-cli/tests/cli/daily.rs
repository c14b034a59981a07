//! The segment, `wcd` and the typed guard, at real prompts after `setup`.

use crate::sandbox::{Sandbox, has};
use crate::terminal::Terminal;

/// A sandbox in which `setup` has run for the shell.
fn set_up(shell: &str, flags: &str, own_lines: (&str, &str)) -> Sandbox {
    println!("in {shell}");
    let sandbox = crate::start_up::with_one_bashrc();
    sandbox.write("~/.local/share/fish/generated_completions/none", "");
    sandbox.write(own_lines.0, own_lines.1);
    assert_eq!(sandbox.run("", &format!("setup {shell} {flags}")).code, 0);
    sandbox
}

#[test]
fn the_segment_and_wcd_work_in_every_shell() {
    let shells = [
        ("bash", "bash", "~/.bashrc", "", "eval \"$(workdir bind --export)\""),
        ("zsh", "zsh", "~/.zshrc", "setopt prompt_subst", "eval \"$(workdir bind --export)\""),
        ("fish", "fish", "~/.config/fish/config.fish", "", "workdir bind --export | source"),
        (
            "powershell",
            "pwsh -NoLogo",
            "~/.config/powershell/profile.ps1",
            "Remove-Module PSReadLine",
            "workdir bind --export | iex",
        ),
        (
            "nu",
            "nu",
            crate::start_up::NU_CONFIG,
            "$env.config.show_banner = false",
            "workdir bind --export | from json | load-env",
        ),
    ];
    for (shell, start, file, own, export) in shells {
        if !has(start.split(' ').next().unwrap()) {
            continue;
        }
        let sandbox = set_up(shell, "", (file, own));
        sandbox.worktree("~/trees/fix", "api");
        sandbox.repo("x'$(touch ran)%n\\u");
        let mut terminal = Terminal::open(&sandbox, start);
        // Each step changes the segment, so an earlier prompt cannot pass for a later one.
        let mut shows = |line: &str, text: &str| drop(terminal.type_until(line, text));
        shows("cd api", "[api] ");
        shows("wcd fix", "[api:fix] ");
        shows("wcd aip", "did you mean");
        shows("workdir bind api", "[=api] ");
        shows("wcd; workdir unbind", "[api] ");
        shows("cd ..; cd web; cd ..", "[web] ");
        sandbox.write("~/.coily/workdir.toml", "workspace_roots = ['~/projects/org']");
        std::os::unix::fs::symlink(sandbox.path("x'$(touch ran)%n\\u"), sandbox.path("odd"))
            .unwrap();
        shows("cd odd", "[x___touch ran__n_u] ");
        shows(&format!("{export}; cd ../web"), "[=x___touch ran__n_u] ");
        assert!(!sandbox.path("odd/ran").exists() && !sandbox.path("web/ran").exists());
    }
}

#[test]
fn the_users_options_change_nothing() {
    let cases = [
        ("bash", "shopt -u promptvars"),
        ("bash", "set -u -o posix"),
        ("zsh", "setopt ksh_arrays"),
        ("zsh", "unsetopt prompt_percent"),
        ("zsh", "emulate sh"),
        ("zsh", "emulate ksh"),
        ("zsh", "autoload -U compinit; compinit -u -D; emulate sh"),
    ];
    for (shell, options) in cases.into_iter().filter(|case| has(case.0)) {
        let own = format!("npm() {{ echo own-$1; }}\nPS1='<end>'\n{options}\n");
        let sandbox = set_up(shell, "--guard", (&format!("~/.{shell}rc"), &own));
        sandbox.script("~/bin/start", &format!("exec {shell} -i -c : 2>&1"));
        let start = sandbox.finish(&mut sandbox.program("start", "")).out;
        assert!(!start.contains("rc:") && !start.contains("eval"), "{options}: {start}");

        let mut terminal = Terminal::open(&sandbox, shell);
        terminal.type_until("cd api", "[api] <end>");
        terminal.type_until("wcd web", "[web] <end>");
        let shown = terminal.enter("npm test; cd ..");
        assert!(shown.contains("own-test") && !shown.contains("[api]"), "{options}: {shown}");
        assert_eq!(terminal.answer("workdir --json"), "web sticky medium", "{options}");
    }
}

#[test]
fn the_typed_guard_asks_and_keeps_the_users_own_function() {
    let posix = "npm() { echo own >> ~/log; command npm \"$@\"; }\nalias npm='npm --quiet'";
    let fish = "function npm; echo own >> ~/log; command npm --quiet $argv; end";
    let shells = [
        ("bash", "~/.bashrc", posix, "$?"),
        ("zsh", "~/.zshrc", posix, "$?"),
        ("fish", "~/.config/fish/config.fish", fish, "$status"),
    ];
    for (shell, file, own, status) in shells.into_iter().filter(|shell| has(shell.0)) {
        let sandbox = set_up(shell, "--guard", (file, own));
        sandbox.script("~/bin/npm", r#"printf '[%s]' "$@" >> ~/log; exit 7"#);
        let mut terminal = Terminal::open(&sandbox, shell);
        let ran = "own\n[--quiet][install][a b]7\n";
        let steps = [
            ("npm install 'a b'", Some("n"), "125\n"),
            ("npm install 'a b'", Some("y"), ran),
            ("npm install 'a b' < /dev/null", None, ran),
            ("command npm install", None, "[install]7\n"),
            ("cd web; npm install 'a b'", None, ran),
        ];
        for (line, answer, expected) in steps {
            sandbox.write("~/log", "");
            let line = format!("{line}; echo {status} >> ~/log");
            if answer.is_some() {
                terminal.type_until(&line, "Run it anyway?");
            }
            terminal.enter(answer.unwrap_or(&line));
            assert_eq!(sandbox.read("~/log"), expected, "{line}");
        }
    }
}

#[test]
fn the_typed_guard_offers_the_right_folder() {
    let files =
        [("bash", "~/.bashrc"), ("zsh", "~/.zshrc"), ("fish", "~/.config/fish/config.fish")];
    for (shell, file) in files.into_iter().filter(|shell| has(shell.0)) {
        let sandbox = set_up(shell, "--guard", (file, ""));
        sandbox.script("~/bin/npm", "pwd > ~/log");
        sandbox.repo("kiln");
        sandbox.write("kiln/ui/package.json", "{}");
        let mut terminal = Terminal::open(&sandbox, shell);
        terminal.enter("cd ~/projects/org/kiln");
        terminal.type_until("npm install", "run it there?");
        terminal.enter("y");
        assert!(sandbox.read("~/log").ends_with("/kiln/ui\n"), "{shell}");
    }
}

#[test]
fn an_exported_prompt_command_does_not_break_a_child_shell() {
    let sandbox = set_up("bash", "", ("~/.bashrc", "export PROMPT_COMMAND='history -a'"));
    let mut terminal = Terminal::open(&sandbox, "bash");
    let screen = terminal.enter("bash --norc") + &terminal.enter("echo \"$PROMPT_COMMAND\"");
    assert!(screen.contains("__workdir_prompt") && !screen.contains("not found"), "{screen}");
}

#[test]
fn the_segment_is_empty_at_none_and_never_fails_or_records() {
    let sandbox = Sandbox::new();
    sandbox.run("", "prompt").assert_prints("");
    sandbox.run("api", "prompt").assert_prints("api\n");
    assert!(!sandbox.path("~/.coily").exists());
    sandbox.run("", "touch web");
    sandbox.write("~/.coily/workdir.toml", "ignore =");
    sandbox.run("", "prompt").assert_prints("web?\n");
}

#[test]
fn an_exported_wrapper_works_in_a_child_script() {
    let own = "npm() { echo own; command npm \"$@\"; }\nexport -f npm";
    for (own, expected) in [(own, "own\nran i\n"), ("", "ran i\n")] {
        let sandbox = set_up("bash", "--guard", ("~/.bashrc", own));
        sandbox.script("~/bin/npm", "echo ran \"$@\"");
        let mut terminal = Terminal::open(&sandbox, "bash");
        terminal.enter("export -f npm; bash -c 'npm i' > ~/log 2>&1");
        assert_eq!(sandbox.read("~/log"), expected);
    }
}

#[test]
fn only_an_answer_to_the_question_runs_the_command() {
    let files =
        [("bash", "~/.bashrc"), ("zsh", "~/.zshrc"), ("fish", "~/.config/fish/config.fish")];
    for (shell, file) in files.into_iter().filter(|shell| has(shell.0)) {
        let sandbox = set_up(shell, "--guard", (file, ""));
        sandbox.script("~/bin/npm", "touch ~/ran");
        sandbox.script("~/bin/y", "printf %s-kept line");
        sandbox.script("~/bin/busy", "echo waiting; until [ -e ~/go ]; do sleep 0.1; done");
        let mut terminal = Terminal::open(&sandbox, shell);
        terminal.type_until("npm install", "Run it anyway?");
        terminal.enter("\x1an");
        assert!(!sandbox.path("~/ran").exists(), "Ctrl-Z in {shell}");

        terminal.type_until("busy; npm install", "waiting");
        terminal.type_until("y", "y");
        sandbox.write("~/go", "");
        terminal.type_until("", "line-kept");
        assert!(!sandbox.path("~/ran").exists(), "a typed-ahead line in {shell}");
    }
}
