//! Which paths a finished call is about.
#![cfg(test)]

use workdir_agents::Payload;
use workdir_core::{Request, paths};

#[test]
fn a_write_before_an_unreadable_part_counts() {
    let scratch = tempfile::tempdir().unwrap();
    let home = paths::real(scratch.path());
    let sent = serde_json::json!({
        "hook_event_name": "PostToolUse", "cwd": home,
        "tool_name": "Bash", "tool_input": {"command": "touch a\nls !(b|c)"},
    });
    let base = Request::new(&home);
    let payload = Payload::read_from(None, sent.to_string().as_bytes(), &base).unwrap();
    let targets = payload.call().unwrap().targets(&payload.request(&base));
    assert_eq!(targets[0].path(), home.join("a"));
    assert!(targets[0].is_written());
}

#[test]
fn a_glob_that_claude_may_match_from_above_names_no_path() {
    let folder = std::path::absolute("/org/api/ui").unwrap();
    let reads = |pattern: &str| {
        let sent = serde_json::json!({
            "hook_event_name": "PreToolUse", "cwd": folder,
            "tool_name": "Glob", "tool_input": {"pattern": pattern},
        });
        let base = Request::new(&folder);
        let payload = Payload::read_from(None, sent.to_string().as_bytes(), &base).unwrap();
        payload.call().unwrap().reads().to_vec()
    };
    assert!(reads("ui/src/*.ts").is_empty());
    assert!(reads("api/**/*.ts").is_empty());
    assert_eq!(reads("docs/*.md"), [std::path::Path::new("docs")]);
}
