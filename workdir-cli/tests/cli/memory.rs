//! Small inputs of the worst shape, each of which once took more than the memory that is allowed.
#![cfg(target_os = "linux")]

use serde_json::json;

use crate::hook::{call, event, with};
use crate::sandbox::{BINARY, Ran, Sandbox};

fn capped(sandbox: &Sandbox, words: &str, input: impl ToString) -> Ran {
    let mut shell = sandbox.program("sh", "");
    shell.args(["-c", &format!("ulimit -v 524288 && exec \"$0\" {words}"), BINARY]);
    sandbox.feed(&mut shell, input)
}

#[test]
fn a_response_of_small_objects_is_passed_on_whole() {
    let sandbox = Sandbox::new();
    capped(&sandbox, "hook", with(event("UserPromptSubmit"), json!({"prompt": "look"})));
    let list = format!("[{}1]", r#"{"":1},"#.repeat(900_000));
    let read = call("PostToolUse", "Read", json!({"file_path": "api/src/main"}));
    let payload = with(read, json!({"tool_response": "LIST"})).to_string();
    let ran = capped(&sandbox, "observe --format claude-mem", payload.replace("\"LIST\"", &list));
    assert!(
        ran.out.ends_with(&format!("\"tool_response\":{{\"output\":{list}}}}}\n")),
        "{}",
        ran.err
    );
}

#[test]
fn settings_with_too_many_values_are_refused_with_what_to_add() {
    let sandbox = Sandbox::new();
    let settings = |count| format!("{{\"allow\": [{}0]}}", "\"a\",".repeat(count));
    sandbox.write("~/.claude/settings.json", &settings(130_000));
    let ran = capped(&sandbox, "setup claude", "");
    ran.assert_fails(3, "over the limit of 250,000");
    let lines = ran.err.split_once("merge ").unwrap().1.split_once(" into it").unwrap().0;
    sandbox.write("~/.claude/settings.json", &format!("{{{lines}}}"));
    assert!(capped(&sandbox, "setup claude", "").err.contains("already in"));

    sandbox.write("~/.claude/settings.json", &settings(10_000));
    assert_eq!(capped(&sandbox, "setup claude", "").code, 0);
    let own = r#"{"command": "workdir hook"},"#.repeat(10_000);
    sandbox.write("~/.claude/settings.json", &format!(r#"{{"hooks": {{"Stop": [{own}{{}}]}}}}"#));
    capped(&sandbox, "setup claude --remove", "").assert_fails(3, "over 256 of workdir's hooks");
}

#[test]
fn toml_of_many_tables_is_not_built() {
    let sandbox = Sandbox::new();
    let tables = format!("a = [{}]", format!("{{{}a=0}},", "a.".repeat(60)).repeat(8000));
    sandbox.write("api/Cargo.toml", &tables);
    let build = call("PreToolUse", "Bash", json!({"command": "cd api/src && cargo build"}));
    capped(&sandbox, "hook --guard", build).assert_prints("");

    capped(&sandbox, "setup codex", "");
    sandbox.write("~/.codex/config.toml", &tables);
    assert!(capped(&sandbox, "doctor", "").out.contains("over the limit of 100,000"));

    sandbox.write("~/.coily/workdir.toml", &tables);
    capped(&sandbox, "status", "").assert_fails(3, "over the limit of 100,000");
}
