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

#[test]
fn qwens_isolated_subagent_is_not_taken_to_be_in_its_parents_folder() {
    let cases = [
        (json!({"isolation": "worktree"}), false),
        (json!({"working_dir": ".qwen/worktrees/fix"}), false),
        (json!({}), true),
    ];
    for (input, is_known) in cases {
        let sandbox = Sandbox::new();
        sandbox.run("", "bind api");
        let web = json!({"cwd": format!("{ORG}/web")});
        let of_parent = |payload| send(&sandbox, "qwen", with(payload, web.clone()));
        let of_subagent = |payload| of_parent(with(payload, json!({"agent_id": "sub"})));
        let shell = |name, text| call(name, "run_shell_command", json!({"command": text}));
        of_parent(call("PreToolUse", "agent", input));
        of_subagent(event("SubagentStart"));
        assert_eq!(of_subagent(shell("PostToolUse", "pwd")).contains("SPATIAL"), is_known);
        assert_eq!(of_subagent(shell("PreToolUse", "git commit -m a")).contains("deny"), is_known);
        assert!(of_parent(shell("PreToolUse", "git commit -m b")).contains("deny"));
        let write = call("PreToolUse", "write_file", json!({"file_path": format!("{ORG}/web/a")}));
        assert!(of_subagent(write).contains("deny"));
    }
}

#[test]
fn qwens_folder_is_unknown_while_it_is_in_a_worktree() {
    let sandbox = Sandbox::new();
    let install = call("PreToolUse", "run_shell_command", json!({"command": "npm install"}));
    for (tool, is_known) in [("enter_worktree", false), ("exit_worktree", true)] {
        send(&sandbox, "qwen", call("PostToolUse", tool, json!({"name": "fix"})));
        assert_eq!(send(&sandbox, "qwen", event("SessionStart")).contains("SPATIAL"), is_known);
        assert_eq!(send(&sandbox, "qwen", install.clone()).contains("deny"), is_known);
    }
}

#[test]
fn transcripts_are_found_where_a_variable_puts_them() {
    for (agent, variable, folder) in [
        ("pi", "PI_CODING_AGENT_SESSION_DIR", ""),
        ("qwen", "QWEN_RUNTIME_DIR", "projects/a/chats/"),
    ] {
        let sandbox = Sandbox::recorded();
        let transcript = data(&format!("transcripts/{agent}/main.jsonl"));
        sandbox.write(&format!("~/moved/{folder}main.jsonl"), &transcript);
        let mut command = sandbox.command("", "sessions --jsonl");
        let ran = sandbox.finish(command.env(variable, sandbox.path("~/moved")));
        assert!(ran.out.contains(&format!("\"agent\":\"{agent}\"")), "{ran:?}");
    }
}

#[cfg(feature = "sqlite")]
#[test]
fn opencodes_other_databases_are_read() {
    for name in ["opencode-beta.db", "mine.sqlite"] {
        let (sandbox, file) = (Sandbox::recorded(), format!("~/.local/share/opencode/{name}"));
        sandbox.write(&file, "");
        let database = rusqlite::Connection::open(sandbox.path(&file)).unwrap();
        database.execute_batch(&sandbox.expand(&data("transcripts/opencode.sql"))).unwrap();
        drop(database);
        let mut command = sandbox.command("", "sessions --jsonl");
        let ran = sandbox.finish(command.env("OPENCODE_DB", "mine.sqlite"));
        assert!(ran.out.contains("\"agent\":\"opencode\""), "{ran:?}");
    }
}

/// What `driver` prints when it is run with the agent's module, in a session with a broken pin.
fn drive(agent: &str, driver: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api");
    std::fs::remove_dir_all(sandbox.path("api")).unwrap();
    sandbox.write("~/module.mjs", &sandbox.run("", &format!("setup {agent} --print")).out);
    sandbox.write("~/driver.mjs", &format!("import * as module from './module.mjs';\n{driver}"));
    sandbox.finish(sandbox.program("node", "").arg(sandbox.path("~/driver.mjs"))).out
}

#[test]
fn the_modules_show_a_message_and_opencodes_note_outlasts_a_request() {
    if !has("node") {
        return;
    }
    let opencode = r#"const client = {tui: {showToast: ({body}) => console.log(body.variant)}};
        const hooks = await module.Workdir({directory: process.cwd(), client});
        hooks.event({event: {type: "session.compacted", properties: {sessionID: "s"}}});
        for (const sessionID of ["s", "s", "other"]) {
            const system = [];
            await hooks["experimental.chat.system.transform"]({sessionID}, {system});
            console.log(system.join().slice(0, 7), system.join().includes("Tell the user"));
        }"#;
    assert_eq!(drive("opencode", opencode), "warning\nSPATIAL false\nSPATIAL false\n false\n");
    let pi = r#"const hooks = {};
        module.default({on: (name, handler) => (hooks[name] = handler)});
        const ui = {notify: (_, level) => console.log(level)};
        await hooks.session_start({}, {cwd: process.cwd(), ui, sessionManager: {getSessionId: () => "s"}});"#;
    assert_eq!(drive("pi", pi), "warning\n");
}

#[test]
fn geminis_replace_is_judged_by_the_file_that_it_finds() {
    let sandbox = Sandbox::new();
    sandbox.write("api/lib/ours.rs", "");
    sandbox.write("web/lib/theirs.rs", "");
    sandbox.run("", "bind api");
    let replace =
        |path| send(&sandbox, "gemini", call("BeforeTool", "replace", json!({"file_path": path})));
    let reply = replace("lib/theirs.rs");
    assert!(reply.contains("deny") && reply.contains("write in web"), "{reply}");
    assert_eq!(replace("lib/ours.rs"), "");
}
