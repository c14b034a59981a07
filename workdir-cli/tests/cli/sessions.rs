//! `sessions`, on transcripts cut down from those that the real agents wrote.

use std::fs;

use serde_json::{Value, json};

use crate::hook::{ORG, call, with};
use crate::sandbox::{Sandbox, data, has};

const RUNS: [(&str, &str, &[&str]); 3] = [
    ("claude", "~/.claude/projects/org", &["main", "subagent"]),
    ("codex", "~/.codex/sessions/2026", &["main"]),
    ("codex-codemode", "~/.codex/sessions/2027", &["main", "subagent"]),
];

impl Sandbox {
    fn with_transcripts(runs: &[(&str, &str, &[&str])]) -> Self {
        let sandbox = Self::recorded();
        for (run, folder, files) in runs {
            for file in *files {
                sandbox.write(
                    &format!("{folder}/{file}.jsonl"),
                    &data(&format!("transcripts/{run}/{file}.jsonl")),
                );
            }
        }
        sandbox
    }

    /// Each row as `REPO BAND TOUCHES WRITES`.
    pub(crate) fn rows(&self, flags: &str) -> Vec<String> {
        let out = self.run("", &format!("sessions --jsonl {flags}")).out;
        let describe = |row: Value| {
            let repo = row["repo"].as_str().map_or("-", |repo| repo.rsplit('/').next().unwrap());
            format!(
                "{repo} {} {} {}",
                row["confidence"].as_str().unwrap(),
                row["touches"],
                row["writes"]
            )
        };
        out.lines().map(|line| describe(serde_json::from_str(line).unwrap())).collect()
    }
}

pub(crate) fn claude(session: &str, cwd: &str, id: &str, tool: &str, file: &str) -> String {
    let block = json!({"type": "tool_use", "id": id, "name": tool, "input": {"file_path": file}});
    let record = json!({
        "type": "assistant", "sessionId": session, "cwd": cwd, "timestamp": "2026-01-01T00:00:00Z",
        "message": {"content": [block]},
    });
    format!("{record}\n")
}

