//! What Codex 0.177.3 sent to its hooks, and what it stored when they were trusted.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::Value;

use crate::hook::ORG;
use crate::sandbox::{BINARY, Ran, Sandbox, data};

const CONFIG: &str = "~/.coily/workdir.toml";

fn with_worktree() -> Sandbox {
    let sandbox = Sandbox::recorded();
    sandbox.worktree("alpha-fix", "alpha");
    sandbox.write("alpha-fix/src/a.txt", "");
    sandbox
}

/// The reply to each of a run's payloads. The first two are the session's start and its prompt.
fn replay(sandbox: &Sandbox, run: &str) -> Vec<Value> {
    let reply = |line| {
        let mut hook = sandbox.command("~", "hook --agent codex --guard");
        sandbox.feed(hook.env_remove("WORKDIR_SESSION"), line).json_or_null()
    };
    data(&format!("payloads/codex-{run}.jsonl")).lines().map(reply).collect()
}

fn decisions(replies: &[Value]) -> Vec<&str> {
    let calls = replies[2..].iter();
    calls.map(|it| it["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("")).collect()
}

#[test]
fn a_calls_folder_does_not_take_a_session_out_of_its_worktree() {
    let replies = replay(&with_worktree(), "worktree");
    assert_eq!(decisions(&replies), ["deny", "deny", "deny", "", ""]);
    for (reply, file) in replies[2..].iter().zip(["src/a.txt", "p.txt", "q.txt"]) {
        assert!(reply.to_string().contains(&format!("{ORG}/alpha-fix/{file}")), "{reply}");
    }
}

#[test]
fn a_calls_folder_does_not_take_a_session_into_a_worktree() {
    let replies = replay(&with_worktree(), "main-checkout");
    assert_eq!(replies[2..], [Value::Null, Value::Null]);
}

#[test]
fn the_level_ask_stops_a_call_once() {
    let sandbox = with_worktree();
    sandbox.write(CONFIG, "[guard.levels]\nother-checkout = 'ask'");
    assert_eq!(decisions(&replay(&sandbox, "repeated")), ["deny", ""]);
}

#[test]
fn the_person_hears_of_a_bad_config_at_the_start() {
    let sandbox = with_worktree();
    sandbox.write(CONFIG, "ignore = [");
    let start = &replay(&sandbox, "main-checkout")[0];
    assert!(start["systemMessage"].as_str().unwrap().contains("workdir.toml"), "{start}");
}

/// A home with the hooks of a sample, and the entries that Codex wrote for them.
fn trusted(sample: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("~/bin")).unwrap();
    // Another process makes the copy, so that no thread here holds it open when it runs.
    let copy = sandbox.path("~/bin/workdir");
    assert!(Command::new("cp").arg(BINARY).arg(copy).status().unwrap().success());
    for file in ["hooks.json", "config.toml"] {
        sandbox.write(&format!("~/.codex/{file}"), &data(&format!("codex-trust/{sample}/{file}")));
    }
    sandbox
}

fn run_copy(sandbox: &Sandbox, words: &str) -> Ran {
    sandbox.finish(sandbox.program(sandbox.path("~/bin/workdir"), "").args(words.split(' ')))
}

/// The events whose hooks `doctor` says that Codex skips.
fn skipped(sandbox: &Sandbox) -> String {
    let report = run_copy(sandbox, "doctor").out;
    assert!(report.contains("~/.codex/hooks.json"), "{report}");
    let events = report.lines().find_map(|line| line.split_once("codex skips "));
    events.map_or("", |(_, events)| events).to_owned()
}

#[test]
fn a_hook_is_trusted_only_as_it_was_reviewed() {
    let sandbox = trusted("guarded");
    assert_eq!(skipped(&sandbox), "");
    assert!(run_copy(&sandbox, "setup codex --no-guard").err.contains("trust it again"));
    assert_eq!(skipped(&sandbox), "PreToolUse");
    run_copy(&sandbox, "setup codex --guard");
    assert_eq!(skipped(&sandbox), "");

    let config = "~/.codex/config.toml";
    let entry = "session_start:0:0\"]";
    let turned_off = sandbox.read(config).replace(entry, &format!("{entry}\nenabled = false"));
    sandbox.write(config, &turned_off);
    assert_eq!(skipped(&sandbox), "SessionStart");
    fs::remove_file(sandbox.path(config)).unwrap();
    assert_eq!(skipped(&sandbox), "SessionStart, UserPromptSubmit, SubagentStart, PreToolUse");
}

#[test]
fn hooks_with_the_users_own_options_are_known_as_trusted() {
    let sandbox = trusted("edited");
    assert_eq!(skipped(&sandbox), "");
    let hooks = "~/.codex/hooks.json";
    sandbox.write(hooks, &sandbox.read(hooks).replace("startup", "resume"));
    assert_eq!(skipped(&sandbox), "SessionStart");
}

#[test]
fn a_bind_that_the_sandbox_refuses_is_handed_to_the_user() {
    let sandbox = trusted("guarded");
    sandbox.repo("my repo");
    sandbox.write("~/.gitconfig", "[safe]\ndirectory = *");
    let set_mode = |path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    set_mode(sandbox.home.parent().unwrap(), 0o755);
    set_mode(&sandbox.home, 0o555);
    let mut bind = sandbox.program(sandbox.path("~/bin/workdir"), "api");
    bind.env_remove("WORKDIR_SESSION").env("CODEX_SESSION_ID", "01a2c31f");
    // Root writes anywhere.
    if rustix::process::geteuid().is_root() {
        bind.uid(65_534);
    }
    let ran = sandbox.finish(bind.args(["bind", "--add", "../my repo"]));
    set_mode(&sandbox.home, 0o755);
    ran.assert_fails(3, &format!("`workdir bind --add --to 01a2c31f '{ORG}/my repo'`"));
    assert!(!ran.err.contains("COILY_PRIMARY_DIR"), "{ran:?}");
}
