//! What Codex 0.177.3 sent to its hooks.

use serde_json::Value;

use crate::hook::ORG;
use crate::sandbox::{Sandbox, data};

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
