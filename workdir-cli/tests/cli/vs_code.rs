//! VS Code, which runs Copilot's hook.

use serde_json::{Value, json};

use crate::hook::{ORG, call};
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
