//! Git that acts on another checkout than its folder's, against real git.

use serde_json::json;

use crate::hook::{ORG, call, with};
use crate::sandbox::Sandbox;

/// A real repo, `kiln`, with an uncommitted edit, and its worktree `glaze`.
fn kiln() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("~/.gitconfig", "[user]\nname = u\nemail = u@example.com\n");
    sandbox.write("kiln/a", "old");
    sh(
        &sandbox,
        "kiln",
        "git init -q && git add . && git commit -qm a && git worktree add ../glaze",
    );
    sandbox.write("kiln/a", "edit");
    sandbox
}

fn sh(sandbox: &Sandbox, folder: &str, line: &str) -> String {
    let ran = sandbox.finish(sandbox.program("sh", folder).args(["-c", line]));
    assert_eq!(ran.code, 0, "{line}: {ran:?}");
    ran.out
}

fn is_denied(sandbox: &Sandbox, folder: &str, line: &str) -> bool {
    let payload = call("PreToolUse", "Bash", json!({"command": line}));
    let payload = with(payload, json!({"cwd": format!("{ORG}/{folder}")}));
    let mut hook = sandbox.command("~", "hook --guard");
    sandbox.feed(hook.env("WORKDIR_SESSION", folder), payload).out.contains("deny")
}

#[test]
fn a_work_tree_setting_sends_git_to_the_main_checkout() {
    let sandbox = kiln();
    assert!(!is_denied(&sandbox, "glaze", "git reset --hard"));
    sh(&sandbox, "kiln", "git config extensions.worktreeConfig true");
    sh(&sandbox, "glaze", r#"git config --worktree core.worktree "$PWD/../kiln""#);
    assert!(is_denied(&sandbox, "glaze", "git reset --hard"));
    assert!(!is_denied(&sandbox, "glaze", "git log"));
    let answer = sandbox.run("glaze", "--json").json();
    assert_eq!(answer["confidence"], "low");
    assert_eq!(answer["warnings"][0]["code"], "git-elsewhere");
    sh(&sandbox, "glaze", "git reset --hard");
    assert_eq!(sandbox.read("kiln/a"), "old");
}

#[test]
fn a_copy_of_a_worktree_shares_its_index_and_a_moved_one_is_no_copy() {
    let sandbox = kiln();
    sh(&sandbox, "kiln", "cp -R ../glaze ../copy && touch ../copy/new");
    assert!(is_denied(&sandbox, "copy", "git add -A"));
    assert!(!is_denied(&sandbox, "glaze", "git add -A"));
    sh(&sandbox, "copy", "git add -A");
    assert_eq!(sh(&sandbox, "glaze", "git diff --cached --name-only"), "new\n");
    sh(&sandbox, "kiln", "rm -r ../glaze");
    assert!(!is_denied(&sandbox, "copy", "git add ."));
}

// The layouts are the ones that `jj git init --colocate` and `jj workspace add` make.
#[test]
fn git_and_jj_pass_over_each_others_markers() {
    let sandbox = kiln();
    sandbox.write("kiln/.jj/repo/store/git_target", "../../../.git");
    sandbox.write("kiln/spare/.jj/repo", "../../.jj/repo");
    sh(&sandbox, "kiln", "git worktree add inner");
    assert!(is_denied(&sandbox, "kiln/inner", "jj restore"));
    assert!(!is_denied(&sandbox, "kiln/inner", "git restore ."));
    assert!(is_denied(&sandbox, "kiln/spare", "git reset --hard"));
    assert!(!is_denied(&sandbox, "kiln/spare", "jj restore"));
    sh(&sandbox, "kiln/spare", "git reset --hard");
    assert_eq!(sandbox.read("kiln/a"), "old");
}

#[test]
fn the_log_names_the_checkout_that_git_would_have_changed() {
    let sandbox = kiln();
    assert!(is_denied(&sandbox, "glaze", "cd ../kiln && git reset --hard"));
    assert_eq!(sandbox.run("~", "log --json").json()[0]["path"], format!("{ORG}/kiln"));
}
