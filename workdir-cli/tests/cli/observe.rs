//! `observe`, and the working folder's way from a payload to a prompt.

use serde_json::json;
use workdir_signals::Request;
use workdir_signals::agents::{Observation, Payload};

use crate::hook::{ORG, call, event, with};
use crate::sandbox::Sandbox;

/// Each element but the time, as `name attributes: text`.
fn elements(sandbox: &Sandbox, payload: &serde_json::Value) -> Vec<String> {
    let xml = sandbox.feed(&mut sandbox.command("web", "observe"), payload).out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let children = document
        .root_element()
        .children()
        .filter(|node| node.is_element() && !node.has_tag_name("tool_time"));
    let describe = |node: roxmltree::Node<'_, '_>| {
        let attributes: String =
            node.attributes().map(|attribute| format!(" {}", attribute.value())).collect();
        format!("{}{attributes}: {}", node.tag_name().name(), node.text().unwrap_or_default())
    };
    children.map(describe).collect()
}

#[test]
fn one_folder_goes_through_every_stage() {
    let sandbox = Sandbox::new();
    let payload = with(
        call("PostToolUse", "Edit", json!({"file_path": "api/src/main"})),
        json!({"tool_response": "done"}),
    );
    let read =
        Payload::read_from(None, payload.to_string().as_bytes(), &Request::new("/")).unwrap();
    assert_eq!([read.cwd(), read.call().unwrap().cwd()], [Some(ORG.as_ref()); 2]);

    sandbox.hook(&payload);
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky medium");
    let note = sandbox.hook(event("UserPromptSubmit")).out;
    assert!(
        note.contains(&format!("Working folder: {ORG}\\n")) && note.contains("file X is api/X"),
        "{note}"
    );
    insta::assert_snapshot!(elements(&sandbox, &payload).join("\n"), @r#"
    tool_name: Edit
    tool_cwd: /home/u/projects/org
    tool_repo git medium: /home/u/projects/org/api
    tool_path src/main: /home/u/projects/org/api/src/main
    tool_input: {"file_path":"api/src/main"}
    tool_output: done
    "#);
    let mut observed =
        sandbox.feed(&mut sandbox.command("web", "observe --format json"), &payload).json();
    assert_eq!(observed["workdir"].take()["repo"]["name"], "api");
    let expected = json!({
        "tool_name": "Edit", "tool_input": r#"{"file_path":"api/src/main"}"#,
        "tool_response": "\"done\"", "prompt_number": 1, "cwd": ORG, "session_id": "test",
        "workdir": null, "time": observed["time"], "paths": [format!("{ORG}/api/src/main")],
        "has_input": true, "has_response": true, "claude_mem_project": null,
    });
    assert_eq!(observed, expected);
    let preamble = sandbox.run("", "observe --preamble").out;
    assert!(
        ["SPATIAL AWARENESS", "<tool_cwd>", "<tool_repo>", "<tool_path>"]
            .iter()
            .all(|part| preamble.contains(part))
    );
}

#[test]
fn every_stage_works_without_a_folder_and_does_not_borrow_its_own() {
    let sandbox = Sandbox::new();
    let edit = |file: &str| {
        with(call("PreToolUse", "Edit", json!({"file_path": file})), json!({"cwd": null}))
    };
    let read =
        Payload::read_from(None, edit("src/main").to_string().as_bytes(), &Request::new("/"))
            .unwrap();
    assert_eq!([read.cwd(), read.call().unwrap().cwd()], [None; 2]);

    sandbox.feed(&mut sandbox.command("web", "hook"), edit("src/main")).assert_prints("");
    assert_eq!(elements(&sandbox, &edit("src/main"))[1], "tool_repo cwd none: ");
    let absolute = edit(&format!("{ORG}/api/src/main"));
    assert_eq!(elements(&sandbox, &absolute)[1], format!("tool_repo git medium: {ORG}/api"));
    assert_eq!(
        sandbox.feed(&mut sandbox.command("web", "observe --format json"), &absolute).json()["cwd"],
        ""
    );
    assert_eq!(sandbox.run("", "--json").json()["working_set"], json!([]));

    sandbox.hook(&absolute);
    sandbox.write("api/src/main", "edited");
    let note = sandbox.hook(with(event("UserPromptSubmit"), json!({"cwd": null}))).out;
    assert!(
        !note.contains("Working folder:") && note.contains(&format!("Repo: {ORG}/api (medium")),
        "{note}"
    );
}

#[test]
fn the_xml_is_well_formed_whatever_the_text_holds() {
    let (sandbox, text) = (Sandbox::new(), "</tool_used> & ]]> \"q\" \r\n\t");
    let payload = with(
        call("PostToolUse", "Read", json!({"file_path": format!("api/{text}")})),
        json!({"tool_response": format!("{text}\0\x1b\u{ffff}")}),
    );
    let elements = elements(&sandbox, &payload);
    assert_eq!(elements[3], format!("tool_path {text}: {ORG}/api/{text}"));
    assert_eq!(elements[5], format!("tool_output: {text}\u{fffd}\u{fffd}\u{fffd}"));
    sandbox
        .feed(&mut sandbox.command("", "observe"), "{")
        .assert_fails(2, "not a whole JSON object");
}

#[test]
fn claude_mem_gets_a_session_for_each_project_and_no_guess() {
    let sandbox = Sandbox::new();
    sandbox.worktree("~/fix", "api");
    sandbox.hook(with(event("UserPromptSubmit"), json!({"prompt": "fix it"})));
    let observe = |tool, input: &serde_json::Value| {
        let payload =
            with(call("PostToolUse", tool, input.clone()), json!({"tool_response": {"ok": true}}));
        sandbox.feed(&mut sandbox.command("", "observe --format claude-mem"), payload)
    };
    let input = json!({"file_path": "/home/u/fix/x"});
    let body = observe("Edit", &input).json();
    assert_eq!(
        (&body["contentSessionId"], &body["cwd"]),
        (&json!("test:api"), &json!(format!("{ORG}/api")))
    );
    assert_eq!((&body["tool_input"], &body["tool_response"]), (&input, &json!({"ok": true})));
    assert_eq!(observe("Bash", &json!({"command": "date"})).out, "");
}

/// macOS has no such names.
#[cfg(target_os = "linux")]
#[test]
fn no_record_or_row_is_sure_of_a_path_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let (sandbox, name) = (Sandbox::new(), std::ffi::OsStr::from_bytes(b"caf\xe9"));
    sandbox.repo(name);
    std::os::unix::fs::symlink(name, sandbox.path("link")).unwrap();
    let edit = call("PreToolUse", "Edit", json!({"file_path": "link/x"}));
    assert_eq!(elements(&sandbox, &edit)[2], "tool_repo git none: ");
    sandbox.hook(&edit);
    assert_eq!(sandbox.run("", "sessions --live --json").json()[0]["confidence"], "none");
    sandbox.write("~/t.jsonl", &crate::sessions::claude("s", ORG, "1", "Edit", "link/x"));
    assert_eq!(sandbox.rows("--from ~/t.jsonl"), ["- none 1 1"]);
}

