//! `hook`.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, data};

pub(crate) const ORG: &str = "/home/u/projects/org";

pub(crate) fn event(name: &str) -> Value {
    json!({"hook_event_name": name, "session_id": "test", "cwd": ORG})
}

pub(crate) fn call(name: &str, tool: &str, input: Value) -> Value {
    with(event(name), json!({"tool_name": tool, "tool_input": input}))
}

pub(crate) fn with(mut payload: Value, fields: Value) -> Value {
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload
}

fn bash(command: &str) -> Value {
    call("PreToolUse", "Bash", json!({"command": command}))
}

impl Sandbox {
    pub(crate) fn hook(&self, payload: impl ToString) -> Ran {
        self.feed(self.command("~", "hook").env_remove("WORKDIR_SESSION"), payload)
    }

    fn focus(&self) -> String {
        self.run("", "focus --json").answer()
    }

    /// The repos that the recorded payloads and transcripts name.
    pub(crate) fn recorded() -> Self {
        let sandbox = Self::new();
        for repo in ["alpha", "beta", "../other/gamma"] {
            sandbox.repo(repo);
            sandbox.write(&format!("{repo}/src/a.txt"), "");
        }
        sandbox
    }

    /// Plays a run's payloads, and returns the focus after each, without repeats.
    pub(crate) fn play(&self, run: &str) -> Vec<String> {
        let mut moves = Vec::new();
        for line in data(&format!("payloads/{run}.jsonl")).lines() {
            let payload: Value = serde_json::from_str(line).unwrap();
            // Gemini's session is its process, for which a name stands in.
            let session =
                if run == "gemini" { "test" } else { payload["session_id"].as_str().unwrap() };
            assert_eq!(
                self.feed(self.command("~", "hook").env("WORKDIR_SESSION", session), line).err,
                ""
            );
            moves.push(
                self.run("", &format!("focus --json --session {session}"))
                    .answer()
                    .replace(" sticky", ""),
            );
        }
        moves.dedup();
        moves
    }
}

#[test]
fn real_payloads_move_the_session() {
    let runs = [
        ("claude", "alpha low, alpha medium, beta low, alpha low, beta medium"),
        ("codex", "beta low, alpha medium"),
        ("codex-codemode", "beta low, alpha low, alpha medium"),
        ("gemini", "alpha low, alpha medium, beta medium"),
    ];
    for (run, expected) in runs {
        assert_eq!(
            Sandbox::recorded().play(run).join(", "),
            format!("org cwd none, {expected}"),
            "{run}"
        );
    }
}

#[test]
fn an_agents_shell_reaches_its_hooks_session_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox
        .hook(with(
            call("PreToolUse", "Edit", json!({"file_path": "api/x"})),
            json!({"session_id": "one"}),
        ))
        .assert_prints("");
    for variable in ["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"] {
        let ask = |id| {
            sandbox
                .finish(
                    sandbox.command("", "--json").env_remove("WORKDIR_SESSION").env(variable, id),
                )
                .answer()
        };
        assert_eq!([ask("one"), ask("two")], ["api sticky medium", "org cwd none"]);
    }
}

#[test]
fn a_command_touches_what_it_writes_else_names_else_acts_on() {
    let cases = [
        ("", "cat api/Cargo.toml > web/new", "web medium"),
        ("", "cp api/Cargo.toml web/", "web medium"),
        ("", "ls api 2>/dev/null", "api low"),
        ("", "cat /etc/hosts ~/projects/org/web/no/such/file", "web low"),
        ("", "cd web && cat ../api/src/main", "api low"),
        ("", "cd web && npm test | tail", "web low"),
        ("", "git -C web log origin/main", "web low"),
        ("", "./api/script.sh", "org none"),
        ("", "grep api notes.txt; echo web/src; pgrep web", "org none"),
        ("api", "sed s/a/b/ ../web/src/main", "web low"),
        ("api", "rg needle", "api low"),
        ("api", "rg needle /etc; ps | rg x; cat node_modules/a.js; git -C /etc status", "org none"),
    ];
    for (folder, command, expected) in cases {
        let sandbox = Sandbox::new();
        sandbox.hook(with(bash(command), json!({"cwd": format!("{ORG}/{folder}")})));
        assert_eq!(
            sandbox.focus().replace(" sticky", "").replace(" cwd", ""),
            expected,
            "{command}"
        );
    }
}

