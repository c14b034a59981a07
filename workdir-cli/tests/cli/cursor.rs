//! Cursor's replies, its workspace and its shell.

use serde_json::{Value, json};

use crate::hook::{ORG, with};
use crate::sandbox::{Sandbox, data};

fn send(sandbox: &Sandbox, event: &str, more: Value) -> Value {
    let payload = json!({
        "hook_event_name": event, "conversation_id": "test", "cursor_version": "3.9",
        "workspace_roots": [ORG],
    });
    let mut hook = sandbox.command("~", "hook --agent cursor --guard");
    sandbox.feed(&mut hook, with(payload, more)).json()
}

fn shell(command: &str, status: u8) -> Value {
    json!({
        "tool_name": "Shell", "tool_input": {"command": command, "cwd": ""}, "cwd": "",
        "tool_use_id": command, "tool_output": json!({"exitCode": status}).to_string(),
    })
}

fn started() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("api/package.json", "{}");
    send(&sandbox, "sessionStart", json!({}));
    sandbox
}

#[test]
fn the_shell_is_followed_there_and_back() {
    let sandbox = started();
    for command in ["cd api", "npm install", "cd .."] {
        for event in ["preToolUse", "postToolUse"] {
            assert_eq!(send(&sandbox, event, shell(command, 0)), json!({}), "{command}");
        }
    }
    assert_eq!(send(&sandbox, "preToolUse", shell("npm install", 0))["permission"], "deny");
}

#[test]
fn a_move_that_failed_or_never_ended_leaves_nothing_to_deny() {
    for end in [Some("postToolUse"), Some("postToolUseFailure"), None] {
        let sandbox = started();
        let call = shell("cd api && make && cd ..", 1);
        for event in std::iter::once("preToolUse").chain(end) {
            send(&sandbox, event, call.clone());
        }
        assert_eq!(send(&sandbox, "preToolUse", shell("npm install", 0)), json!({}), "{end:?}");
    }
}

#[test]
fn hooks_that_run_only_after_a_call_still_give_notes() {
    let reply = send(&started(), "postToolUse", shell("npm install", 0));
    assert!(reply["additional_context"].is_string(), "{reply}");
}

#[test]
fn several_roots_are_a_parent() {
    let roots = json!({"workspace_roots": [format!("{ORG}/api"), format!("{ORG}/web")]});
    let reply = send(&Sandbox::new(), "sessionStart", roots);
    assert!(reply["additional_context"].as_str().unwrap().contains("parent of 2 repos"), "{reply}");
}

#[test]
fn each_root_that_is_a_worktree_is_a_home_unless_its_main_checkout_is_a_root_too() {
    for (roots, denied) in [
        (&["api-fix", "web-fix"][..], &["api", "web"][..]),
        (&["api-fix", "web-fix", "web"], &["api"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.worktree("api-fix", "api");
        sandbox.worktree("web-fix", "web");
        let roots: Vec<_> = roots.iter().map(|root| format!("{ORG}/{root}")).collect();
        send(&sandbox, "sessionStart", json!({"workspace_roots": roots}));
        for repo in ["api", "web", "api-fix", "web-fix"] {
            let input = json!({"file_path": format!("{ORG}/{repo}/a")});
            let write =
                json!({"workspace_roots": roots, "tool_name": "Write", "tool_input": input});
            let reply = send(&sandbox, "preToolUse", write);
            assert_eq!(reply["permission"] == "deny", denied.contains(&repo), "{repo}: {reply}");
        }
    }
}

/// Each payload that the hook executor of Cursor's SDK sent in a run, with its reply.
fn replay(sandbox: &Sandbox, run: &str, hook: &str) -> Vec<(Value, Value)> {
    let answer = |line| {
        let reply = sandbox.feed(&mut sandbox.command("~", hook), line).json();
        (serde_json::from_str(line).unwrap(), reply)
    };
    data(&format!("payloads/{run}.jsonl")).lines().map(answer).collect()
}

fn denied_commands(replies: &[(Value, Value)]) -> Vec<&str> {
    let denied = replies.iter().filter(|(_, reply)| reply["permission"] == "deny");
    denied.map(|(sent, _)| sent["tool_input"]["command"].as_str().unwrap()).collect()
}

#[test]
fn a_denied_call_leaves_the_shell_where_it_was() {
    let replies = replay(&Sandbox::new(), "cursor", "hook --agent cursor --guard");
    assert_eq!(denied_commands(&replies), ["npm ci && cd web", "npm ci", "npm test"]);
}

#[test]
fn a_move_that_was_rejected_or_sent_to_the_background_leaves_nothing_to_deny() {
    let replies = replay(&Sandbox::new(), "cursor-unfinished", "hook --agent cursor --guard");
    assert_eq!(denied_commands(&replies), [""; 0]);
}

#[test]
fn claudes_hook_decides_nothing_beside_cursors_own() {
    let sandbox = Sandbox::new();
    sandbox.script("~/bin/workdir", "");
    let entry = json!({"command": format!("{} hook --agent cursor", sandbox.path("~/bin/workdir").display())});
    sandbox.write(
        "~/.cursor/hooks.json",
        &json!({"version": 1, "hooks": {"preToolUse": [entry]}}).to_string(),
    );
    for (sent, reply) in replay(&sandbox, "cursor", "hook --agent claude --guard") {
        assert_eq!(reply, json!({}), "{sent}");
    }
}

#[test]
fn a_prompt_gets_the_note_when_it_has_changed() {
    let sandbox = started();
    let prompt = || send(&sandbox, "beforeSubmitPrompt", json!({"prompt": "go on"}));
    assert_eq!(prompt(), json!({}));
    let write = json!({"tool_name": "Write", "tool_input": {"file_path": format!("{ORG}/web/a")}});
    send(&sandbox, "preToolUse", write.clone());
    sandbox.write("web/a", "");
    send(&sandbox, "postToolUse", write);
    let reply = prompt();
    assert!(reply["additional_context"].as_str().unwrap().contains("org/web (medium"), "{reply}");
}
