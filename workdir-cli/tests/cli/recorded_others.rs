//! Runs of the real Gemini CLI, Qwen Code and OpenCode, played again.

use serde_json::Value;

use crate::sandbox::{Sandbox, data};

const FIX: &str = "alpha/.qwen/worktrees/fix";

/// Plays a run. Each reply becomes a line: what it answers, then the denial or the note's repo.
fn replies(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let words = format!("hook --agent {} --guard", run.split('-').next().unwrap());
    let mut lines = Vec::new();
    for line in data(&format!("payloads/{run}.jsonl")).lines() {
        let ran = sandbox.feed(&mut sandbox.command("~", &words), line);
        let reply = ran.json_or_null();
        if reply.is_null() {
            continue;
        }
        let sent: Value = serde_json::from_str(line).unwrap();
        let (input, output) = (&sent["tool_input"], &reply["hookSpecificOutput"]);
        let asked = [&input["command"], &input["file_path"], &sent["hook_event_name"]];
        let asked = asked.into_iter().find_map(Value::as_str).unwrap();
        let said = match reply["reason"].as_str().or(output["permissionDecisionReason"].as_str()) {
            Some(denial) => denial.split(". ").next().unwrap().replace("workdir:", "denied,"),
            None => {
                let note = output["additionalContext"].as_str().unwrap();
                note.lines()
                    .nth(1)
                    .unwrap_or(note)
                    .split(": ")
                    .take(2)
                    .collect::<Vec<_>>()
                    .join(" ")
            }
        };
        let line = format!("{asked}: {said}");
        lines.push(line.replace("/home/u/projects/org/", "").replace("~/projects/org/", ""));
    }
    lines
}

fn with_pinned_worktree() -> Sandbox {
    let sandbox = Sandbox::recorded();
    sandbox.worktree(FIX, "alpha");
    assert_eq!(sandbox.run(FIX, "bind").code, 0);
    sandbox
}

#[test]
fn after_clear_gemini_has_no_repo_and_is_told_so_at_the_prompt() {
    let sandbox = Sandbox::recorded();
    sandbox.write("alpha/n.txt", "x");
    assert_eq!(
        replies(&sandbox, "gemini-clear"),
        [
            "SessionStart: Repo none yet.",
            "SessionStart: Repo none yet.",
            "BeforeAgent: Repo none yet."
        ]
    );
}

#[test]
fn geminis_replace_is_judged_by_the_file_that_it_finds() {
    // Gemini's search may not reach the deeper namesake.
    for other in ["alpha/lib/other.txt", "alpha/deep/er/lib/theirs.txt"] {
        let sandbox = Sandbox::recorded();
        for file in ["alpha/lib/ours.txt", "beta/lib/theirs.txt", other] {
            sandbox.write(file, "hello");
        }
        sandbox.run("", "bind alpha");
        let denied = ["lib/theirs.txt", "theirs.txt", "b/theirs.txt"]
            .map(|path| format!("{path}: denied, this would write in beta, but alpha is pinned"));
        assert_eq!(replies(&sandbox, "gemini-replace"), denied);
    }
}

#[test]
fn qwens_subagent_commits_in_its_working_dir_and_its_parent_is_still_guarded() {
    assert_eq!(
        replies(&with_pinned_worktree(), "qwen-working-dir")[1..],
        [
            "alpha/stray.txt: denied, this would write in alpha, but fix is pinned",
            "git commit --allow-empty -m parent: \
             denied, git commit would change alpha, but fix is pinned",
        ]
    );
}

#[test]
fn qwens_isolated_subagent_gets_no_note_and_no_denial() {
    assert_eq!(
        replies(&with_pinned_worktree(), "qwen-isolated"),
        [format!("SessionStart: Repo {FIX} (high")]
    );
}

#[test]
fn qwens_subagent_that_is_not_isolated_is_in_its_parents_folder() {
    let sandbox = with_pinned_worktree();
    let run = data("payloads/qwen-isolated.jsonl").replace(r#","isolation":"worktree""#, "");
    let send =
        |line| sandbox.feed(&mut sandbox.command("~", "hook --agent qwen --guard"), line).out;
    let said: String = run.lines().map(send).collect();
    assert!(said.contains("would change alpha, but fix is pinned"), "{said}");
}

#[test]
fn qwens_shell_stays_in_the_main_checkout_after_enter_worktree() {
    let denied = ["bare", "after"].map(|message| {
        let reason = "git commit would change alpha, but fix is pinned";
        format!("git commit --allow-empty -m {message}: denied, {reason}")
    });
    assert_eq!(replies(&with_pinned_worktree(), "qwen-enter-worktree")[1..], denied);
}

#[test]
fn opencode_is_told_its_repo_after_a_compaction() {
    let sandbox = Sandbox::recorded();
    assert_eq!(
        replies(&sandbox, "opencode-compact"),
        ["UserPromptSubmit: Repo none yet.", "SessionStart: Repo alpha (medium"]
    );
}

#[test]
fn a_write_that_was_denied_or_rejected_is_none_in_the_history() {
    // The subagent's session was started in alpha.
    let none = "- none 0 0";
    let subagent = ("qwen-subagent", "alpha medium 0 0");
    for (run, row) in [("copilot", none), ("gemini", none), ("qwen", none), subagent] {
        let (sandbox, log) = (Sandbox::recorded(), data(&format!("refused/{run}.jsonl")));
        assert!(log.contains("projects/org/alpha/"), "{run}");
        sandbox.write("~/.claude/projects/p/one.jsonl", &log);
        assert_eq!(sandbox.rows(""), [row], "{run}");
    }
}

#[cfg(feature = "sqlite")]
#[test]
fn a_write_that_opencode_was_denied_is_none_in_the_history_but_a_failed_one_is() {
    let denied = data("refused/opencode-part.json");
    let failed = denied.replace("workdir: ", "The disk is full: ");
    for (part, expected) in [(denied, "- none 0 0"), (failed, "beta medium 1 1")] {
        let (sandbox, file) = (Sandbox::recorded(), "~/.local/share/opencode/opencode.db");
        sandbox.write(file, "");
        let database = rusqlite::Connection::open(sandbox.path(file)).unwrap();
        let tables = "CREATE TABLE session (id, parent_id, directory, time_created);
            CREATE TABLE part (session_id, time_created, data);
            INSERT INTO session VALUES ('s', NULL, '/home/u/projects/org', 1798569987000);";
        database.execute_batch(&sandbox.expand(tables)).unwrap();
        let insert = "INSERT INTO part VALUES ('s', 1798569987232, ?)";
        database.execute(insert, [sandbox.expand(&part)]).unwrap();
        assert_eq!(sandbox.rows(""), [expected]);
    }
}
