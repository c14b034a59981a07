//! Insisting past the guard, and `[guard.levels]`.

use serde_json::{Value, json};

use crate::hook::{ORG, call, with};
use crate::sandbox::Sandbox;

/// A repo that uses pnpm, so that `npm install` is stopped.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.repo("shop");
    sandbox.write("shop/package.json", "{}");
    sandbox.write("shop/pnpm-lock.yaml", "");
    sandbox
}

fn decision(sandbox: &Sandbox, agent: &str, package: usize, id: &str) -> String {
    let input = json!({"command": format!("npm install p{package}"), "description": id});
    let fields = json!({"cwd": format!("{ORG}/shop"), "tool_use_id": format!("{id}{package}")});
    let payload = with(call("PreToolUse", "Bash", input), fields);
    let ran =
        sandbox.feed(&mut sandbox.command("~", &format!("hook --guard --agent {agent}")), payload);
    assert_eq!(ran.err, "");
    let reply: Value = serde_json::from_str(&ran.out).unwrap_or_default();
    let reply = reply.get("hookSpecificOutput").unwrap_or(&reply);
    reply["permissionDecision"].as_str().unwrap_or("runs").to_owned()
}

#[test]
fn hooks_that_run_at_once_deny_each_call_and_then_let_its_repeat_run() {
    let sandbox = &sandbox();
    for (id, expected) in [("first", "deny"), ("again", "runs")] {
        std::thread::scope(|scope| {
            for hook in 0..8 {
                scope
                    .spawn(move || assert_eq!(decision(sandbox, "claude", hook / 2, id), expected));
            }
        });
    }
}

#[test]
fn a_denial_lasts_only_for_sticky_for() {
    let sandbox = sandbox();
    sandbox.write("~/.coily/workdir.toml", "session.sticky_for = '0s'");
    assert_eq!(["a", "b"].map(|id| decision(&sandbox, "claude", 0, id)), ["deny", "deny"]);
}

#[test]
fn a_level_decides_what_a_call_and_its_repeat_get() {
    for (level, agent, expected) in [
        ("off", "claude", ["runs", "runs"]),
        ("deny", "claude", ["deny", "deny"]),
        ("ask", "claude", ["ask", "ask"]),
        ("ask", "copilot", ["ask", "ask"]),
        ("ask", "codex", ["deny", "runs"]),
    ] {
        let sandbox = sandbox();
        sandbox.write("~/.coily/workdir.toml", &format!("guard.levels.other-manager = '{level}'"));
        assert_eq!(["a", "b"].map(|id| decision(&sandbox, agent, 0, id)), expected, "{level}");
    }
}