#[test]
fn a_call_outside_the_remembered_repo_is_in_none() {
    let sandbox = Sandbox::new();
    sandbox.hook(call("PreToolUse", "Edit", json!({"file_path": "api/src/main"})));
    let repo = |tool, input| elements(&sandbox, &call("PostToolUse", tool, input)).remove(2);
    assert_eq!(repo("Read", json!({"file_path": "~/letters/a"})), "tool_repo cwd none: ");
    let remembered = format!("tool_repo sticky medium: {ORG}/api");
    assert_eq!(repo("Bash", json!({"command": "date"})), remembered);
}

#[test]
fn an_observation_that_is_read_back_gives_the_same_records() {
    fn queued<T: Send + Sync + 'static>(item: T) -> T {
        item
    }
    let sandbox = Sandbox::new();
    let fields = json!({"timestamp": "2026-01-05T09:30:00Z", "tool_response": "a < b"});
    let payload = with(call("PostToolUse", "Read", json!({"file_path": "api/src/main"})), fields);
    for (prompt, is_sent) in [("look", true), ("<private>look</private>", false)] {
        sandbox.hook(with(event("UserPromptSubmit"), json!({"prompt": prompt})));
        let print = |format: &str| {
            sandbox.feed(&mut sandbox.command("", &format!("observe --format {format}")), &payload)
        };
        let json = print("json").json();
        let read: Observation = queued(serde_json::from_value(json.clone()).unwrap());
        assert_eq!(serde_json::to_value(&read).unwrap(), json);
        assert_eq!(read.to_xml(), print("xml").out.trim_end());
        assert_eq!(read.to_claude_mem().is_some(), is_sent);
        assert_eq!(read.to_claude_mem().unwrap_or_default(), print("claude-mem").out.trim_end());
    }
}

#[test]
fn an_unknown_tool_is_placed_by_its_path_and_moves_no_session() {
    let (sandbox, absolute) = (Sandbox::new(), format!("{ORG}/api/src/main"));
    sandbox.hook(with(event("UserPromptSubmit"), json!({"prompt": "look"})));
    for (tool, input, band) in [
        ("ReadTool", json!({"path": "api/src/main"}), "medium"),
        ("ReadTool", json!({"file_path": "api/src/main"}), "medium"),
        ("mcp__files__read", json!({"path": absolute}), "medium"),
        ("mcp__files__read", json!({"path": "api/src/main"}), "none"),
    ] {
        let payload = with(call("PreToolUse", tool, input), json!({"prompt_number": 7}));
        sandbox.hook(&payload);
        let json = sandbox.feed(&mut sandbox.command("", "observe --format json"), &payload).json();
        assert_eq!(json["workdir"]["confidence"] == "medium", band == "medium", "{payload}");
        assert_eq!(json["prompt_number"], 7);
        assert!(json["claude_mem_project"].is_null());
    }
    assert_eq!(sandbox.run("", "--json").json()["working_set"], json!([]));
}
