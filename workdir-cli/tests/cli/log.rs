//! `log`.

use std::fs;

use serde_json::json;

use crate::hook::{ORG, call, with};
use crate::sandbox::Sandbox;

const LOG: &str = "~/.coily/log.jsonl";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.worktree("api-fix", "api");
    sandbox
}

/// Writes to the main checkout from its worktree, and says whether that is denied.
pub(crate) fn stray(sandbox: &Sandbox, session: &str, file: &str, id: &str) -> bool {
    let input = json!({"file_path": format!("{ORG}/api/{file}"), "content": "hunter2"});
    let fields = json!({"cwd": format!("{ORG}/api-fix"), "session_id": session, "tool_use_id": id});
    let mut hook = sandbox.command("~", "hook --guard --agent claude");
    let payload = with(call("PreToolUse", "Write", input), fields);
    sandbox.feed(hook.env_remove("WORKDIR_SESSION"), payload).out.contains("\"deny\"")
}

/// Ages depend on how fast the test runs.
fn without_ages(text: &str) -> Vec<&str> {
    text.lines().take_while(|line| !line.is_empty()).map(|line| &line[12..]).collect()
}

fn count(sandbox: &Sandbox, flags: &str) -> usize {
    sandbox.run("", &format!("log --json {flags}")).json().as_array().unwrap().len()
}

#[test]
fn an_empty_log_says_what_would_appear() {
    let sandbox = sandbox();
    let note = "nothing yet; calls that the guard notes, denies or asks about appear here";
    sandbox.run("", "log").assert_fails(0, note);
    sandbox.run("", "log --json").assert_prints("[]\n");
}

#[test]
fn a_denial_and_its_repeat_are_logged_and_what_they_waived_is_not() {
    let sandbox = sandbox();
    assert_eq!(
        ["1", "2", "3"].map(|id| stray(&sandbox, "5c1324cf-3af0", "a", id)),
        [true, false, false]
    );
    assert_eq!(
        without_ages(&sandbox.run("", "log").out),
        [
            "AGENT    SESSION  OUTCOME  FINDING          PATH",
            "claude   5c1324cf denied   other-checkout   ~/projects/org/api/a",
            "claude   5c1324cf insisted other-checkout   ~/projects/org/api/a",
        ]
    );
    let meaning = "other-checkout: the session works in a worktree, and this is another checkout\n";
    assert!(sandbox.run("", "log").out.ends_with(meaning));
    let filters = ["--repo api-f", "--session 5c13", "--session 5c2"];
    assert_eq!(filters.map(|flags| count(&sandbox, flags)), [2, 2, 0]);
    assert!(!sandbox.read(LOG).contains("hunter2"));
    let filters = ["--repo api", "--repo web", "--since 1h", "--since 0s"];
    assert_eq!(filters.map(|flags| count(&sandbox, flags)), [2, 0, 2, 0]);
}

#[test]
fn a_note_is_logged_once_and_a_question_each_time() {
    for (level, expected) in [("note", json!(["noted"])), ("ask", json!(["asked", "asked"]))] {
        let sandbox = sandbox();
        sandbox.write("~/.coily/workdir.toml", &format!("guard.levels.other-checkout = '{level}'"));
        assert_eq!(["1", "2"].map(|id| stray(&sandbox, "s", "a", id)), [false, false]);
        let log = sandbox.run("", "log --json").json();
        let outcomes: Vec<_> = log.as_array().unwrap().iter().map(|it| &it["outcome"]).collect();
        assert_eq!(json!(outcomes), expected);
    }
}

#[test]
fn hostile_names_are_escaped_and_a_long_path_is_whole() {
    let sandbox = sandbox();
    assert!(stray(&sandbox, "\x1b[2J\n", &format!("{}\x1b[31m", "窯".repeat(40)), "1"));
    let out = sandbox.run("", "log").out;
    assert_eq!(
        without_ages(&out)[1..],
        [format!(
            "claude   \\u{{1b}}[… denied   other-checkout   ~/projects/org/api/{}\\u{{1b}}[31m",
            "窯".repeat(40)
        )]
    );
}

#[test]
fn hooks_that_run_at_once_lose_no_entry() {
    let sandbox = &sandbox();
    std::thread::scope(|scope| {
        for hook in 0..16 {
            scope.spawn(move || assert!(stray(sandbox, &format!("s{hook}"), "a", "1")));
        }
    });
    assert_eq!(count(sandbox, ""), 16);
}

#[test]
fn a_full_log_drops_its_oldest_entry() {
    let sandbox = sandbox();
    let line = |at| json!({"at": at, "agent": "pi", "code": "c", "outcome": "noted"}).to_string();
    let lines: Vec<_> = (0..1000).map(line).collect();
    sandbox.write(LOG, &format!("\u{feff}{{\"version\":1}}\r\n\r\n{}", lines.join("\r\n")));
    stray(&sandbox, "s", "a", "1");
    let log = sandbox.run("", "log --json").json();
    assert_eq!(log[0]["time"], "1970-01-01T00:00:00.001Z");
    assert_eq!((&log[999]["outcome"], log.get(1000)), (&json!("denied"), None));
}

#[test]
fn a_log_that_cannot_be_written_changes_no_decision() {
    let (newer, blocked) = (sandbox(), sandbox());
    newer.write(LOG, "{\"version\":2}\n");
    fs::create_dir_all(blocked.path(LOG)).unwrap();
    for (sandbox, problem) in [(&newer, "newer workdir"), (&blocked, "cannot read")] {
        assert_eq!(["1", "2"].map(|id| stray(sandbox, "s", "a", id)), [true, false]);
        sandbox.run("", "log").assert_fails(3, problem);
    }
    assert_eq!(newer.read(LOG), "{\"version\":2}\n");
}

#[test]
fn a_named_session_is_logged_under_the_id_that_status_shows() {
    let sandbox = sandbox();
    let write = call("PreToolUse", "Write", json!({"file_path": format!("{ORG}/api/a")}));
    let fields = json!({"cwd": format!("{ORG}/api-fix"), "session_id": "its-own"});
    let mut hook = sandbox.command("~", "hook --guard --agent claude");
    sandbox.feed(hook.env("WORKDIR_SESSION", "night job"), with(write, fields));
    assert_eq!(sandbox.run("", "log --json").json()[0]["session_id"], "night job");
    assert_eq!(sandbox.run("", "sessions --live --ids").out, "night job\n");
}
