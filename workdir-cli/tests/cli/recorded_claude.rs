//! Payloads that Claude Code really sent, and the replies that they must get.

use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::hook::{ORG, with};
use crate::sandbox::{Sandbox, data};

const HOOK: &str = "hook --agent claude --guard";

fn payloads<const N: usize>(run: &str) -> [Value; N] {
    let text = data(&format!("payloads/claude-{run}.jsonl"));
    let parsed = text.lines().map(|line| serde_json::from_str(line).unwrap());
    parsed.collect::<Vec<_>>().try_into().unwrap()
}

fn reply(sandbox: &Sandbox, hook: &mut Command, payload: &Value) -> Value {
    let ran = sandbox.feed(hook.env_remove("WORKDIR_SESSION"), payload);
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.json_or_null()
}

fn send(sandbox: &Sandbox, payload: &Value) -> Value {
    reply(sandbox, &mut sandbox.command("", HOOK), payload)
}

/// The hook, below a process that looks like the one of a background session.
fn background_hook(sandbox: &Sandbox) -> Command {
    let mut hook = sandbox.program("bash", "");
    hook.arg0("claude").args(["-c", &format!("workdir {HOOK}; exit $?"), "--bg-spare"]);
    hook
}

fn bind(sandbox: &Sandbox, repo: &str, payload: &Value) {
    let session = payload["session_id"].as_str().unwrap();
    assert_eq!(sandbox.run("", &format!("bind {repo} --session {session}")).code, 0);
}

fn with_worktree() -> Sandbox {
    let sandbox = Sandbox::recorded();
    sandbox.worktree("alpha-fix", "alpha");
    for name in ["a", "b", "c", "d"] {
        sandbox.write(&format!("alpha/src/{name}.txt"), "hello");
        sandbox.write(&format!("alpha-fix/src/{name}.txt"), "hello");
    }
    sandbox
}

fn note(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default()
}

fn decision(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or_default()
}

fn on_screen(reply: &Value) -> &str {
    reply["systemMessage"].as_str().unwrap_or_default()
}

#[test]
fn a_background_session_does_not_take_the_first_terminals_variable() {
    let sandbox = Sandbox::recorded();
    let [start, prompt, write_in_beta] = payloads("background").map(|payload| {
        let mut hook = background_hook(&sandbox);
        reply(&sandbox, hook.env("COILY_PRIMARY_DIR", sandbox.path("alpha")), &payload)
    });
    assert!(note(&start).contains("Repo: none yet."), "{start}");
    assert!(on_screen(&start).contains("takes no pin from its terminal"), "{start}");
    assert_eq!([prompt, write_in_beta], [Value::Null, Value::Null]);
}

#[test]
fn the_user_is_told_of_a_pin_that_the_move_to_the_background_left_behind() {
    let sandbox = Sandbox::recorded();
    let [start, fork] = payloads("fork");
    send(&sandbox, &start);
    bind(&sandbox, "alpha", &start);
    let forked = reply(&sandbox, &mut background_hook(&sandbox), &fork);
    let remedy = format!("workdir bind NAME --session {}", fork["session_id"].as_str().unwrap());
    assert!(on_screen(&forked).contains(&remedy), "{forked}");

    bind(&sandbox, "alpha", &fork);
    let pinned = reply(&sandbox, &mut background_hook(&sandbox), &fork);
    assert!(note(&pinned).contains("/alpha (high") && on_screen(&pinned).is_empty(), "{pinned}");
}

#[test]
fn a_background_session_says_nothing_of_pins_when_none_can_be_missed() {
    let sandbox = Sandbox::recorded();
    let [start, fork] = payloads("fork");
    let [other, _, _] = payloads("background");
    send(&sandbox, &start);
    reply(&sandbox, &mut background_hook(&sandbox), &other);
    bind(&sandbox, "beta", &other);
    let forked = reply(&sandbox, &mut background_hook(&sandbox), &fork);
    assert!(note(&forked).contains("Repo: none yet."), "{forked}");
    assert!(!note(&forked).contains("For the user") && on_screen(&forked).is_empty(), "{forked}");
}

#[test]
fn a_note_follows_the_session_into_a_worktree_and_out() {
    let sandbox = Sandbox::recorded();
    let [start, enter, entered, exit, exited] = payloads("worktree");
    send(&sandbox, &start);
    send(&sandbox, &enter);
    sandbox.worktree("alpha/.claude/worktrees/fix", "alpha");
    let inside = send(&sandbox, &entered);
    assert!(note(&inside).contains(&format!("Repo: {ORG}/alpha/.claude/worktrees/fix (medium")));
    assert!(note(&inside).contains("writes belong in the worktree"), "{inside}");
    send(&sandbox, &exit);
    let outside = send(&sandbox, &exited);
    assert!(note(&outside).contains(&format!("Repo: {ORG}/alpha (medium")), "{outside}");
}

#[test]
fn a_write_counts_at_the_next_prompt_only_if_it_happened() {
    for is_accepted in [false, true] {
        let sandbox = Sandbox::recorded();
        let [start, write, prompt] = payloads("rejected");
        send(&sandbox, &start);
        send(&sandbox, &write);
        if is_accepted {
            sandbox.write("beta/new.txt", "x");
        }
        let next = send(&sandbox, &prompt);
        assert_eq!(note(&next).contains(&format!("{ORG}/beta")), is_accepted, "{next}");
    }
}

#[test]
fn each_edit_of_a_turn_is_denied_and_the_user_hears_once_of_insisting() {
    let sandbox = with_worktree();
    let [start, edits @ .., repeat] = payloads::<6>("edits");
    send(&sandbox, &start);
    for edit in &edits {
        let denied = send(&sandbox, edit);
        assert_eq!((decision(&denied), on_screen(&denied)), ("deny", ""), "{edit}");
    }
    let insisted = send(&sandbox, &repeat);
    assert_eq!(decision(&insisted), "");
    assert!(on_screen(&insisted).contains("/alpha that was stopped"), "{insisted}");
    let again = send(&sandbox, &with(repeat, json!({"tool_use_id": "another"})));
    assert_eq!(on_screen(&again), "");
}

#[test]
fn the_ask_level_asks() {
    let sandbox = with_worktree();
    sandbox.write("~/.coily/workdir.toml", "[guard.levels]\nother-checkout = \"ask\"\n");
    let [_, write] = payloads("ask").map(|payload| send(&sandbox, &payload));
    assert_eq!(decision(&write), "ask");
}

#[test]
fn a_bad_config_is_shown_once() {
    let sandbox = Sandbox::recorded();
    sandbox.write("~/.coily/workdir.toml", "oops = = 1\n");
    let [start, prompt, read] = payloads("config").map(|payload| send(&sandbox, &payload));
    assert!(on_screen(&start).contains("workdir.toml, line 1"), "{start}");
    assert_eq!([prompt, read], [Value::Null, Value::Null]);
}

#[test]
fn a_glob_may_start_at_the_launch_folder_after_a_cd() {
    let sandbox = Sandbox::recorded();
    sandbox.write("alpha/ui/src/a.ts", "");
    let [_, replies @ ..] = payloads::<4>("glob").map(|payload| {
        let mut hook = sandbox.command("", HOOK);
        reply(&sandbox, hook.env("CLAUDE_PROJECT_DIR", sandbox.path("alpha")), &payload)
    });
    assert_eq!(replies, [Value::Null, Value::Null, Value::Null]);
}
