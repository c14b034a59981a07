//! The examples in the README and `docs/`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::hook::{ORG, call, with};
use crate::sandbox::{Sandbox, has};
use crate::terminal::Terminal;

fn top() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The page's fenced blocks in one language.
pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(top().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

fn pages() -> Vec<String> {
    let docs = fs::read_dir(top().join("docs")).unwrap();
    docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()))
        .chain(["README.md".to_owned()])
        .collect()
}

/// Ages depend on how fast the test runs.
fn timeless(text: &str) -> String {
    (5..60).rev().fold(text.to_owned(), |text, seconds| {
        text.replace(&format!("{seconds} seconds ago"), "just now")
    })
}

#[test]
fn each_terminal_example_prints_what_it_shows() {
    let examples: Vec<_> = pages().iter().flat_map(|page| blocks(page, "console")).collect();
    assert!(examples.len() >= 4);
    for example in examples.iter().filter(|example| !example.contains("jq ") || has("jq")) {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, "bash --norc");
        let mut session = String::new();
        for command in example.lines().filter_map(|line| line.strip_prefix("$ ")) {
            terminal.enter(&format!("{{ {}\n}} > ~/shown 2>&1", sandbox.expand(command)));
            session += &format!("$ {command}\n{}", sandbox.read("~/shown"));
        }
        assert_eq!(&timeless(&session), example);
    }
}

#[test]
fn the_config_example_is_valid() {
    let sandbox = Sandbox::new();
    let example = blocks("docs/config.md", "toml").concat();
    assert!(example.contains("[recall]"));
    sandbox.write("~/.coily/workdir.toml", &example);
    sandbox.write("~/repos.json", &blocks("docs/config.md", "json").concat());
    sandbox.run("api", "--name").assert_prints("api\n");
}

#[test]
fn the_status_line_recipe_prints_the_focus() {
    let sandbox = Sandbox::new();
    let settings: serde_json::Value =
        serde_json::from_str(&blocks("docs/agents.md", "json")[0]).unwrap();
    sandbox.run("", "touch --write api --session agent");
    let mut shell = sandbox.program("sh", "");
    shell.args(["-c", settings["statusLine"]["command"].as_str().unwrap()]);
    shell.env_remove("WORKDIR_SESSION");
    sandbox.finish(shell.env("CLAUDE_CODE_SESSION_ID", "agent")).assert_prints("api\n");
    sandbox.finish(shell.env("CLAUDE_CODE_SESSION_ID", "idle")).assert_prints("");
}

#[test]
fn the_readmes_denial_is_a_real_one() {
    let sandbox = Sandbox::new();
    sandbox.worktree("api-fix", "api");
    let edit = call("PreToolUse", "Edit", json!({"file_path": format!("{ORG}/api/src/main.rs")}));
    let edit = with(edit, json!({"cwd": format!("{ORG}/api-fix")}));
    let reply = sandbox.feed(&mut sandbox.command("", "hook --guard"), edit).json();
    let reason = reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    assert_eq!(reason.replace('\n', " "), blocks("README.md", "text")[0].trim().replace('\n', " "));
}
