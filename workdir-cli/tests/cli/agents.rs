//! What differs by agent: payloads, replies, JavaScript modules, transcripts and plugins.

use std::cell::Cell;

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use workdir_agents::{HookCommand, Hooks, Protocol};
use workdir_signals::agents::Agent;

use crate::hook::{ORG, call, with};
use crate::sandbox::{BINARY, Sandbox, data, has};

#[test]
fn real_payloads_are_followed_with_or_without_the_agents_name() {
    let runs = [
        ("copilot", "copilot", "COPILOT_AGENT_SESSION_ID"),
        ("copilot-camel", "copilot", "COPILOT_AGENT_SESSION_ID"),
        ("qwen", "qwen", "QWEN_CODE_SESSION_ID"),
    ];
    for (run, agent, variable) in runs {
        for words in ["hook".to_owned(), format!("hook --agent {agent}")] {
            let (sandbox, payloads) = (Sandbox::recorded(), data(&format!("payloads/{run}.jsonl")));
            let first: Value = serde_json::from_str(payloads.lines().next().unwrap()).unwrap();
            let id = first["session_id"].as_str().or(first["sessionId"].as_str()).unwrap();
            let replies: Vec<_> = payloads
                .lines()
                .map(|line| {
                    let mut hook = sandbox.command("", &words);
                    sandbox.feed(hook.env_remove("WORKDIR_SESSION"), line).json_or_null()
                })
                .collect();
            let note =
                if agent == "copilot" { &replies[0] } else { &replies[0]["hookSpecificOutput"] };
            assert!(note["additionalContext"].as_str().unwrap().contains("SPATIAL AWARENESS"));
            let mut ask = sandbox.command("", "--json");
            let answer = sandbox.finish(ask.env_remove("WORKDIR_SESSION").env(variable, id)).json();
            let used = answer["working_set"].as_array().unwrap();
            for repo in ["alpha", "beta"] {
                assert!(
                    used.contains(&json!({"path": format!("{ORG}/{repo}"), "wrote": true})),
                    "{run}: {answer}"
                );
            }
        }
    }
}

#[test]
fn real_transcripts_are_filed() {
    let runs = [
        ("copilot", "~/.copilot/session-state/id/events", &["main"][..], "copilot --resume="),
        ("pi", "~/.pi/agent/sessions/org/", &["main"], "pi --session "),
        ("qwen", "~/.qwen/projects/org/chats/", &["main", "subagent"], "qwen --resume "),
        ("gemini", "~/.gemini/tmp/org/chats/session-", &["main"], "gemini --resume "),
    ];
    for (agent, start, files, resume) in runs {
        let sandbox = Sandbox::recorded();
        sandbox.write("~/.gemini/tmp/org/.project_root", ORG);
        for file in files {
            sandbox.write(
                &format!("{start}{file}.jsonl"),
                &data(&format!("transcripts/{agent}/{file}.jsonl")),
            );
        }
        assert_both_repos_are_filed(&sandbox, agent, resume);
    }
}

#[track_caller]
fn assert_both_repos_are_filed(sandbox: &Sandbox, agent: &str, resume: &str) {
    let ran = sandbox.run("", "sessions --jsonl");
    let rows: Vec<Value> =
        ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for project in ["alpha", "beta"] {
        let row =
            rows.iter().find(|row| row["project"] == project).unwrap_or_else(|| panic!("{ran:?}"));
        assert_eq!(
            (&row["agent"], &row["confidence"], &row["writes"]),
            (&json!(agent), &json!("medium"), &json!(1))
        );
        assert_eq!(
            row["resume"],
            format!("cd ~/projects/org && {resume}{}", row["session_id"].as_str().unwrap())
        );
    }
    assert_eq!(ran.err, "");
}

