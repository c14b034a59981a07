//! `others-work`, against real git.

use std::fs;

use serde_json::{Value, json};

use crate::hook::{ORG, call, with};
use crate::sandbox::Sandbox;

fn me() -> Value {
    json!({"session_id": "test"})
}

fn peer() -> Value {
    json!({"session_id": "peer"})
}

fn subagent(id: &str) -> Value {
    json!({"agent_id": id})
}

/// A real repo, `kiln`, with one commit.
struct Kiln(Sandbox);

impl Kiln {
    fn new() -> Self {
        let kiln = Self(Sandbox::new());
        kiln.0.write("~/.gitconfig", "[user]\nname = u\nemail = u@example.com\n");
        kiln.0.write("kiln/.gitignore", ".trees\n");
        kiln.0.write("kiln/src/theirs", "old");
        kiln.0.write("kiln/mine", "old");
        kiln.sh("git init -q && git add . && git commit -qm first");
        kiln
    }

    fn sh(&self, line: &str) {
        let ran = self.0.finish(self.0.program("sh", "kiln").args(["-c", line]));
        assert_eq!(ran.code, 0, "{line}: {ran:?}");
    }

    fn send(&self, who: Value, tool: &str, input: Value) -> String {
        let payload = with(call("PreToolUse", tool, input), json!({"cwd": format!("{ORG}/kiln")}));
        let mut hook = self.0.command("~", "hook --guard");
        self.0.feed(hook.env_remove("WORKDIR_SESSION"), with(payload, who)).out
    }

    fn edit(&self, who: Value, file: &str, text: &str) {
        self.send(who, "Write", json!({"file_path": format!("{ORG}/kiln/{file}")}));
        self.0.write(&format!("kiln/{file}"), text);
    }

    fn stops(&self, who: Value, line: &str) -> bool {
        let reply = self.send(who, "Bash", json!({"command": line}));
        reply.contains("deny") && reply.contains("has not committed")
    }
}

#[test]
fn a_command_is_stopped_exactly_if_it_would_take_the_edit() {
    let lines = [
        "git reset --hard",
        "git checkout -- .",
        "git checkout -- mine",
        "git restore '*eirs'",
        "git restore . ':!src'",
        "git stash",
        "git stash -u",
        "git clean -f",
        "git clean -fd",
        "git clean -fd -e fresh",
        "git clean -ffd",
        "git clean -ffdx",
        "rm -rf src",
        "rm -rf src/theirs src/new/fresh",
        "rm src || true",
        "git checkout --theirs .",
        "for d in src .trees; do rm -rf $d; done",
        "rm -rf .trees",
        "rm -rf *",
        "rm -rf s*/n*",
        "git worktree remove --force .trees/a",
        "git add -A && git commit -m x && git reset --hard && git clean -fd",
        "git commit -am x && git reset --hard && git clean -fd",
        "if git commit -am x; then git reset --hard HEAD; fi",
        "git commit -am x || exit 1; sh -c 'git reset --hard'",
        "git add -A && git reset -- src && git commit -m x && git reset --hard && git clean -fd",
        "git add -A && git restore --staged src && git commit -m x && git stash -u",
        "git commit -am x && git reset --hard HEAD~1",
    ];
    for file in ["src/theirs", "src/new/fresh", ".trees/a/mine"] {
        for line in lines {
            let kiln = Kiln::new();
            kiln.sh("git worktree add -q .trees/a");
            kiln.edit(peer(), file, "work");
            kiln.edit(me(), "mine", "new");
            let is_stopped = kiln.stops(me(), line);
            kiln.sh(line);
            let left = fs::read_to_string(kiln.0.path("kiln").join(file)).unwrap_or_default();
            assert_eq!(is_stopped, left != "work", "{line}, after an edit of {file}");
        }
    }
}