#[test]
fn the_view_and_the_live_hook_agree() {
    let expected = [
        ["alpha medium 8 4", "beta medium 8 2"],
        ["alpha medium 1 1", "beta medium 2 1"],
        ["alpha medium 2 1", "beta low 1 0"],
    ];
    for (run, expected) in RUNS.iter().zip(expected) {
        let sandbox = Sandbox::with_transcripts(&[*run]);
        assert_eq!(sandbox.rows(""), expected, "{}", run.0);
        sandbox.play(run.0);
        let id =
            sandbox.run("", "sessions --json").json()["cwd_sessions"][0]["session_ids"][0].take();
        let live = sandbox.run("", &format!("--json --session {}", id.as_str().unwrap())).json();
        for row in expected {
            let path = format!("{ORG}/{}", row.split(' ').next().unwrap());
            let used = json!({"path": path, "wrote": !row.ends_with(" 0")});
            assert!(
                live["working_set"].as_array().unwrap().contains(&used),
                "{row} against {live}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_or_a_repo_that_is_named_like_a_file_leads_to_its_own_repo() {
    let sandbox = Sandbox::new();
    sandbox.write("api/src/own.js", "");
    sandbox.write("web/real.js", "");
    let link = sandbox.path("api/src/link.js");
    std::os::unix::fs::symlink("../../web/real.js", link).unwrap();
    sandbox.repo("api/lib/three.js");
    let lines = [
        claude("a", ORG, "1", "Edit", "api/src/own.js"),
        claude("b", ORG, "2", "Edit", "api/src/link.js"),
        claude("c", ORG, "3", "Read", "api/lib/three.js"),
    ];
    sandbox.write("~/t.jsonl", &lines.concat());
    let expected = ["api medium 1 1", "web medium 1 1", "three.js low 1 0"];
    assert_eq!(sandbox.rows("--from ~/t.jsonl"), expected);
}

#[test]
fn only_sessions_at_the_band_are_filed() {
    let sandbox = Sandbox::new();
    let lines = [
        claude("sure", ORG, "1", "MultiEdit", "api/x"),
        claude("guess", ORG, "1", "Read", "web/x"),
        claude("lost", ORG, "1", "Task", ""),
    ];
    sandbox.write("~/.claude/projects/p/agent-old.jsonl", &lines.concat());
    let expected = json!({
        "cwd_sessions": [{"repo": format!("{ORG}/api"), "session_ids": ["sure"], "session_count": 1}],
        "unattributed": [
            {"session_id": "guess", "cwd": ORG, "confidence": "low", "guess": format!("{ORG}/web")},
            {"session_id": "lost", "cwd": ORG, "confidence": "none", "guess": null},
        ],
    });
    assert_eq!(sandbox.run("", "sessions --json").json(), expected);
    assert_eq!(
        sandbox.run("", "sessions --json --min low").json()["cwd_sessions"][1]["session_ids"],
        json!(["guess"])
    );
    assert_eq!(sandbox.rows("--repo web"), ["web low 1 0"]);
    assert_eq!((sandbox.rows("--since 1s").len(), sandbox.rows("--since 100y").len()), (0, 3));
}

#[test]
fn the_tables_fit_80_columns() {
    let sandbox = Sandbox::with_transcripts(&RUNS);
    let long = format!("{ORG}/{}", "a-long-name-".repeat(8));
    sandbox.repo(sandbox.expand(&long));
    sandbox.write(
        "~/.claude/projects/p/s.jsonl",
        &(claude("s", &long, "1", "Edit", "x") + &claude(&"t".repeat(90), ORG, "1", "Read", &long)),
    );
    for (flags, expected) in [
        ("", "1 session unattributed: list with --unattributed"),
        ("--repo alpha", "codex   medium"),
        ("--unattributed", "low"),
    ] {
        let table = sandbox.run("", &format!("sessions {flags}")).out;
        assert!(
            table.contains(expected) && table.lines().all(|line| line.chars().count() <= 80),
            "{table}"
        );
        assert!(!table.contains("hello"));
    }
}

#[test]
fn older_codex_rollouts_count_their_requests() {
    let sandbox = Sandbox::new();
    let request = |id, name, arguments: Value| {
        json!({
            "type": "response_item",
            "payload": {"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()},
        })
    };
    let lines = [
        json!({"type": "session_meta", "payload": {"id": "old", "cwd": ORG}}),
        request("1", "shell", json!({"command": ["bash", "-lc", "git status"], "workdir": "api"})),
        request("2", "shell_command", json!({"command": "cat api/src/main"})),
        json!({"type": "turn_context", "payload": {"cwd": ORG}}),
        request(
            "3",
            "shell",
            json!({
                "command": ["apply_patch", "*** Begin Patch\n*** Add File: web/it's\n+x\n*** End Patch"],
            }),
        ),
    ];
    sandbox.write("~/elsewhere/sessions/r.jsonl", &lines.map(|line| format!("{line}\n")).concat());
    assert_eq!(sandbox.rows("--from ~/elsewhere"), ["api low 2 0", "web medium 1 1"]);
    assert_eq!(
        sandbox
            .finish(sandbox.command("", "sessions --jsonl").env("CODEX_HOME", "~/elsewhere"))
            .out
            .lines()
            .count(),
        2
    );
}

#[test]
fn a_worktree_is_filed_under_its_main_checkout_even_once_removed() {
    let sandbox = Sandbox::new();
    sandbox.worktree("wt", "api");
    let cwds =
        ["wt", "web/.claude/worktrees/gone", "web/deleted"].map(|folder| format!("{ORG}/{folder}"));
    sandbox.write(
        "~/t.jsonl",
        &["1", "2", "3"]
            .iter()
            .zip(cwds)
            .map(|(id, cwd)| claude(id, &cwd, "1", "Task", ""))
            .collect::<String>(),
    );
    assert_eq!(
        sandbox.rows("--from ~/t.jsonl"),
        ["api medium 0 0", "web medium 0 0", "web low 0 0"]
    );
}

#[test]
fn every_folder_stood_in_has_its_own_first_and_last_time() {
    let sandbox = Sandbox::new();
    let line = |(second, folder)| {
        format!(
            r#"{{"type": "user", "sessionId": "s", "cwd": "{ORG}/{folder}", "timestamp": "2026-01-01T00:00:0{second}Z"}}"#
        )
    };
    sandbox.write(
        "~/t.jsonl",
        &["api", "api", "api", "web", "web", "web"]
            .into_iter()
            .enumerate()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let rows = sandbox.run("", "sessions --jsonl --from ~/t.jsonl").out;
    let seconds: String = rows.split("00:00:0").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(seconds, "0235");
}

#[test]
fn a_line_that_adds_only_a_time_is_still_checked_and_its_time_is_kept() {
    let sandbox = Sandbox::new();
    let line = |second, folder, text: &str| {
        let time = format!("2026-01-01T00:00:0{second}Z");
        let record = json!({
            "type": "user", "sessionId": "s", "cwd": format!("{ORG}/{folder}"), "gitBranch": "main",
            "timestamp": time, "message": {"content": text},
        });
        format!("{record}\n")
    };
    let long = "a \"result\"\n".repeat(500);
    let lines = [
        line(1, "api", "go"),
        line(2, "api", &long),
        line(3, "api", &long).replace("\"user\"", "user"),
        line(4, "web", "x"),
        line(5, "web", "x"),
    ];
    sandbox.write("~/t.jsonl", &lines.concat());
    let ran = sandbox.run("", "sessions --jsonl --from ~/t.jsonl");
    let seconds: String = ran.out.split("00:00:0").skip(1).map(|rest| &rest[..1]).collect();
    assert!(seconds == "1245" && ran.err.contains("skipped 1 line "), "{ran:?}");
}

#[test]
fn a_repeated_command_counts_each_time_for_the_folder_that_it_ran_in() {
    let sandbox = Sandbox::new();
    let run = |(id, folder)| {
        claude("s", &format!("{ORG}/{folder}"), id, "Bash", "touch x")
            .replace("file_path", "command")
    };
    sandbox.write("~/t.jsonl", &[("1", "api"), ("2", "web"), ("3", "api")].map(run).concat());
    assert_eq!(sandbox.rows("--from ~/t.jsonl"), ["api medium 2 2", "web medium 1 1"]);
}

#[test]
fn damage_skips_only_what_is_damaged() {
    let sandbox = Sandbox::new();
    let edit = |id| sandbox.expand(&claude("s", ORG, id, "Edit", "api/x"));
    let long = sandbox.expand(&claude("s", ORG, "3", "Edit", "api/x")).replace(
        "\"type\":\"assistant\"",
        &format!("\"pad\":\"{}\",\"type\":\"assistant\"", "x".repeat(13 << 20)),
    );
    let parts = [
        "\u{feff}".to_owned(),
        edit("1").replace('\n', "\r\n\r\n"),
        "junk\n".into(),
        edit("1"),
        long,
        "x".repeat((64 << 20) + 9) + "\n",
        edit("4"),
    ];
    let bytes = [
        parts.concat().as_bytes(),
        b"\xff\xfe\n",
        edit("2").as_bytes(),
        &edit("5").as_bytes()[..50],
    ]
    .concat();
    let folder = sandbox.path("~/.claude/projects/p");
    sandbox.write(
        "~/.claude/projects/p/resumed.jsonl",
        &(edit("2") + &claude("t", "/other/machine", "1", "Edit", "x")),
    );
    fs::write(folder.join("s.jsonl"), bytes).unwrap();
    for (link, target) in [("loop", "."), ("again.jsonl", "s.jsonl"), ("vanished.jsonl", "gone")] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    assert_eq!(sandbox.rows(""), ["api medium 4 4", "- none 0 0"]);
    let counted = "workdir: skipped 4 lines (damaged, or over 64 MiB), 1 unreadable file, 1 \
                   session with no folder on this machine (left unattributed)\n";
    let named = "workdir: cannot read ~/.claude/projects/p/vanished.jsonl: No such file or \
                 directory (os error 2)\n";
    assert_eq!(sandbox.run("", "sessions").err, [named, counted].concat());
}

#[test]
fn no_transcripts_says_where_it_looked() {
    let sandbox = Sandbox::new();
    sandbox.run("", "sessions").assert_fails(0, "looked in ~/.claude/projects, ~/.codex/sessions");
    sandbox.run("", "sessions --from missing").assert_fails(2, "cannot read");
}

#[test]
fn a_compressed_rollout_a_batch_and_a_fork_are_read() {
    let sandbox = Sandbox::recorded();
    let rollout = sandbox.expand(&data("transcripts/codex/main.jsonl"));
    let (head, tail) = rollout.as_bytes().split_at(10);
    let frame = |part| zstd::encode_all(part, 1).unwrap();
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi".to_vec();
    let packed = [frame(head), skippable, frame(tail)].concat();
    fs::write(sandbox.path("~/old.jsonl.zst"), &packed).unwrap();
    assert_eq!(sandbox.rows("--from ~/old.jsonl.zst"), ["alpha medium 1 1", "beta medium 2 1"]);
    fs::write(sandbox.path("~/old.jsonl.zst"), &packed[..packed.len() / 2]).unwrap();
    let err = sandbox.run("", "sessions --from ~/old.jsonl.zst").err;
    assert!(err.contains("cannot read ~/old.jsonl.zst: incomplete frame\n"), "{err}");

    let edits =
        ["api/x", "web/x"].map(|file| json!({"tool_name": "Edit", "input": {"file_path": file}}));
    let batch = claude("s", ORG, "1", "Batch", "")
        .replace(r#""file_path":"""#, &format!(r#""invocations":{}"#, json!(edits)));
    sandbox.write("~/batch.jsonl", &batch);
    assert_eq!(sandbox.rows("--from ~/batch.jsonl"), ["api medium 1 1", "web medium 1 1"]);

    let edit = |session, id, file| claude(session, ORG, id, "Edit", file);
    sandbox.write("~/fork/a.jsonl", &edit("a", "toolu_0123456789abcdef", "api/x"));
    sandbox.write(
        "~/fork/b.jsonl",
        &(edit("b", "toolu_0123456789abcdef", "api/x")
            + &edit("b", "toolu_fedcba9876543210", "web/x")),
    );
    assert_eq!(sandbox.rows("--from ~/fork"), ["api medium 1 1", "web medium 1 1"]);
}

#[test]
fn a_marked_fork_leaves_its_copied_calls_to_the_original_whichever_file_is_older() {
    let sandbox = Sandbox::new();
    let edit = |session, id, file| claude(session, ORG, id, "Edit", file);
    let copy = edit("a", "1", "api/x").replacen('{', r#"{"forkedFrom":{"sessionId":"b"},"#, 1);
    sandbox.write("~/fork/a.jsonl", &(copy + &edit("a", "2", "web/x")));
    sandbox.write("~/fork/b.jsonl", &edit("b", "1", "api/x"));
    assert_eq!(sandbox.rows("--from ~/fork"), ["web medium 1 1", "api medium 1 1"]);
}

#[test]
fn a_row_says_how_to_resume_and_a_title_comes_only_when_asked_for() {
    let (sandbox, name) = (Sandbox::new(), "it's $(touch ran)");
    sandbox.worktree(name, "api");
    let cwd = format!("{ORG}/{name}");
    let prompt = json!({
        "type": "user", "sessionId": "s-1", "cwd": cwd, "gitBranch": "topic",
        "message": {"content": "mend \x1b[2J it"},
    });
    sandbox.write(
        "~/.claude/projects/p/s.jsonl",
        &format!("{prompt}\n{}", claude("s-1", &cwd, "1", "Edit", "x")),
    );
    let row = sandbox.run("", "sessions --jsonl").json();
    assert_eq!(
        [&row["project"], &row["checkouts"], &row["branch"]],
        [&json!("api"), &json!([cwd]), &json!("topic")]
    );

    sandbox.script("~/bin/claude", r#"echo "$PWD $*""#);
    let resume = sandbox.expand(row["resume"].as_str().unwrap());
    sandbox
        .finish(sandbox.program("sh", "").args(["-c", &resume]))
        .assert_prints(&format!("{cwd} --resume s-1\n"));
    assert!(!sandbox.run("", "sessions --repo api").out.contains("mend"));
    let titled = sandbox.run("", "sessions --repo api --titles").out;
    assert!(
        titled.contains("mend") && titled.contains("--resume s-1") && !titled.contains('\x1b'),
        "{titled}"
    );
}

#[test]
fn a_resume_line_for_nushell_works_there_and_in_a_shell_that_it_started() {
    if !has("nu") {
        return;
    }
    for name in ["api", "a $(b) && \"c\"", "it's (b)"] {
        let (sandbox, cwd) = (Sandbox::new(), format!("{ORG}/{name}"));
        sandbox.repo(name);
        sandbox.write("~/.claude/projects/p/s.jsonl", &claude("s", &cwd, "1", "Edit", "x"));
        sandbox.script("~/bin/claude", r#"echo "$PWD $*""#);
        let run = |shell, line: &str| sandbox.finish(sandbox.program(shell, "").args(["-c", line]));
        let row = run("nu", "workdir sessions --jsonl").json();
        for shell in ["nu", "sh"] {
            run(shell, &sandbox.expand(row["resume"].as_str().unwrap()))
                .assert_prints(&format!("{cwd} --resume s\n"));
        }
    }
}

#[test]
fn live_sessions_that_write_to_one_checkout_are_marked() {
    let sandbox = Sandbox::new();
    for (session, file) in [("one", "api/x"), ("two", "api/x"), ("three", "web/x")] {
        let edit = with(
            call("PreToolUse", "Edit", json!({"file_path": file})),
            json!({"session_id": session}),
        );
        sandbox.feed(sandbox.command("", "hook").env_remove("WORKDIR_SESSION"), edit);
    }
    let live = sandbox.run("", "sessions --live --json").json();
    let shared =
        live.as_array().unwrap().iter().filter(|session| session["shared_writes"][0].is_string());
    assert_eq!((live.as_array().unwrap().len(), shared.count()), (3, 2), "{live}");
}

#[test]
#[ignore = "needs DUCKDB_PYTHON, a Python with the duckdb package; .ci/run sets it"]
fn the_documented_sql_equals_the_json() {
    let sandbox = Sandbox::with_transcripts(&RUNS);
    sandbox.write("sessions.jsonl", &sandbox.run("", "sessions --jsonl").out);
    let sql = crate::manual::blocks("docs/sessions.md", "sql").concat();
    let script = "import duckdb, json, sys; duckdb.sql(sys.argv[1]); table = duckdb.sql('FROM \
                  cwd_sessions ORDER BY repo'); print(json.dumps([dict(zip(table.columns, row)) \
                  for row in table.fetchall()]))";
    let table = sandbox
        .finish(
            sandbox.program(std::env::var("DUCKDB_PYTHON").unwrap(), "").args(["-c", script, &sql]),
        )
        .json();
    assert_eq!(table, sandbox.run("", "sessions --json").json()["cwd_sessions"]);
    assert_eq!(table[0]["session_count"], 3);
}

#[test]
fn a_refused_call_is_no_write_but_a_failed_one_is() {
    let file = format!("{ORG}/web/a");
    let record = |fields| with(json!({"sessionId": "one", "cwd": ORG}), fields);
    let write = json!({"name": "write_file", "id": "1", "args": {"file_path": file}});
    let of_claude = |text: &str| {
        let result =
            json!({"type": "tool_result", "tool_use_id": "1", "is_error": true, "content": text});
        let result = record(json!({"type": "user", "message": {"content": [result]}}));
        format!("{}{result}", claude("one", ORG, "1", "Write", &file))
    };
    let of_copilot = |code: &str| {
        let event = |name, data| format!("{}\n", json!({"type": name, "data": data}));
        let call = json!({"toolName": "create", "toolCallId": "1", "arguments": {"path": file}});
        event("session.start", json!({"sessionId": "one", "context": {"cwd": ORG}}))
            + &event("tool.execution_start", call)
            + &event("tool.execution_complete", json!({"toolCallId": "1", "error": {"code": code}}))
    };
    let of_gemini = |error: &str| {
        let result = json!([{"functionResponse": {"response": {"error": error}}}]);
        let ended = with(write.clone(), json!({"status": "error", "result": result}));
        let start = json!({"sessionId": "one", "projectHash": "0"});
        format!("{start}\n{}\n{}", json!({"toolCalls": [write]}), json!({"toolCalls": [ended]}))
    };
    let of_qwen = |kind: &str| {
        let call = json!({"type": "assistant", "message": {"parts": [{"functionCall": write}]}});
        let result = json!({"toolCallResult": {"callId": "1", "errorType": kind}});
        format!("{}\n{}", record(call), record(result))
    };
    let cases = [
        [of_claude("The user doesn't want to proceed with this."), of_claude("Exit code 1")],
        [of_claude("PreToolUse:Write hook error: no"), of_claude("Permission denied")],
        [of_claude("workdir: it is in the main checkout"), of_claude("Exit code 1\nworkdir: no")],
        [of_copilot("denied"), of_copilot("failure")],
        [of_gemini("Tool execution blocked: no"), of_gemini("The disk is full")],
        [of_qwen("execution_denied"), of_qwen("execution_failed")],
    ];
    let sandbox = Sandbox::new();
    for [refused, failed] in cases {
        for (log, expected) in [(refused, "- none 0 0"), (failed, "web medium 1 1")] {
            sandbox.write("~/.claude/projects/p/one.jsonl", &log);
            assert_eq!(sandbox.rows(""), [expected], "{log}");
        }
    }
}

#[test]
fn each_missing_entry_of_a_folder_is_placed_by_its_own_name() {
    let sandbox = Sandbox::new();
    sandbox.repo("~");
    let home = ORG.trim_end_matches("/projects/org");
    let places = [
        format!("{ORG}/web/gone"),
        format!("{ORG}/web/node_modules"),
        format!("{ORG}/web/other"),
        format!("{ORG}/web/.claude/worktrees/one"),
        format!("{home}/.gone"),
        format!("{home}/gone"),
    ];
    let lines: Vec<_> = (places.iter().zip(0..))
        .map(|(place, id)| claude(&id.to_string(), "/", "1", "Write", place))
        .collect();
    let mut alone = Vec::new();
    for line in &lines {
        sandbox.write("~/t.jsonl", line);
        alone.extend(sandbox.rows("--from ~/t.jsonl"));
    }
    assert_eq!(alone[..3], ["web medium 1 1", "- none 0 0", "web medium 1 1"]);
    for together in [lines.concat(), lines.iter().rev().cloned().collect()] {
        sandbox.write("~/t.jsonl", &together);
        assert_eq!(sandbox.rows("--from ~/t.jsonl"), alone);
    }
}

#[test]
fn a_refusal_finds_its_call_among_thousands() {
    let sandbox = Sandbox::new();
    let write = |id: usize| claude("one", ORG, &id.to_string(), "Write", &format!("{ORG}/web/a"));
    let refusal = |id: usize| {
        let result = json!({
            "type": "tool_result", "tool_use_id": id.to_string(), "is_error": true,
            "content": "Permission to use Write has been denied.",
        });
        let ran = json!({"type": "tool_result", "tool_use_id": "2", "is_error": false});
        format!(
            "{}\n",
            json!({"sessionId": "one", "cwd": ORG, "message": {"content": [ran, result]}})
        )
    };
    let calls: String = (0..5000).map(write).collect();
    sandbox.write("~/t.jsonl", &(calls + &refusal(0) + &refusal(4999) + &write(5000)));
    assert_eq!(sandbox.rows("--from ~/t.jsonl"), ["web medium 4999 4999"]);
}

#[test]
fn a_copy_that_ends_before_a_refusal_does_not_bring_the_call_back() {
    let call = claude("one", ORG, "1", "Write", "web/a");
    let result = json!({
        "type": "tool_result", "tool_use_id": "1", "is_error": true,
        "content": "Permission to use Write has been denied.",
    });
    let refusal = json!({"sessionId": "one", "cwd": ORG, "message": {"content": [result]}});
    for [short, whole] in [["a", "b"], ["b", "a"]] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("~/logs/{short}.jsonl"), &call);
        assert_eq!(sandbox.rows("--from ~/logs"), ["web medium 1 1"]);
        sandbox.write(&format!("~/logs/{whole}.jsonl"), &format!("{call}{refusal}"));
        assert_eq!(sandbox.rows("--from ~/logs"), ["- none 0 0"]);
    }
}

#[test]
fn a_damaged_header_loses_no_later_line() {
    let id = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000";
    let file = format!("{ORG}/web/a");
    let patch = format!("*** Begin Patch\n*** Add File: {file}\n*** End Patch");
    let codex = json!({"type": "custom_tool_call", "name": "apply_patch", "input": patch});
    let copilot = json!({"toolName": "create", "arguments": {"path": file}});
    let pi = json!({"type": "toolCall", "name": "write", "arguments": {"path": file}});
    let gemini = json!({"name": "write_file", "args": {"file_path": file}});
    for (name, record, expected) in [
        (
            format!("~/.codex/sessions/rollout-2026-01-01T00-00-00-{id}.jsonl"),
            json!({"type": "response_item", "payload": codex}),
            id,
        ),
        (
            format!("~/.copilot/session-state/{id}/events.jsonl"),
            json!({"type": "tool.execution_start", "data": copilot}),
            id,
        ),
        (
            format!("~/.pi/agent/sessions/org/2026-01-01T00-00-00Z_{id}.jsonl"),
            json!({"type": "message", "message": {"role": "assistant", "content": [pi]}}),
            id,
        ),
        (
            "~/.gemini/tmp/org/chats/session-2026-01-01T00-00-0199aaaa.jsonl".to_owned(),
            json!({"id": "1", "type": "gemini", "toolCalls": [gemini]}),
            "0199aaaa",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&name, &format!("{{\"type\":\"sess\n{record}\n"));
        assert_eq!(sandbox.rows(""), ["web medium 1 1"], "{name}");
        let ran = sandbox.run("", "sessions --jsonl");
        assert_eq!(ran.json()["session_id"], expected);
        assert!(ran.err.contains("skipped 1 line"), "{ran:?}");
    }
}