#[cfg(feature = "sqlite")]
#[test]
fn opencodes_database_is_read_while_it_is_being_written() {
    let (sandbox, file) = (Sandbox::recorded(), "~/.local/share/opencode/opencode.db");
    sandbox.write(file, "");
    let database = rusqlite::Connection::open(sandbox.path(file)).unwrap();
    database.execute_batch(&sandbox.expand(&data("transcripts/opencode.sql"))).unwrap();
    database.execute_batch("BEGIN IMMEDIATE; DELETE FROM part;").unwrap();
    assert_both_repos_are_filed(&sandbox, "opencode", "opencode -s ");
    database.execute_batch("COMMIT").unwrap();
}

#[cfg(feature = "sqlite")]
#[test]
fn opencodes_closed_database_gets_no_files_beside_it_and_a_bad_row_costs_only_itself() {
    let (sandbox, file) = (Sandbox::new(), "~/a ?#%41/opencode.db");
    sandbox.write(file, "");
    let rows = r#"PRAGMA journal_mode = WAL;
        CREATE TABLE session (id, directory, parent_id);
        CREATE TABLE part (session_id, time_created, data);
        INSERT INTO session VALUES
            (NULL, '/', NULL), ('a', NULL, NULL), ('b', '/home/u/projects/org/web', 7);
        INSERT INTO part VALUES ('a', 1, '{"type": "tool", "tool": "write",
            "state": {"input": {"filePath": "/home/u/projects/org/api/x"}}}');"#;
    let database = rusqlite::Connection::open(sandbox.path(file)).unwrap();
    database.execute_batch(&sandbox.expand(rows)).unwrap();
    drop(database);
    std::os::unix::fs::symlink(sandbox.path(file), sandbox.path("~/link")).unwrap();
    assert_eq!(sandbox.rows("--from ~/link"), ["api medium 1 1", "web medium 0 0"]);
    assert_eq!(sandbox.path(file).parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn cursor_is_followed_even_through_claudes_settings() {
    let sandbox = Sandbox::new();
    let send = |event: &str, tool: &str, input: Value| {
        let payload = json!({
            "hook_event_name": event, "conversation_id": "test", "cursor_version": "3.9",
            "workspace_roots": [ORG], "tool_name": tool, "tool_input": input,
        });
        sandbox.feed(&mut sandbox.command("~", "hook --agent claude --guard"), payload)
    };
    assert!(send("sessionStart", "", json!({})).json()["additional_context"].is_string());
    assert_eq!(send("preToolUse", "Shell", json!({"command": "ls", "cwd": ""})).json(), json!({}));
    send("preToolUse", "Write", json!({"file_path": "api/x"}));
    send("postToolUse", "Write", json!({"file_path": "api/x"}));
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky medium");
}

#[test]
fn a_note_waits_for_the_after_event_where_the_before_event_cannot_carry_it() {
    for (agent, before, after) in
        [("gemini", "BeforeTool", "AfterTool"), ("qwen", "PreToolUse", "PostToolUse")]
    {
        let sandbox = Sandbox::new();
        let send = |event| {
            let payload = with(
                call(event, "run_shell_command", json!({"command": "cat src/main"})),
                json!({"cwd": format!("{ORG}/api/src")}),
            );
            sandbox.feed(&mut sandbox.command("", &format!("hook --agent {agent}")), payload).out
        };
        assert_eq!(send(before), "");
        assert!(send(after).contains("org/api/src/main"), "{agent}");
    }
}

#[test]
fn copilots_hook_succeeds_when_the_binary_has_gone() {
    let sandbox = Sandbox::new();
    let settings = sandbox.run("", "setup copilot --print --guard").json();
    let line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let ran =
        sandbox.finish(sandbox.program("sh", "").args(["-c", &line.replace(BINARY, "/gone")]));
    assert!(ran.code == 0 && ran.out.is_empty() && ran.err.contains("/gone"), "{ran:?}");
}

#[test]
fn the_modules_pass_a_denial_on_and_stop_nothing_when_workdir_fails() {
    let drivers = [
        (
            "opencode",
            r#"const hooks = await module.Workdir({directory: process.cwd()});
            await hooks["tool.execute.before"]({tool: "bash", sessionID: "s", callID: "1"}, {args})
                .then(() => console.log("ran"), (error) => console.log(error.message));"#,
        ),
        (
            "pi",
            r#"const hooks = {};
            module.default({on: (name, handler) => (hooks[name] = handler)});
            const context = {cwd: process.cwd(), sessionManager: {getSessionId: () => "s"}};
            console.log((await hooks.tool_call({toolName: "bash", input: args}, context))?.reason ?? "ran");"#,
        ),
    ];
    for (agent, driver) in drivers.into_iter().filter(|_| has("node")) {
        let sandbox = Sandbox::new();
        let module = sandbox.run("", &format!("setup {agent} --print --guard")).out;
        let start = "import * as module from './module.mjs';\nconst args = {command: 'npm i'};";
        sandbox.write("~/driver.mjs", &format!("{start}\n{driver}"));
        sandbox.script("~/junk", "echo {; exit 2");
        sandbox.script("~/slow", "exec sleep 600");
        for (program, expected) in [
            (BINARY, "needs a package.json"),
            ("/gone", "ran"),
            ("/home/u/junk", "ran"),
            ("/home/u/slow", "ran"),
        ] {
            sandbox.write("~/module.mjs", &module.replace(BINARY, program));
            let ran = sandbox.finish(sandbox.program("node", "").arg(sandbox.path("~/driver.mjs")));
            assert!(ran.code == 0 && ran.out.contains(expected), "{agent} with {program}: {ran:?}");
        }
    }
}

/// The hooks of a plugin for all of `agents`: the first one's, for the events that all of them hook.
fn plugin_hooks(agents: &[Agent]) -> String {
    let app = Default::default();
    let command = HookCommand { program: "workdir".as_ref(), app: &app, is_guarded: true };
    let entries = |agent| match Protocol::of(agent).hooks(&command) {
        Hooks::Entries { entries, .. } => entries,
        other => panic!("{agent} takes no plugin: {other:?}"),
    };
    let sender = if let [only] = agents { format!(" --agent {only}") } else { String::new() };
    let mut events = json!({});
    for entry in entries(agents[0]) {
        let hooks_it =
            |&agent| entries(agent).iter().any(|own| own.event.eq_ignore_ascii_case(entry.event));
        // A hook for one agent's own tools costs the others nothing.
        if !agents.iter().all(hooks_it) && !entry.json.contains("\"matcher\"") {
            continue;
        }
        let guard = if entry.command.contains("--guard") { " --guard" } else { "" };
        let mut item: Value = serde_json::from_str(&entry.json).unwrap();
        // A missing program must not deny every call.
        item["hooks"][0]["command"] =
            json!(format!("workdir hook{sender} --plugin{guard}; exit 0"));
        events[entry.event] = json!([item]);
    }
    format!("{:#}\n", json!({"hooks": events}))
}

/// `UPDATE_PLUGINS=1` writes them afresh.
#[test]
fn the_plugins_are_not_stale() {
    let plugins = [
        (
            "plugin",
            ".claude-plugin/plugin.json",
            &[Agent::Claude, Agent::Codex, Agent::Copilot][..],
        ),
        ("gemini-extension", "gemini-extension.json", &[Agent::Gemini]),
    ];
    for (folder, manifest, agents) in plugins {
        let path = |file| format!("{}/{folder}/{file}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_PLUGINS").is_some() {
            fs::write(path("hooks/hooks.json"), plugin_hooks(agents)).unwrap();
        }
        assert_eq!(fs::read_to_string(path("hooks/hooks.json")).unwrap(), plugin_hooks(agents));
        let manifest: Value = serde_json::from_slice(&fs::read(path(manifest)).unwrap()).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn the_plugin_denies_a_call_in_the_wrong_place() {
    let sandbox = Sandbox::new();
    let hooks: Value = serde_json::from_str(include_str!("../../plugin/hooks/hooks.json")).unwrap();
    let line = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let payload = call("PreToolUse", "Bash", json!({"command": "npm install"}));
    let reply = sandbox.feed(sandbox.program("sh", "").args(["-c", line]), payload).json();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn a_plugin_stands_down_once_setup_has_run() {
    let sandbox = Sandbox::new();
    let start = || {
        sandbox.feed(&mut sandbox.command("", "hook --plugin"), crate::hook::event("SessionStart"))
    };
    assert!(start().out.contains("SPATIAL AWARENESS"));
    sandbox.run("", "setup claude");
    start().assert_prints("");
}

const WORDS: &[&str] = &[
    "x",
    "'a b'",
    "\"$V\"",
    "''",
    "--flag=1",
    "a\\;b",
    "'$(touch ran)'",
    "~/x",
    "é",
    "\"it's\"",
    "# note",
    "./here",
];
const PREFIXES: &[&str] =
    &["", "A=1 ", "A='x y' B=$V ", "env A=1 ", "timeout 60 ", "export A=2; ", "A=3; ", "true && "];

fn runner() -> TestRunner {
    TestRunner::new(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Default::default()
    })
}

#[test]
fn a_suggested_command_gives_the_program_the_same_arguments_and_variables() {
    let words = prop::collection::vec(prop::sample::select(WORDS), 0..4);
    let suggestions = Cell::new(0);
    let outcome = runner().run(&(prop::sample::select(PREFIXES), words), |(prefix, words)| {
        let (sandbox, command) = (Sandbox::new(), format!("{prefix}npm run x {}", words.join(" ")));
        sandbox.script("~/bin/npm", r#"printf '[%s]' "$A" "$B" "$@"; echo; pwd"#);
        sandbox.run("", "touch --write web");
        let payload = call("PreToolUse", "Bash", json!({"command": command}));
        let reply = sandbox.feed(&mut sandbox.command("", "hook --guard"), payload).json();
        let reason = reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
        let suggestion = reason.find("cd ~").map(|start| &reason[start..]);
        prop_assert!(suggestion.is_some() || command != "npm run x ");
        let run = |text: &str| {
            sandbox.finish(sandbox.program("bash", "").env("V", "v w").args(["-c", text])).out
        };
        if let Some(suggestion) = suggestion {
            prop_assert!(!command.contains("./here") || command.contains('#'), "{reason}");
            prop_assert_eq!(run(suggestion), run(&command).replace("/org\n", "/org/web\n"));
            suggestions.set(suggestions.get() + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(suggestions.get() >= 12, "only {} suggestions were checked", suggestions.get());
}

#[test]
fn no_reply_ever_allows() {
    let calls = (
        prop::sample::select(Agent::ALL),
        "SessionStart|PreToolUse|PreToolUse|PostToolUse|BeforeTool|preToolUse|postToolUse",
        "Bash|bash|run_shell_command|Shell|Edit|write",
        "npm i|ls|cd web && npm test|git push|cat src/main",
    );
    // Silence is right for many calls, but it proves nothing about replies.
    let replies = Cell::new(0);
    let outcome = runner().run(&calls, |(agent, event, tool, command)| {
        let sandbox = Sandbox::new();
        sandbox.run("", "bind web");
        let payload = call(&event, &tool, json!({"command": command, "file_path": "x"}));
        let payload = with(payload, json!({"cwd": format!("{ORG}/api")}));
        let ran = sandbox
            .feed(&mut sandbox.command("", &format!("hook --guard --agent {agent}")), payload);
        prop_assert!(
            ran.code == 0 && !ran.out.contains("allow") && !ran.out.contains("approve"),
            "{ran:?}"
        );
        if !matches!(ran.out.trim(), "" | "{}") {
            replies.set(replies.get() + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(replies.get() >= 6, "only {} replies were checked", replies.get());
}
