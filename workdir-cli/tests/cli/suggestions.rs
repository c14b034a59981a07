//! The commands that the guard suggests.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::hook::{call, with};
use crate::sandbox::{Ran, Sandbox};

const FOLDERS: &[&str] =
    &["app/ui", "app/ui", "app/apps/it's a site", "app/tests/fixtures/a", "app/docs", "other"];
const LOCKS: &[&str] = &["README", "package-lock.json", "pnpm-lock.yaml"];
const COMMANDS: &[&str] =
    &["npm install", "pnpm add zod", "npm test | tail", "npm ci && npm test", "npm run deploy"];

fn guard(sandbox: &Sandbox, folder: &str, command: &str) -> Ran {
    let payload = call("PreToolUse", "Bash", json!({"command": command}));
    let payload = with(payload, json!({"cwd": sandbox.path(folder)}));
    sandbox.feed(&mut sandbox.command(folder, "hook --guard"), payload)
}

#[test]
fn a_suggested_command_gets_no_finding_as_the_next_call() {
    let mut runner = TestRunner::new(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    });
    let packages = prop::collection::vec((select(FOLDERS), select(LOCKS)), 1..3);
    let starts = select(&["app", "app/src", ""][..]);
    let cases = (packages, starts, select(COMMANDS), any::<bool>());
    let seen = Cell::new(0);
    let outcome = runner.run(&cases, |(packages, start, command, has_written)| {
        let sandbox = Sandbox::new();
        sandbox.repo("app");
        sandbox.repo("other");
        sandbox.write("app/src/main", "");
        for (folder, lock) in packages {
            sandbox.write(&format!("{folder}/package.json"), "{}");
            sandbox.write(&format!("{folder}/{lock}"), "");
        }
        if has_written {
            sandbox.run("", "touch --write app");
        }
        let reply = guard(&sandbox, start, command).json();
        let reason = reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
        prop_assert!(!reason.contains("init"), "{reason}");
        let Some(at) = reason.find("cd ~") else { return Ok(()) };
        let suggestion = reason[at..].lines().next().unwrap();
        for word in ["fixtures", "docs", "other", "web", "deploy"] {
            prop_assert!(!suggestion.contains(word), "{reason}");
        }
        let cd = suggestion.strip_suffix(command).unwrap();
        let check = format!("{cd} test -f package.json");
        sandbox.finish(sandbox.program("sh", start).args(["-c", &check])).assert_prints("");
        guard(&sandbox, start, suggestion).assert_prints("");
        seen.set(seen.get() + 1);
        Ok(())
    });
    outcome.unwrap();
    assert!(seen.get() >= 15, "only {} suggestions were checked", seen.get());
}

#[test]
fn listing_scripts_is_not_denied() {
    let sandbox = Sandbox::new();
    guard(&sandbox, "api", "npm run").assert_prints("");
    for command in ["npm run build", "npm run -- build", "npm run $X"] {
        assert!(guard(&sandbox, "api", command).out.contains("deny"), "{command}");
    }
}
