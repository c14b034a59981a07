//! The manual's claude-mem recipe, against a mock worker and a mock proxy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::hook::{ORG, call, event, with};
use crate::manual::blocks;
use crate::sandbox::{Sandbox, has};

/// A server's address, and the bodies that it is sent.
fn mock() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, bodies)) = (listener.local_addr().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut reader, mut length) = (BufReader::new(&stream), 0);
            for line in reader.by_ref().lines().map_while(Result::ok) {
                match line.to_lowercase().strip_prefix("content-length: ") {
                    Some(value) => length = value.parse().unwrap(),
                    None if line.is_empty() => break,
                    None => {}
                }
            }
            let mut body = String::new();
            reader.take(length).read_to_string(&mut body).unwrap();
            sender.send(body).unwrap();
            (&stream).write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
        }
    });
    (address.to_string(), bodies)
}

#[test]
fn the_recipe_sends_only_good_calls_and_only_to_the_worker() {
    if !has("curl") {
        return;
    }
    let (sandbox, (worker, stored), (proxy, proxied)) = (Sandbox::new(), mock(), mock());
    let settings: Value = serde_json::from_str(&blocks("docs/agents.md", "json")[1]).unwrap();
    let recipe = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    assert!(recipe.contains("127.0.0.1:37700"));
    let recipe = recipe.replace("127.0.0.1:37700", &worker);
    sandbox.write("~/.curlrc", &format!("connect-to = ::{proxy}\n"));
    sandbox.write("~/letters/a", "");
    sandbox.worktree("~/secret/fix", "api");

    let sends = |session: &str, excluded: &str, tool: &str, input: Value| {
        let mut shell = sandbox.program("sh", "");
        shell.args(["-c", &recipe]).env_remove("WORKDIR_SESSION");
        shell.envs(["http_proxy", "ALL_PROXY"].map(|name| (name, format!("http://{proxy}"))));
        shell.env("CLAUDE_MEM_EXCLUDED_PROJECTS", excluded);
        let payload = with(call("PostToolUse", tool, input), json!({"session_id": session}));
        sandbox.feed(&mut shell, payload).assert_prints("");
        stored.try_recv().is_ok()
    };
    let read =
        |session, excluded, file| sends(session, excluded, "Read", json!({"file_path": file}));
    let prompt = |session: &str, cwd: &str, text: &str| {
        let fields = json!({"session_id": session, "cwd": cwd, "prompt": text});
        let mut hook = sandbox.command("", "hook");
        sandbox.feed(hook.env_remove("WORKDIR_SESSION"), with(event("UserPromptSubmit"), fields));
    };

    assert!(!read("s", "", "api/src/main"), "no prompt was seen");
    prompt("s", ORG, "look");
    assert!(read("s", "", "api/src/main") && read("s", "web, ~/other/**", "~/secret/fix/x"));
    assert!(!read("s", "", "~/letters/a"));
    for glob in ["api", "~/secret", "~/secret/**", "web, fi?", "**/org", "x"] {
        assert!(!read("s", glob, "~/secret/fix/x"), "{glob}");
    }
    for (command, is_sent) in [
        ("cd api && cargo test 2>/dev/null | tail -n 3", true),
        ("cat api/src/main", true),
        ("date", false),
        ("cat api/src/main; env", false),
        ("cd api; git config --global -l", false),
        ("grep -R x api", false),
        ("cat api/src/main ~/letters/a", false),
        ("cat api/src/main web/src/main", false),
        ("cat api/src/main \"$X\"", false),
        ("cat api/src/main; cat < \"$X\"", false),
        ("cat api/src/main; ls", false),
        ("cat api/src/main | xargs cat", false),
        ("grep -f ~/letters/a api/src/main", false),
        ("cd api && python -c 'print(1)'", false),
        ("cat api/src/main 'unclosed", false),
    ] {
        assert_eq!(sends("s", "", "Bash", json!({"command": command})), is_sent, "{command}");
    }
    for (text, is_sent) in [
        (r#"{"CLAUDE_MEM_EXCLUDED_PROJECTS": "~/projects/*/api"}"#, false),
        ("{", false),
        (r#"{"CLAUDE_MEM_EXCLUDED_PROJECTS": ""}"#, true),
    ] {
        sandbox.write("~/.claude-mem/settings.json", text);
        assert_eq!(read("s", "", "api/src/main"), is_sent, "{text}");
    }
    sandbox.write("~/.coily/workdir.toml", "ignore = ['~/projects/org/web']");
    assert!(!read("s", "", "web/src/main"));
    prompt("s", ORG, "<private>look</private>");
    assert!(!read("s", "", "api/src/main"));
    prompt("inside", &format!("{ORG}/api"), "look");
    assert!(!read("inside", "", "api/src/main"), "claude-mem files this call itself");
    assert_eq!(proxied.try_iter().count(), 0);
}
