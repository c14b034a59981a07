//! Claude's and Codex's own ways, in a repo with a worktree.

use serde_json::{Value, json};

use crate::hook::{ORG, call, event, with};
use crate::sandbox::Sandbox;

fn send(sandbox: &Sandbox, agent: &str, folder: &str, payload: Value) -> Value {
    let payload = with(payload, json!({"cwd": format!("{ORG}/{folder}")}));
    let mut hook = sandbox.command("~", &format!("hook --guard --agent {agent}"));
    sandbox.feed(&mut hook, payload).json_or_null()
}

fn started_in(agent: &str, folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.repo("kiln");
    sandbox.worktree("fix", "kiln");
    sandbox.write("kiln/a", "");
    sandbox.write("fix/a", "");
    send(&sandbox, agent, folder, event("SessionStart"));
    sandbox
}

fn is_denied(reply: &Value) -> bool {
    reply["hookSpecificOutput"]["permissionDecision"] == "deny"
}

#[test]
fn only_plain_powershell_is_judged() {
    let sandbox = started_in("claude", "fix");
    for (command, expected) in [
        ("echo x > ../kiln/a", true),
        ("Set-Location sub/deep; echo x > ../kiln/a", false),
        ("CD sub/deep; echo x > ../kiln/a", false),
        ("echo $x > ../kiln/a", false),
        ("rm ../kiln/a -WhatIf", false),
    ] {
        let payload = call("PreToolUse", "PowerShell", json!({"command": command}));
        assert_eq!(is_denied(&send(&sandbox, "claude", "fix", payload)), expected, "{command}");
    }
}

#[test]
fn codexs_patch_starts_from_the_folder_of_its_cd() {
    let sandbox = started_in("codex", "fix");
    for (start, expected) in [("cd ../kiln &&", true), ("cd ../fix &&", false), ("echo", false)] {
        let patch = "*** Begin Patch\n*** Update File: a\n@@\n+x\n*** End Patch";
        let command = format!("{start} apply_patch <<'EOF'\n{patch}\nEOF");
        let payload = call("PreToolUse", "Bash", json!({"command": command}));
        assert_eq!(is_denied(&send(&sandbox, "codex", "fix", payload)), expected, "{start}");
    }
}

#[test]
fn doctor_notes_old_hooks_until_setup_has_run() {
    let sandbox = Sandbox::new();
    let file = "~/.claude/settings.json";
    sandbox.run("", "setup claude");
    sandbox.write(file, &sandbox.read(file).replace("\"PostToolUse\"", "\"Stop\""));
    assert!(sandbox.run("", "doctor").out.contains("out of date: they lack PostToolUse"));
    sandbox.run("", "setup claude");
    sandbox.run("", "setup pi");
    assert!(!sandbox.run("", "doctor").out.contains("out of date"));
}
