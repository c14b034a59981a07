//! A mount that has died, as sshfs does: its server takes each request and never answers.

use std::io::Write;

use serde_json::json;

use crate::hook::{ORG, call, event, with};
use crate::sandbox::{Ran, Sandbox, has};
use crate::terminal::Terminal;

/// Covers `~/mnt` with a dead mount. The reply to FUSE's greeting is a header (80 bytes, no error,
/// request 2) and version 7.31, with zeros for the rest.
const DIE: &str = r"
exec 7<>/dev/fuse || exit
mount -i -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead ~/mnt || exit
dd bs=1M count=1 status=none <&7 >/dev/null
printf 'P\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\7\0\0\0\37' | dd bs=80 conv=sync status=none >&7
timeout 70 dd bs=1M of=/dev/null <&7 >/dev/null 2>&1 &
echo $! > ~/server";

/// Runs its arguments beside the dead mount. It exits 99 if they waited for the server to stop.
const WHILE_DEAD: &str = r#"
~/die || exit
started=$(date +%s)
"$@"
code=$?
[ $(($(date +%s) - started)) -lt 60 ] || code=99
kill "$(cat ~/server)"
exit $code"#;

/// A session has written to `~/mnt/far`, and `api` has a worktree beside that.
fn sandbox() -> Option<Sandbox> {
    let sandbox = Sandbox::new();
    sandbox.repo("~/mnt/far");
    sandbox.worktree("~/mnt/api-far", "api");
    sandbox.worktree("api-fix", "api");
    assert_eq!(sandbox.run("~", "touch --write mnt/far/a").code, 0);
    sandbox.worktree("far-fix", "~/mnt/far");
    sandbox.run("far-fix", "--session other");
    sandbox.script("~/die", DIE);
    sandbox.script("~/dead", WHILE_DEAD);
    let trial = sandbox.program("unshare", "~").args(["-Urm", "./dead", "true"]).output();
    if !trial.is_ok_and(|ran| ran.status.success()) {
        writeln!(std::io::stderr(), "skipping a test: this user cannot mount FUSE").unwrap();
        return None;
    }
    Some(sandbox)
}

fn run(sandbox: &Sandbox, folder: &str, words: &str, input: impl ToString) -> Ran {
    let mut command = sandbox.program("unshare", folder);
    command.arg("-Urm").arg(sandbox.path("~/dead")).arg("workdir");
    sandbox.feed(command.args(sandbox.expand(words).split(' ')), input)
}

#[test]
fn a_listing_skips_a_dead_checkout_and_names_it() {
    let Some(sandbox) = sandbox() else { return };
    let record = json!({"type": "user", "sessionId": "s", "cwd": "/home/u/mnt/far",
        "timestamp": "2026-01-01T00:00:00Z", "message": {"role": "user", "content": "hi"}});
    let copy = json!({"type": "tool_use", "name": "Bash", "input": {"command": "cp a ~/mnt/b"}});
    let message = json!({"type": "assistant", "message": {"role": "assistant", "content": [copy]}});
    let there = with(record.clone(), message);
    let here = with(there.clone(), json!({"cwd": format!("{ORG}/api")}));
    sandbox.write("~/.claude/projects/p/s.jsonl", &format!("{record}\n{there}\n{here}\n"));
    sandbox.write("~/registry.json", r#"["/home/u/mnt/far"]"#);
    sandbox.write("~/.coily/workdir.toml", "recall.file = '~/registry.json'");
    for words in ["repos", "path we", "sessions", "sessions --live", "status", "--json"] {
        let ran = run(&sandbox, "", words, "");
        let is_named = ran.err.contains("~/mnt does not answer") && ran.err.contains("~/mnt/far");
        assert!(ran.code <= 1 && is_named, "{words}: {ran:?}");
    }
    let listed = run(&sandbox, "", "repos --name", "").out;
    assert!(listed.contains("api-fix") && !listed.contains("far"), "{listed}");
    for words in ["path far", "bind /home/u/mnt/far"] {
        run(&sandbox, "", words, "").assert_fails(2, "far does not answer");
    }
}

#[test]
fn the_guard_still_works_beside_a_dead_checkout() {
    let Some(sandbox) = sandbox() else { return };
    let from_worktree = json!({"cwd": format!("{ORG}/api-fix")});
    let prompt = with(event("UserPromptSubmit"), from_worktree.clone());
    assert_eq!(run(&sandbox, "~", "hook --guard", prompt).code, 0);
    sandbox.run("", "bind api-fix");
    let write = call("PreToolUse", "Write", json!({"file_path": format!("{ORG}/web/a")}));
    let ran = run(&sandbox, "~", "hook --guard", with(write, from_worktree));
    assert!(ran.code == 0 && ran.out.contains("\"deny\""), "{ran:?}");
}

#[test]
fn a_hook_gives_up_on_a_call_into_the_dead_mount_and_says_so() {
    let Some(sandbox) = sandbox() else { return };
    let write = call("PreToolUse", "Bash", json!({"command": "cd ~/mnt/far && npm ci"}));
    let ran = run(&sandbox, "~", "hook --guard", write);
    assert!(ran.code == 0 && ran.out.contains("does not answer"), "{ran:?}");
    assert!(!ran.out.contains("\"deny\""), "{ran:?}");
}

#[test]
fn a_shell_that_has_left_a_dead_mount_goes_on() {
    for (shell, init) in [
        ("bash --norc", r#"eval "$(workdir init bash --prompt --guard)""#),
        ("zsh -f", r#"eval "$(workdir init zsh --prompt --guard)""#),
        ("fish", "workdir init fish --prompt --guard | source"),
    ] {
        let Some(sandbox) = sandbox() else { return };
        if !has(shell.split(' ').next().unwrap()) {
            continue;
        }
        sandbox.write("~/.local/share/fish/generated_completions/none", "");
        sandbox.script("~/bin/npm", "echo npm-ran");
        let mut terminal = Terminal::open(&sandbox, &format!("unshare -Urm {shell}"));
        terminal.enter(&format!("{init}; cd ~/mnt/far"));
        terminal.enter("~/die; cd ~/projects/org/web");
        assert!(terminal.enter("npm ci --prefix ~/mnt/far").contains("npm-ran"), "{shell}");
        terminal.enter("cd ..");
        assert!(terminal.answer("workdir --json").starts_with("web sticky"), "{shell}");
        terminal.enter(&format!("kill {}", sandbox.read("~/server").trim()));
    }
}