#[test]
fn the_same_call_never_counts_twice() {
    let read = |event, id: Option<&str>, file| {
        with(call(event, "Read", json!({"file_path": file})), json!({"tool_use_id": id}))
    };
    for ids in [[Some("a"), Some("b")], [None, None]] {
        let sandbox = Sandbox::new();
        for (event, id) in ids.into_iter().flat_map(|id| [("PreToolUse", id), ("PostToolUse", id)])
        {
            sandbox.hook(read(event, id, "api/x"));
        }
        assert_eq!(sandbox.focus(), "api sticky low");
    }
    // Parallel calls end in any order.
    let sandbox = Sandbox::new();
    sandbox.run("", "touch --write api");
    for (event, id, file) in [
        ("PreToolUse", "a", "api/x"),
        ("PreToolUse", "b", "api/x"),
        ("PreToolUse", "c", "web/x"),
        ("PostToolUse", "b", "api/x"),
    ] {
        sandbox.hook(read(event, Some(id), file));
    }
    assert_eq!(sandbox.focus(), "web sticky low");
}

#[test]
fn claudes_after_call_folder_is_the_one_after_the_cd() {
    for (command, ends_in, expected) in
        [("cd api && echo > ../web/x", "api", "web"), ("cd .. && echo > web/x", "", "web")]
    {
        let sandbox = Sandbox::new();
        sandbox.hook(with(
            bash(command),
            json!({"hook_event_name": "PostToolUse", "cwd": format!("{ORG}/{ends_in}")}),
        ));
        assert_eq!(sandbox.focus(), format!("{expected} sticky medium"), "{command}");
    }
}

#[test]
fn the_note_comes_at_the_start_and_when_the_focus_has_changed() {
    let sandbox = Sandbox::new();
    let note = |name| sandbox.hook(event(name)).json()["hookSpecificOutput"].clone();
    assert!(
        note("SessionStart")["additionalContext"].as_str().unwrap().contains("parent of 2 repos")
    );
    sandbox.hook(event("UserPromptSubmit")).assert_prints("");
    sandbox.hook(call("PreToolUse", "Write", json!({"file_path": "api/x"})));
    sandbox.write("api/x", "");
    let changed = note("UserPromptSubmit");
    assert_eq!(changed["hookEventName"], "UserPromptSubmit");
    assert!(
        changed["additionalContext"]
            .as_str()
            .unwrap()
            .contains("Repo: /home/u/projects/org/api (medium"),
        "{changed}"
    );
    sandbox.hook(event("UserPromptSubmit")).assert_prints("");
}

#[test]
fn a_file_that_is_in_the_sessions_repo_gets_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.run("", "touch --write web");
    let failed = |tool, input| {
        with(
            call("PostToolUseFailure", tool, input),
            json!({"cwd": format!("{ORG}/api"), "error": "File does not exist."}),
        )
    };
    for payload in [
        failed("Read", json!({"file_path": format!("{ORG}/api/package.json")})),
        failed("Bash", json!({"command": "cat package.json"})),
    ] {
        assert!(
            sandbox.hook(payload).out.contains("but /home/u/projects/org/web/package.json does")
        );
    }
    sandbox.hook(failed("Read", json!({"file_path": "nowhere.txt"}))).assert_prints("");
}

