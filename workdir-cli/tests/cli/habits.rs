//! Where OpenCode, Qwen Code and pi keep transcripts, and what workdir's modules do in them.

use crate::sandbox::{Sandbox, data, has};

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
