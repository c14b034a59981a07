//! Tab, at real prompts.

use crate::sandbox::{BINARY, Sandbox, has};
use crate::terminal::Terminal;

const ODD_NAME: &str = "odd $(touch ran) 'x' *";

/// What is typed, and the words that the binary then gets.
const LINES: [(&str, &str); 16] = [
    ("workdir stat\t--js\t", "status|--json"),
    ("workdir sessions --liv\t", "sessions|--live"),
    ("workdir bind --ad\twe\tap\t", "bind|--add|web|api"),
    ("workdir -C . bind we\t", "-C|.|bind|web"),
    ("workdir bind --to wo\twe\t", "bind|--to|worker|web"),
    ("workdir bind api --to w\t", "bind|api|--to|worker"),
    ("workdir unbind --to w\t", "unbind|--to|worker"),
    ("workdir unbind --to=w\t", "unbind|--to=worker"),
    ("workdir unbind --to @1\t", "unbind|--to|@12"),
    ("workdir unbind --to id\t", "unbind|--to|id odd $(touch ran) 'x' *"),
    ("workdir bind --export --shell z\t", "bind|--export|--shell|zsh"),
    ("workdir log --repo w\t", "log|--repo|web"),
    ("workdir log --repo=w\t", "log|--repo=web"),
    ("workdir sessions --repo od\t", "sessions|--repo|odd $(touch ran) 'x' *"),
    ("workdir bind api od\t", "bind|api|odd $(touch ran) 'x' *"),
    ("wcd we\t", "path|--min|low|--|web"),
];

fn completes(shell: &str, start: &str, prelude: &str) {
    if !has(shell) {
        return;
    }
    let sandbox = Sandbox::new();
    // Or fish starts a background job to make completions from the man pages.
    sandbox.write("~/.local/share/fish/generated_completions/none", "");
    sandbox.write("~/.coily/workdir.toml", "workspace_roots = ['~/projects/org']");
    sandbox.write("~/elsewhere/wrong-file", "");
    sandbox.repo(ODD_NAME);
    for id in ["worker", "@12", &format!("id {ODD_NAME}")] {
        assert_eq!(sandbox.finish(sandbox.command("", "bind api --session").arg(id)).code, 0);
    }
    let recorder = format!(
        "case \"$*\" in visit*|repos*|*--ids) exec '{BINARY}' \"$@\";; esac\n\
         IFS='|'; printf '%s\\n' \"$*\" >> ~/calls; exit 1"
    );
    sandbox.script("~/bin/workdir", &recorder);
    let mut terminal = Terminal::open(&sandbox, start);
    terminal.enter(&format!("cd ~/elsewhere; {prelude}"));
    for verb in ["init", "completions"] {
        let script = sandbox.run("", &format!("{verb} {shell}")).out;
        sandbox.write("~/script", &script.replace(BINARY, "workdir"));
        terminal.enter("source ~/script");
    }
    for (typed, _) in LINES {
        terminal.enter(typed);
    }
    let calls = sandbox.read("~/calls");
    assert_eq!(calls.lines().collect::<Vec<_>>(), LINES.map(|(_, words)| words));
    assert!(!sandbox.path("~/elsewhere/ran").exists());
}

#[test]
fn bash_completes_names_and_ids_as_text() {
    completes("bash", "bash --norc", "set -u");
}

#[test]
fn zsh_completes_names_and_ids_as_text() {
    completes("zsh", "zsh -f", "autoload -U compinit; compinit -u -D; setopt zle");
}

#[test]
fn fish_completes_names_and_ids_as_text() {
    completes("fish", "fish", "");
}
