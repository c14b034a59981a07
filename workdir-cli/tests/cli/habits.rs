//! The habits of Gemini CLI, Qwen Code, OpenCode and pi.

use serde_json::{Value, json};

use crate::hook::{ORG, call, event, with};
use crate::sandbox::{Sandbox, data, has};

fn send(sandbox: &Sandbox, agent: &str, payload: Value) -> String {
    sandbox.feed(&mut sandbox.command("~", &format!("hook --agent {agent} --guard")), payload).out
}

#[test]
fn gemini_forgets_its_repo_when_cleared() {
    let sandbox = Sandbox::new();
    sandbox.write("api/a", "");
    send(&sandbox, "gemini", call("AfterTool", "write_file", json!({"file_path": "api/a"})));
    let start =
        |source| send(&sandbox, "gemini", with(event("SessionStart"), json!({"source": source})));
    assert!(start("resume").contains("api (medium"));
    assert!(start("clear").contains("Repo: none yet"));
}
