//! VS Code, which runs Copilot's hook.

use serde_json::{Value, json};

use crate::hook::{ORG, call, with};
use crate::sandbox::Sandbox;

fn send(sandbox: &Sandbox, tool: &str, input: Value) -> Value {
    let mut hook = sandbox.command("", "hook --agent copilot --guard");
    sandbox.feed(&mut hook, call("PreToolUse", tool, input)).json_or_null()
}

#[test]
fn a_denial_has_both_shapes_and_the_terminals_folder_is_not_assumed() {
    let sandbox = Sandbox::new();
    assert!(send(&sandbox, "run_in_terminal", json!({"command": "npm install"})).is_null());
    sandbox.run("", "bind api");
    let edits = json!({"replacements": [{"filePath": format!("{ORG}/web/a")}]});
    let reply = send(&sandbox, "multi_replace_string_in_file", edits);
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny", "{reply}");
    assert_eq!(reply["permissionDecision"], "deny");
}

#[test]
fn each_tool_that_writes_is_guarded() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api");
    let path = format!("{ORG}/web/a");
    let patch = format!("*** Begin Patch\n*** Add File: {path}\n+a\n*** End Patch");
    for (tool, input) in [
        ("create_file", json!({"filePath": path})),
        ("replace_string_in_file", json!({"filePath": path})),
        ("insert_edit_into_file", json!({"filePath": path})),
        ("edit_notebook_file", json!({"filePath": path})),
        ("create_directory", json!({"dirPath": path})),
        ("apply_patch", json!({"input": patch})),
    ] {
        let reply = &send(&sandbox, tool, input)["hookSpecificOutput"];
        assert_eq!(reply["permissionDecision"], "deny", "{tool}");
        // VS Code drops a reply that names another event.
        assert_eq!(reply["hookEventName"], "PreToolUse");
    }
}

#[test]
fn a_missing_file_is_read_from_the_tools_response() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api");
    let mut payload =
        call("PostToolUse", "read_file", json!({"filePath": format!("{ORG}/src/main")}));
    payload["tool_response"] = "File does not exist".into();
    let reply = sandbox.feed(&mut sandbox.command("", "hook --agent copilot"), payload).json();
    let note = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(note.contains("api/src/main"), "{note}");
}

#[test]
fn a_call_that_is_only_explained_anew_insists() {
    let sandbox = Sandbox::new();
    let send = |explanation: &str| {
        let input = json!({"command": format!("cd {ORG} && npm ci"), "explanation": explanation});
        let payload =
            with(call("PreToolUse", "run_in_terminal", input), json!({"tool_use_id": explanation}));
        let mut hook = sandbox.command("", "hook --agent copilot --guard");
        sandbox.feed(&mut hook, payload).json_or_null()["permissionDecision"].clone()
    };
    assert_eq!([send("Install"), send("Install, as asked")], [json!("deny"), Value::Null]);
}
