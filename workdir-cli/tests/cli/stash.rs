//! The stash that worktrees share, against real git.

use serde_json::json;

use crate::hook::{ORG, call, with};
use crate::sandbox::Sandbox;

/// A real repo, `kiln`, with the worktrees `glaze` and `fire`. A session is named for its folder.
struct Kiln(Sandbox);

impl Kiln {
    fn new() -> Self {
        let kiln = Self(Sandbox::new());
        kiln.0.write("~/.gitconfig", "[user]\nname = u\nemail = u@example.com\n");
        kiln.0.write("kiln/a", "old");
        kiln.sh("kiln", "git init -q && git add . && git commit -qm first");
        kiln.sh("kiln", "git worktree add -q ../glaze && git worktree add -qb on-fire ../fire");
        kiln
    }

    fn sh(&self, folder: &str, line: &str) -> String {
        self.0.finish(self.0.program("sh", folder).args(["-c", line])).out
    }

    fn ask(&self, session: &str, folder: &str, line: &str) -> String {
        let payload = call("PreToolUse", "Bash", json!({"command": line}));
        let who = json!({"session_id": session, "cwd": format!("{ORG}/{folder}")});
        let mut hook = self.0.command("~", "hook --guard");
        self.0.feed(hook.env_remove("WORKDIR_SESSION"), with(payload, who)).out
    }

    fn stash(&self, folder: &str) {
        self.0.write(&format!("{folder}/a"), folder);
        self.ask(folder, folder, "git stash");
        self.sh(folder, "git stash");
    }
}

#[test]
fn a_command_is_stopped_exactly_if_it_would_take_the_other_entry() {
    let cases = [
        ("git stash pop", false, true),
        ("git stash drop -q 0", false, true),
        ("git stash clear", false, true),
        ("git stash apply", false, false),
        ("git stash pop 'stash@{1}'", false, false),
        ("git stash drop 1 && git stash drop", false, true),
        ("git stash && git stash pop", false, true),
        ("git stash && git stash pop", true, false),
        ("git stash && git stash drop stash@{1}", true, true),
        ("echo new > a && git stash && git stash pop", false, false),
    ];
    for (line, has_changes, takes) in cases {
        let kiln = Kiln::new();
        kiln.stash("glaze");
        kiln.stash("fire");
        if has_changes {
            kiln.0.write("glaze/a", "more");
        }
        let reply = kiln.ask("glaze", "glaze", line);
        assert_eq!(reply.contains("deny"), takes, "{line}: {reply}");
        kiln.sh("glaze", line);
        assert_eq!(!kiln.sh("fire", "git stash list").contains("on-fire"), takes, "{line}");
    }
}

#[test]
fn the_denial_names_the_branch_and_only_an_entry_of_the_session() {
    let kiln = Kiln::new();
    kiln.stash("glaze");
    kiln.stash("fire");
    let reply = kiln.ask("glaze", "glaze", "git stash pop");
    assert!(reply.contains("on-fire") && reply.contains("/fire;"), "{reply}");
    assert!(reply.contains("git stash pop 'stash@{1}'"), "{reply}");
    let reply = kiln.ask("new", "glaze", "git stash pop");
    assert!(reply.contains("git stash list") && !reply.contains("stash@"), "{reply}");
}

#[test]
fn a_session_may_carry_its_entry_to_another_worktree() {
    let kiln = Kiln::new();
    kiln.stash("kiln");
    assert!(!kiln.ask("kiln", "glaze", "git stash pop").contains("one stash"));
    assert!(kiln.ask("glaze", "glaze", "git stash pop").contains("one stash"));
}