#[test]
fn the_guard_denies_and_steers_only_from_medium() {
    let sandbox = Sandbox::new();
    let guard = |payload: Value| sandbox.feed(&mut sandbox.command("~", "hook --guard"), payload);
    let denial = |payload| {
        let reply = guard(payload).json()["hookSpecificOutput"].clone();
        assert_eq!(reply["permissionDecision"], "deny");
        reply["permissionDecisionReason"].as_str().unwrap().to_owned()
    };
    let unguarded = sandbox.hook(bash("npm install")).out;
    assert!(unguarded.contains("additionalContext") && !unguarded.contains("deny"), "{unguarded}");
    sandbox.run("", "touch web");
    assert!(!denial(bash("npm install")).contains("&& npm"));
    sandbox.run("", "touch --write web");
    assert!(denial(bash("npm ci")).contains("cd ~/projects/org/web && npm ci\n"));
    for command in ["cd api && npm install", "(cd web && npm test); npm install"] {
        let reason = denial(bash(command));
        assert!(reason.contains("~/projects/org/web") && !reason.contains("&& npm"), "{reason}");
    }
    assert_eq!(sandbox.focus(), "web sticky medium", "a denied call was recorded");
    for command in ["cd web && npm install", "npm install -g x", "cd $X && npm i", "ls"] {
        guard(bash(command)).assert_prints("");
    }
    guard(bash(&"npm i; ".repeat(40_000))).assert_fails(0, "limit of 256 KiB");
    let gemini = guard(call(
        "BeforeTool",
        "run_shell_command",
        json!({"command": "npm i", "dir_path": "api"}),
    ));
    assert_eq!(gemini.json()["decision"], "deny");
}

#[test]
fn nothing_makes_the_hook_fail_or_harms_the_state() {
    let sandbox = Sandbox::new();
    sandbox.run("", "touch --write web");
    let (before, edit) = (
        sandbox.read("~/.coily/session/test.yaml"),
        call("PreToolUse", "Edit", json!({"file_path": "api/x"})).to_string(),
    );
    let deep = format!("{{\"tool_input\": {}{}}}", "[".repeat(200_000), "]".repeat(200_000));
    let oversized = " ".repeat(64 << 20) + &edit;
    let odd = r#"{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": 7, "cwd": [], "session_id": {}}"#;
    for input in [
        "",
        "null",
        &edit[..edit.len() - 1],
        &deep,
        &deep[..100_000],
        odd,
        &edit.replace("PreToolUse", "Later"),
        &oversized,
    ] {
        let ran = sandbox.hook(input);
        assert_eq!((ran.code, &*ran.out), (0, ""), "{input:.80}");
    }
    sandbox.hook(oversized).assert_fails(0, "limit of 64 MiB");
    sandbox
        .feed(&mut sandbox.command("", "--session s hook --typo"), &edit)
        .assert_fails(0, "--typo");
    assert!(sandbox.read("~/.coily/session/test.yaml").starts_with(&before));

    sandbox.hook(format!("\u{feff}{}\r\n", edit.replace("api/x", "api/\\ud83d"))).assert_prints("");
    assert_eq!(sandbox.focus(), "api sticky medium");
}

#[test]
fn a_bad_config_is_told_once_and_the_guard_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.coily/workdir.toml", "ignore = 'x'");
    let guard = |text| sandbox.feed(&mut sandbox.command("~", "hook --guard"), bash(text)).json();
    let replies = ["npm i", "npm ci"].map(guard);
    assert!(replies[0]["systemMessage"].as_str().unwrap().contains("workdir.toml"));
    assert!(replies[1]["systemMessage"].is_null());
    for reply in replies {
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
    }
}

#[test]
fn thirty_two_hooks_at_once_lose_nothing() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for number in 0..32 {
            let (sandbox, repo) = (&sandbox, format!("r{number}"));
            sandbox.repo(&repo);
            let edit = call("PreToolUse", "Edit", json!({"file_path": format!("{repo}/x")}));
            let edit =
                with(edit, json!({"session_id": format!("s{}", number % 4), "tool_use_id": repo}));
            scope.spawn(move || {
                let mut hook = sandbox.command("~", "hook");
                sandbox.feed(hook.env_remove("WORKDIR_SESSION"), edit).assert_prints("");
            });
        }
    });
    for session in 0..4 {
        let answer = sandbox.run("", &format!("--json --session s{session}")).json();
        assert_eq!(answer["working_set"].as_array().unwrap().len(), 8);
    }
    assert_eq!(sandbox.read("~/.coily/checkouts.tsv").lines().count(), 33);
}

