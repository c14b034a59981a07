//! `workdir sessions` on generated Claude Code transcripts, beside jq pulling the same fields.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use serde_json::{Value, json};

use super::{median, peak_memory, time};
use crate::tools::{Home, Run};

const FILES: usize = 200;
const FILE_SIZE: usize = 5_000_000;
const REPOS: usize = 20;
const SAME_FIELDS: &str = r#"[.sessionId, .cwd, .timestamp, (.message.content[]? | select(.type == "tool_use")
    | .id, .name, .input.file_path, .input.path, .input.command)]"#;

pub(super) fn run(binary: &Path) -> Result<()> {
    let home = Home::new()?;
    for repo in (0..REPOS).map(|number| format!("org/r{number}")) {
        home.repo(&repo)?;
        (0..50).try_for_each(|number| {
            home.write(&format!("{repo}/src/m{}/f{number}.rs", number % 5), "")
        })?;
    }
    let files = (0..FILES).map(|number| generate(&home, number)).collect::<Result<Vec<_>>>()?;
    Command::new("sync").run()?;
    let sessions = |files: &[PathBuf]| {
        let mut command = home.command(binary, "");
        command
            .args(["sessions", "--json"])
            .args(files.iter().flat_map(|file| ["--from".as_ref(), file.as_os_str()]));
        command
    };
    let (mut tenths, mut wholes) = (Vec::new(), Vec::new());
    for _ in 0..7 {
        tenths.push(time(&mut sessions(&files[..FILES / 10]))?);
        wholes.push(time(&mut sessions(&files))?);
    }
    let (tenth, whole) = (median(tenths), median(wholes));
    println!("workdir, 1 GB: {whole:.2} s, {}", peak_memory(&sessions(&files), Stdio::null()));
    println!(
        "workdir, 100 MB: {tenth:.3} s; ten times the data takes {:.1} times as long",
        whole / tenth
    );
    for processes in [1, 2] {
        let mut jq = home.command("xargs", "");
        jq.args(["-P", &processes.to_string(), "-n", "10", "jq", "-c", SAME_FIELDS]);
        home.write(
            "list",
            &files.iter().map(|file| format!("{}\n", file.display())).collect::<String>(),
        )?;
        let seconds = time(jq.stdin(File::open(home.path.join("list"))?))?.as_secs_f64();
        println!(
            "jq, 1 GB, {processes} at a time: {seconds:.1} s, {:.1} times as long",
            seconds / whole
        );
    }
    Ok(())
}

/// A session at the parent: calls, of which two in five are shell commands that are all different,
/// each with a result of up to 4 KB that the transcript holds twice, as real ones do.
fn generate(home: &Home, session: usize) -> Result<PathBuf> {
    let path = home.path.join(format!("{session}.jsonl"));
    let (mut out, mut size) = (BufWriter::new(File::create(&path)?), 0);
    for call in 0.. {
        let repo = format!("r{}", (session + call / 40) % REPOS);
        let file = home.path.join(format!("org/{repo}/src/m{}/f{}.rs", call % 5, call % 50));
        let (tool, input) = match call % 5 {
            // One shell command in four is beyond the reader's short cut, and needs the parser.
            1 if call % 10 == 1 => (
                "Bash",
                json!({"command": format!("(cd {repo} && wc -l src/*/f{call}.rs \"$(git ls-files)\")")}),
            ),
            0 => (
                "Bash",
                json!({"command": format!("cd {repo} && cargo test case_{session}_{call} 2>&1 | tail -n 20")}),
            ),
            1 => {
                ("Bash", json!({"command": format!("rg -n 'fn name_{session}_{call}' {repo}/src")}))
            }
            2 => (
                "Edit",
                json!({"file_path": file, "old_string": "let a = 1;\n".repeat(8), "new_string": "let b = 2;\n".repeat(8)}),
            ),
            _ => ("Read", json!({"file_path": file})),
        };
        let (id, output) = (
            format!("toolu_{session}_{call}"),
            "    let value = compute(\"some text\", other_value);\n".repeat(call * 7 % 80),
        );
        let request = json!({
            "id": id, "type": "message", "role": "assistant", "model": "model",
            "content": [{"type": "tool_use", "id": id, "name": tool, "input": input}],
            "stop_reason": "tool_use",
            "usage": {
                "input_tokens": 10, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0,
                "output_tokens": 1, "service_tier": "standard",
            },
        });
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        let result = json!({"role": "user", "content": [block]});
        for (kind, message, extra) in [
            ("assistant", request, Value::Null),
            ("user", result, json!({"stdout": output, "stderr": ""})),
        ] {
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
        if size >= FILE_SIZE {
            break;
        }
    }
    out.flush()?;
    Ok(path)
}
