//! `workdir sessions` on generated Claude Code transcripts. DuckDB pulls out the same fields, and
//! ripgrep, which only counts the calls, is the floor.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use serde_json::{Value, json};

use super::{find, median, peak_memory, script, time};
use crate::tools::{Home, Run};

const REPOS: usize = 20;
const ROUNDS: usize = 7;

pub(super) fn run(binary: &Path) -> Result<()> {
    let home = Home::new()?;
    for repo in (0..REPOS).map(|number| format!("org/r{number}")) {
        home.repo(&repo)?;
        (0..50).try_for_each(|number| {
            home.write(&format!("{repo}/src/m{}/f{number}.rs", number % 5), "")
        })?;
    }
    for (folder, files, size) in [("large", 200, 5_000_000), ("small", 15_000, 1)] {
        home.write(&format!("{folder}/"), "")?;
        (0..files).try_for_each(|session| generate(&home, folder, session, size))?;
    }
    Command::new("sync").run()?;

    let command = |program: &Path, words: &[&str]| {
        let mut command = home.command(program, "");
        command.args(words);
        command
    };
    let python = std::env::var("DUCKDB_PYTHON").or_else(|_| find("python3"))?;
    let mut duckdb = home.command(python, "");
    duckdb.arg(script("read_json.py")).arg("large/*.jsonl").read()?;
    let mut rows = [
        ("`rg -c`, 1 GB", command(find("rg")?.as_ref(), &["-c", r#""type":"tool_use""#, "large"])),
        ("workdir, 1 GB", command(binary, &["sessions", "--json", "--from", "large"])),
        ("DuckDB, 1 GB", duckdb),
        (
            "workdir, 15,000 small files",
            command(binary, &["sessions", "--json", "--from", "small"]),
        ),
    ];
    let mut times = vec![Vec::new(); rows.len()];
    for _ in 0..ROUNDS {
        for ((_, command), times) in rows.iter_mut().zip(&mut times) {
            times.push(time(command)?);
        }
    }
    println!("| Reader | Time | Peak memory |\n|---|---|---|");
    for ((name, command), times) in rows.iter().zip(times) {
        println!("| {name} | {:.2} s | {} |", median(times), peak_memory(command, Stdio::null()));
    }
    Ok(())
}

/// A session at the parent. As in real ones, one line in four is a call, and most bytes are
/// results, which the transcript holds twice.
fn generate(home: &Home, folder: &str, session: usize, least_size: usize) -> Result<()> {
    let path = home.path.join(folder).join(format!("{session}.jsonl"));
    let (mut out, mut size) = (BufWriter::new(File::create(path)?), 0);
    for call in 0.. {
        let (tool, input) = call_input(home, session, call);
        let id = format!("toolu_{session:012}{call:012}");
        let output =
            "    let value = compute(\"some text\", other_value);\n".repeat(20 + call * 37 % 150);
        let assistant = |block: Value| {
            json!({
                "id": id, "type": "message", "role": "assistant", "model": "model",
                "content": [block],
                "usage": {
                    "input_tokens": 10, "cache_read_input_tokens": 0, "output_tokens": 1,
                    "service_tier": "standard",
                },
            })
        };
        let prose = "The next step is to look at how this is called. ".repeat(6);
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        let prompt =
            ("user", json!({"role": "user", "content": "Mend the failing test."}), Value::Null);
        for (kind, message, extra) in (call % 40 == 0).then_some(prompt).into_iter().chain([
            ("assistant", assistant(json!({"type": "thinking", "thinking": prose})), Value::Null),
            ("assistant", assistant(json!({"type": "text", "text": prose})), Value::Null),
            (
                "assistant",
                assistant(json!({"type": "tool_use", "id": id, "name": tool, "input": input})),
                Value::Null,
            ),
            (
                "user",
                json!({"role": "user", "content": [result]}),
                json!({"stdout": output, "stderr": ""}),
            ),
        ]) {
            let uuid = format!("{session:08}-0000-4000-8000-{call:012}");
            let time = format!("{:02}:{:02}:{:02}", call / 3600, call / 60 % 60, call % 60);
            let line = json!({
                "type": kind, "message": message, "toolUseResult": extra,
                "sessionId": format!("session-{session}"), "cwd": home.path.join("org"),
                "timestamp": format!("2026-01-01T{time}.000Z"), "uuid": uuid, "parentUuid": uuid,
                "isSidechain": false, "userType": "external", "version": "2.1.358",
                "gitBranch": "HEAD",
            });
            let line = line.to_string();
            size += line.len() + 1;
            writeln!(out, "{line}")?;
        }
        if size >= least_size {
            break;
        }
    }
    Ok(out.flush()?)
}

/// Two calls in five are shell commands, all different, and a quarter of those need the parser.
fn call_input(home: &Home, session: usize, call: usize) -> (&'static str, Value) {
    let repo = format!("r{}", (session + call / 40) % REPOS);
    let file = home.path.join(format!("org/{repo}/src/m{}/f{}.rs", call % 5, call % 50));
    let bash = |command: String| ("Bash", json!({"command": command}));
    match call % 10 {
        0 | 5 => bash(format!("cd {repo} && cargo test case_{session}_{call} 2>&1 | tail -n 20")),
        1 => bash(format!("(cd {repo} && wc -l src/*/f{call}.rs \"$(git ls-files)\")")),
        6 => bash(format!("rg -n 'fn name_{session}_{call}' {repo}/src")),
        2 | 7 => {
            let [old, new] = ["let a = 1;\n", "let b = 2;\n"].map(|line| line.repeat(8));
            ("Edit", json!({"file_path": file, "old_string": old, "new_string": new}))
        }
        _ => ("Read", json!({"file_path": file})),
    }
}