#[test]
fn an_edit_that_changed_no_file_is_taken_back_at_the_next_prompt() {
    // `ask` is an edit's hook alone, `write` is its effect, and the rest are hooks too.
    let cases = [
        ("ask web/a", "org cwd none"),
        ("ask web/a, write web/a", "web sticky medium"),
        ("ask web/a, succeed web/a", "web sticky medium"),
        ("ask web/a, fail web/a", "org cwd none"),
        ("ask api/a, write api/a, ask web/a", "api sticky medium"),
        ("ask api/a, ask web/a, write api/a", "api sticky medium"),
        ("ask web/a, write web/a, ask web/b", "web sticky medium"),
        ("ask web/a, ask web/b, write web/b", "web sticky medium"),
        ("ask web/a, write web/a, ask api/a, write api/a, ask web/b", "api sticky medium"),
        ("ask web/a, read web/a", "web sticky low"),
        ("ask web/a, read api/a, read api/b, read api/c", "api sticky medium"),
        (&format!("ask web/a{}", ", read api/a, read web/a".repeat(17)), "web sticky low"),
    ];
    for (steps, expected) in cases {
        let sandbox = Sandbox::new();
        for (verb, file) in steps.split(", ").map(|step| step.split_once(' ').unwrap()) {
            let (name, tool) = match verb {
                "write" => {
                    sandbox.write(file, "new");
                    continue;
                }
                "ask" => ("PreToolUse", "Write"),
                "succeed" => ("PostToolUse", "Write"),
                "fail" => ("PostToolUseFailure", "Write"),
                _ => ("PreToolUse", "Read"),
            };
            assert_eq!(sandbox.hook(call(name, tool, json!({"file_path": file}))).err, "");
        }
        sandbox.hook(event("UserPromptSubmit"));
        assert_eq!(sandbox.run("", "--json").answer(), expected, "{steps}");
    }
}

#[test]
fn an_mcp_tool_named_for_writing_writes_to_its_absolute_path() {
    let file = format!("{ORG}/web/a");
    let cases = [
        ("mcp__fs__write_file", json!({"path": file}), "web sticky medium"),
        ("fs-move_file", json!({"source": "a", "destination": file}), "web sticky medium"),
        ("mcp__fs__write_file", json!({"path": "web/a"}), "org cwd none"),
        ("mcp__fs__edit_file", json!({"path": file, "dryRun": true}), "org cwd none"),
        ("mcp__fs__read_file", json!({"path": file}), "org cwd none"),
    ];
    for (tool, input, expected) in cases {
        let sandbox = Sandbox::new();
        sandbox.hook(call("PreToolUse", tool, input.clone()));
        assert_eq!(sandbox.run("", "--json").answer(), expected, "{tool} {input}");
    }
}

#[test]
fn an_empty_git_folder_does_not_hide_a_new_project() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path(".git")).unwrap();
    sandbox.hook(bash("touch api/a"));
    sandbox.hook(bash("cargo new loom && cd loom && cargo build"));
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky low");
}

#[test]
#[cfg(unix)]
fn removing_a_link_is_no_write_to_its_target() {
    for (command, expected) in [("rm api/link", "api medium"), ("touch api/link/a", "web medium")] {
        let sandbox = Sandbox::new();
        std::os::unix::fs::symlink(sandbox.path("web"), sandbox.path("api/link")).unwrap();
        sandbox.hook(bash(command));
        assert_eq!(sandbox.focus().replace(" sticky", ""), expected, "{command}");
    }
}