#[test]
fn a_commit_that_may_fail_saves_nothing() {
    for line in [
        "git add -A && git commit -m x || git reset --hard",
        "git add -A && git commit -m x; git reset --hard",
        "git commit -am x | tail -1 && git reset --hard",
        "if git commit -am x; then echo done; else git reset --hard; fi",
    ] {
        let kiln = Kiln::new();
        kiln.0.script("kiln/.git/hooks/pre-commit", "exit 1");
        kiln.edit(peer(), "src/theirs", "work");
        assert!(kiln.stops(me(), line), "{line}");
        kiln.sh(line);
        assert_eq!(kiln.0.read("kiln/src/theirs"), "old", "{line}");
    }
}

#[test]
fn run_names_the_session_and_leaves_the_index_alone() {
    let kiln = Kiln::new();
    kiln.edit(peer(), "src/theirs", "work");
    // A plain `git status` would now rewrite the index.
    kiln.sh("touch -t 200101010000 mine");
    let index = || fs::read(kiln.0.path("kiln/.git/index")).unwrap();
    let before = index();
    let ran = kiln.0.run("kiln", "run -- git reset --hard");
    assert!(ran.err.contains(" peer) has not committed") && ran.err.contains("theirs"), "{ran:?}");
    assert_eq!(index(), before);
    assert_eq!(kiln.0.read("kiln/src/theirs"), "work");
}

#[test]
fn a_file_is_theirs_only_until_it_is_committed() {
    let kiln = Kiln::new();
    kiln.edit(peer(), "src/theirs", "one");
    kiln.sh("git commit -qam one");
    kiln.edit(me(), "src/theirs", "two");
    assert!(!kiln.stops(me(), "git reset --hard"));
    kiln.edit(peer(), "src/theirs", "three");
    kiln.edit(me(), "src/theirs", "three and four");
    assert!(kiln.stops(me(), "git reset --hard"));
}

#[test]
fn a_parent_may_discard_its_subagents_edits_but_not_the_reverse() {
    let kiln = Kiln::new();
    kiln.edit(me(), "mine", "new");
    kiln.edit(subagent("a"), "src/theirs", "work");
    assert!(!kiln.stops(me(), "git reset --hard"));
    assert!(!kiln.stops(subagent("a"), "git restore src"));
    assert!(!kiln.stops(subagent("a"), "git stash"));
    assert!(kiln.stops(subagent("a"), "git restore mine"));
    assert!(kiln.stops(subagent("b"), "git restore src"));
}

#[test]
fn git_is_asked_only_about_anothers_edits_and_its_failure_passes() {
    let kiln = Kiln::new();
    kiln.0.script("~/bin/git", ": > ~/asked; exit 1");
    kiln.edit(me(), "mine", "new");
    kiln.edit(peer(), "src/theirs", "work");
    assert!(!kiln.stops(me(), "git restore mine"));
    assert!(!kiln.0.path("~/asked").exists());
    assert!(!kiln.stops(me(), "git reset --hard"));
    assert!(kiln.0.path("~/asked").exists());
}

#[test]
fn its_level_is_the_users_to_set() {
    let kiln = Kiln::new();
    kiln.0.write("~/.coily/workdir.toml", "[guard.levels]\nothers-work = \"off\"\n");
    kiln.edit(peer(), "src/theirs", "work");
    assert!(!kiln.stops(me(), "git reset --hard"));
    assert_eq!(kiln.0.run("kiln", "run -- git reset --hard").code, 0);
}

#[test]
fn the_log_names_the_checkout_whose_work_was_at_risk() {
    let kiln = Kiln::new();
    kiln.send(peer(), "Write", json!({"file_path": format!("{ORG}/kiln/src/theirs")}));
    kiln.0.write("kiln/src/theirs", "new");
    let from_web = with(me(), json!({"cwd": format!("{ORG}/web")}));
    kiln.send(from_web, "Bash", json!({"command": "git -C ../kiln reset --hard"}));
    let entry = &kiln.0.run("", "log --json").json()[0];
    assert_eq!([&entry["code"], &entry["path"]], ["others-work", &format!("{ORG}/kiln")]);
}
