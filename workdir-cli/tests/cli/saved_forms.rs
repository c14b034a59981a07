//! Each input, as people and Windows save it, reads like the clean one or has its fault named.

use std::fs::{self, File};

use serde_json::json;

use crate::hook::{ORG, call, with};
use crate::sandbox::{Ran, Sandbox};

/// Saves `clean` at `name` in each form. `run` must print `expected`, or for UTF-16 `refusal`.
fn check(name: &str, clean: &str, expected: &str, refusal: &str, run: impl Fn(&Sandbox) -> Ran) {
    let sandbox = Sandbox::new();
    sandbox.write(name, "");
    let clean = sandbox.expand(clean);
    let said = |bytes: &[u8]| {
        fs::write(sandbox.path(name), bytes).unwrap();
        let ran = run(&sandbox);
        ran.out + &ran.err
    };
    let marked = format!("\u{feff}{clean}");
    for form in [&clean, &marked, &marked.replace('\n', "\r\n"), &format!("\n \n{clean}\n\n")] {
        let said = said(form.as_bytes());
        assert!(said.contains(expected), "{form:?}: {said}");
    }
    for form in [&clean, &marked] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let said = said(&form.encode_utf16().flat_map(order).collect::<Vec<_>>());
            assert!(said.contains(refusal), "{form:?}: {said}");
        }
    }
}

#[test]
fn a_config() {
    check("~/.coily/workdir.toml", "# mine\nodd = 1\n", "unknown key `odd`", "UTF-8", |sandbox| {
        sandbox.run("api", "")
    });
}

#[test]
fn a_registry_with_times_in_seconds_or_milliseconds() {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap();
    for time in [u128::from(now.as_secs()), now.as_millis()] {
        let list =
            json!([format!("{ORG}/api"), {"path": format!("{ORG}/web"), "last_active": time}]);
        let expected = format!("{{\"path\":\"{ORG}/web\"");
        check("~/registry", &format!("{list:#}\n"), &expected, "UTF-8", |sandbox| {
            let mut command = sandbox.command("", "--json");
            sandbox.finish(command.env("WORKDIR_RECALL_FILE", sandbox.path("~/registry")))
        });
    }
}

#[test]
fn a_payload() {
    let read = call("PostToolUse", "Read", json!({"file_path": "web/src/main"}));
    let payload = format!("{:#}\n", with(read, json!({"tool_response": "ok"})));
    check("~/payload", &payload, "relative=\"src/main\"", "UTF-8", |sandbox| {
        let file = File::open(sandbox.path("~/payload")).unwrap();
        sandbox.finish(sandbox.command("", "observe --format xml").stdin(file))
    });
}

#[test]
fn a_transcript() {
    let record = json!({"sessionId": "s", "cwd": format!("{ORG}/web"), "type": "user"});
    let name = "~/.claude/projects/p/s.jsonl";
    check(name, &format!("{record}\n{record}\n"), "org/web", "UTF-8", |sandbox| {
        sandbox.run("", "sessions --json")
    });
}

#[test]
fn settings() {
    let settings = "{\n  // mine\n  \"model\": \"m\"\n}\n";
    check("~/.gemini/settings.json", settings, "wrote the hooks", "UTF-8", |sandbox| {
        sandbox.run("", "setup gemini")
    });
}
