//! Makes Claude Code transcripts that are like real ones in what a reader pays for: the kinds and
//! sizes of records, the order of their keys, the escapes, and the variety of paths and commands.

use std::fmt;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use fastrand::Rng;
use serde_json::json;

use crate::tools::Home;

const REPOS: usize = 20;
const FILES: usize = 400;
const FOLDERS: [&str; 8] =
    ["src", "src/api", "src/api/routes", "src/ui/parts", "lib/core", "tests", "tests/unit", "docs"];
/// The share of real transcripts' bytes that is in `progress` records, in percent.
const PROGRESS_SHARE: usize = 22;

/// `REPO` is an absolute path, `FILE` and `FOLDER` are relative to it, and `WORD` is seldom the same.
const COMMANDS: [&str; 24] = [
    "git status --short",
    "git diff FILE",
    "git log --oneline -10",
    "git -C REPO diff --stat HEAD~1",
    "git add FILE && git commit -m \"$(cat <<'EOF'\nMend WORD\n\nIt failed on an empty list.\nEOF\n)\"",
    "gh pr view WORD --json title,body",
    "ls -la REPO/FOLDER",
    "ls FOLDER/*.ts 2>/dev/null | head -20",
    "cat REPO/FILE",
    "sed -n '10,80p' FILE",
    "grep -rn \"WORD\" FOLDER --include=\"*.ts\" | head -30",
    "rg -n 'function WORD' REPO/FOLDER",
    "find REPO -name \"WORD*\" -not -path \"*/node_modules/*\"",
    "wc -l FILE",
    "cd REPO && npm test -- WORD 2>&1 | tail -20",
    "cd REPO && cargo test WORD 2>&1 | grep -E \"^(error|test result)\"",
    "npx tsc --noEmit 2>&1 | head -40",
    "uv run pytest tests -k WORD -x -q",
    "mkdir -p REPO/FOLDER/WORD && cp REPO/FILE REPO/FOLDER/WORD/",
    "rm -f /tmp/WORD.log",
    "curl -s http://localhost:3000/api/WORD | jq '.items[0]'",
    "sleep 5 && tail -n 50 /tmp/WORD.log",
    "for f in FOLDER/*.ts; do echo \"== $f\"; grep -c WORD \"$f\"; done",
    "python3 - <<'EOF'\nimport json\nwith open(\"FILE\") as file:\n    print(json.load(file)[\"WORD\"])\nEOF",
];

/// The lines of files and of programs' output.
const LINES: [&str; 16] = [
    "import { useState } from \"react\";",
    "\t\tif (value === true) {",
    "\t\t\treturn compute(items, \"name\");",
    "\t\t}",
    "}",
    "export async function loadRows(client: Client, query: Query) {",
    "    const rows = await client.select(query.table, query.limit);",
    "    return rows.filter((row) => row.owner !== undefined);",
    "-rw-r--r--  1 dev  staff  4096 Jan  5 09:30 package.json",
    "",
    "Compiled 142 modules, with 3 warnings, in 2.1 s",
    "  {\"type\": \"tool_use\", \"cwd\": \"C:\\\\work\"},",
    "\tconst parts = text.split(/\\s+/);",
    "// The caller holds the lock until the list is sorted.",
    "src/api/routes/f12.ts:48:  const [first] = rows;",
    "\u{1b}[32m✓\u{1b}[0m reads an empty list (3 ms)",
];
const PROSE: &str = "The next step is to look at how `compute` is called — and by whom. ";

/// What has been generated.
#[derive(Default)]
pub(super) struct MakeUp {
    bytes: usize,
    lines: usize,
    backslashes: usize,
    result_bytes: usize,
    progress_bytes: usize,
    calls: usize,
    commands: usize,
}

impl fmt::Display for MakeUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |part: usize| 100.0 * part as f64 / self.bytes as f64;
        write!(
            f,
            "{} MB in {} lines, with {} calls, of which {} are shell commands. Tool results are \
             {:.0}% of the bytes, and progress records {:.0}%. One byte in {:.0} is a backslash.",
            self.bytes / 1_000_000,
            self.lines,
            self.calls,
            self.commands,
            share(self.result_bytes),
            share(self.progress_bytes),
            self.bytes as f64 / self.backslashes as f64,
        )
    }
}

/// Makes the repos that the sessions work on.
pub(super) fn make_repos(home: &Home) -> Result<()> {
    for repo in 0..REPOS {
        home.repo(&format!("org/r{repo}"))?;
        for file in 0..FILES {
            home.write(&format!("org/r{repo}/{}", file_name(file)), "")?;
        }
    }
    Ok(())
}

fn file_name(number: usize) -> String {
    format!("{}/f{number}.ts", FOLDERS[number % FOLDERS.len()])
}

/// A session of at least one call and `least_size` bytes. The same number gives the same session.
pub(super) fn session(
    home: &Home,
    number: usize,
    least_size: usize,
    make_up: &mut MakeUp,
) -> String {
    let mut rng = Rng::with_seed(number as u64);
    let mut session = Session {
        id: uuid(&mut rng),
        rng,
        org: format!("{}/org", home.slashed()),
        repo: number % REPOS,
        is_at_parent: number.is_multiple_of(4),
        has_folder_last: number.is_multiple_of(2),
        time: SystemTime::UNIX_EPOCH + Duration::from_secs(1_767_225_600 + 600 * number as u64),
        text: String::new(),
        make_up,
    };
    while session.text.len() < least_size {
        if session.text.is_empty() || session.rng.usize(..25) == 0 {
            session.prompt();
        }
        session.step();
        while session.make_up.progress_bytes * 100 < session.make_up.bytes * PROGRESS_SHARE {
            session.subagent_step();
        }
    }
    session.text
}

struct Session<'a> {
    id: String,
    rng: Rng,
    org: String,
    repo: usize,
    is_at_parent: bool,
    /// Later releases put the folder and the session after the message.
    has_folder_last: bool,
    time: SystemTime,
    text: String,
    make_up: &'a mut MakeUp,
}

/// A call's message, and the message and the `toolUseResult` that answer it.
struct Exchange {
    is_command: bool,
    call: String,
    result: String,
    details: String,
}

impl Session<'_> {
    fn prompt(&mut self) {
        if self.rng.usize(..8) == 0 {
            self.repo = self.rng.usize(..REPOS);
        }
        let (id, stamp) = (uuid(&mut self.rng), self.stamp());
        self.line(&format!(
            r#"{{"type":"file-history-snapshot","messageId":"{id}","snapshot":{{"trackedFileBackups":{{}},{stamp}}},"isSnapshotUpdate":false}}"#
        ));
        self.record(&format!(
            r#""type":"user","message":{{"role":"user","content":"Mend the failing test."}},{stamp}"#
        ));
    }

    fn step(&mut self) {
        if self.rng.usize(..3) == 0 {
            let thought = PROSE.repeat(self.rng.usize(1..12));
            let signature = "EqQBCkYIChgC".repeat(20 + thought.len() / 9);
            let message = self.assistant(&format!(
                r#"{{"type":"thinking","thinking":"{thought}","signature":"{signature}"}}"#
            ));
            self.assistant_record(&message);
        }
        if self.rng.bool() {
            let text = PROSE.repeat(self.rng.usize(1..6));
            let message = self.assistant(&format!(r#"{{"type":"text","text":"{text}"}}"#));
            self.assistant_record(&message);
        }
        let Exchange { is_command, call, result, details } = self.exchange();
        self.assistant_record(&call);
        self.make_up.calls += 1;
        self.make_up.commands += usize::from(is_command);
        if self.rng.usize(..3) == 0 {
            self.progress(r#"{"type":"hook_progress","hookEvent":"PostToolUse","command":"lint"}"#);
        }
        let (source, stamp) = (uuid(&mut self.rng), self.stamp());
        self.make_up.result_bytes += self.record(&format!(
            r#""type":"user","message":{result},{stamp},"toolUseResult":{details},"sourceToolAssistantUUID":"{source}""#
        ));
    }

    /// A subagent's call and its result, each wrapped whole in a record of the parent's.
    fn subagent_step(&mut self) {
        let Exchange { call, result, details, .. } = self.exchange();
        for fields in [
            format!(r#""type":"assistant","message":{call}"#),
            format!(r#""type":"user","message":{result},"toolUseResult":{details}"#),
        ] {
            let stamp = self.stamp();
            self.progress(&format!(
                r#"{{"message":{{{fields},{stamp}}},"normalizedMessages":[],"type":"agent_progress","prompt":"{PROSE}","agentId":"a1b2c3d"}}"#
            ));
        }
    }

    fn exchange(&mut self) -> Exchange {
        let repo = format!("{}/r{}", self.org, self.repo);
        // A few files get most of the calls, and some have since been deleted.
        let among = if self.rng.bool() { 20 } else { FILES + FILES / 10 };
        let file = file_name(self.rng.usize(..among));
        let path = json!(format!("{repo}/{file}"));
        let folder = FOLDERS[self.rng.usize(..FOLDERS.len())];
        let word = format!("case_{}", self.rng.u16(..));
        let output = self.output(64);
        let mut text = output.clone();
        let mut details =
            format!(r#"{{"type":"text","file":{{"filePath":{path},"content":{output}}}}}"#);
        let mut error = "";
        let (tool, input) = match self.rng.usize(..100) {
            0..40 => {
                let command = COMMANDS[self.rng.usize(..COMMANDS.len())]
                    .replace("FILE", &file)
                    .replace("FOLDER", folder)
                    .replace("WORD", &word)
                    .replace("REPO", &repo);
                details = format!(r#"{{"stdout":{output},"stderr":"","interrupted":false}}"#);
                let has_failed = self.rng.usize(..12) == 0;
                error = if has_failed { r#","is_error":true"# } else { r#","is_error":false"# };
                ("Bash", json!({"command": command, "description": "Check the change"}).to_string())
            }
            40..65 => ("Read", format!(r#"{{"file_path":{path}}}"#)),
            65..82 => {
                let (old, new) = (self.output(6), self.output(10));
                let input =
                    format!(r#"{{"file_path":{path},"old_string":{old},"new_string":{new}}}"#);
                if self.rng.usize(..30) == 0 {
                    text =
                        json!("The user doesn't want to proceed with this tool use.").to_string();
                    details = text.clone();
                    error = r#","is_error":true"#;
                }
                ("Edit", input)
            }
            82..85 => ("Write", format!(r#"{{"file_path":{path},"content":{output}}}"#)),
            85..93 => {
                ("Grep", json!({"pattern": word, "path": format!("{repo}/{folder}")}).to_string())
            }
            93..96 => ("Glob", json!({"pattern": format!("{folder}/**/*.ts")}).to_string()),
            _ => (
                "TodoWrite",
                json!({"todos": [{"content": PROSE, "status": "pending"}]}).to_string(),
            ),
        };
        let id = format!("toolu_{:024x}", self.rng.u64(..));
        Exchange {
            is_command: tool == "Bash",
            call: self.assistant(&format!(
                r#"{{"type":"tool_use","id":"{id}","name":"{tool}","input":{input}}}"#
            )),
            result: format!(
                r#"{{"role":"user","content":[{{"tool_use_id":"{id}","type":"tool_result","content":{text}{error}}}]}}"#
            ),
            details,
        }
    }

    /// A JSON string of `mean` lines on average. Most are shorter, and a few are far longer.
    fn output(&mut self, mean: usize) -> String {
        let most = if self.rng.usize(..10) == 0 { 11 * mean } else { mean };
        let lines: Vec<_> =
            (0..=self.rng.usize(..most)).map(|_| LINES[self.rng.usize(..LINES.len())]).collect();
        json!(lines.join("\n")).to_string()
    }

    fn assistant(&mut self, block: &str) -> String {
        let (id, tokens) = (self.rng.u64(..), self.rng.u16(..));
        format!(
            r#"{{"model":"model","id":"msg_{id:024x}","type":"message","role":"assistant","content":[{block}],"stop_reason":null,"stop_sequence":null,"usage":{{"input_tokens":3,"cache_creation_input_tokens":412,"cache_read_input_tokens":{tokens},"cache_creation":{{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":412}},"output_tokens":25,"service_tier":"standard"}}}}"#
        )
    }

    fn assistant_record(&mut self, message: &str) {
        let (id, stamp) = (self.rng.u64(..), self.stamp());
        self.record(&format!(
            r#""message":{message},"requestId":"req_{id:024x}","type":"assistant",{stamp}"#
        ));
    }

    fn progress(&mut self, data: &str) {
        let (id, stamp) = (self.rng.u64(..), self.stamp());
        self.make_up.progress_bytes += self.record(&format!(
            r#""type":"progress","data":{data},"parentToolUseID":"toolu_{id:024x}",{stamp}"#
        ));
    }

    /// A new record's id and time.
    fn stamp(&mut self) -> String {
        self.time += Duration::from_millis(self.rng.u64(..4000));
        let time = humantime::format_rfc3339_millis(self.time);
        format!(r#""uuid":"{}","timestamp":"{time}""#, uuid(&mut self.rng))
    }

    /// Adds a record with these fields and those that all have, and returns its size.
    fn record(&mut self, fields: &str) -> usize {
        let (cwd, branch) = if self.is_at_parent {
            (json!(self.org), "HEAD")
        } else {
            (json!(format!("{}/r{}", self.org, self.repo)), "main")
        };
        let place = format!(
            r#""userType":"external","cwd":{cwd},"sessionId":"{}","version":"2.1.58","gitBranch":"{branch}""#,
            self.id
        );
        let (first, last) =
            if self.has_folder_last { (fields, &*place) } else { (&*place, fields) };
        let parent = uuid(&mut self.rng);
        self.line(&format!(r#"{{"parentUuid":"{parent}","isSidechain":false,{first},{last}}}"#))
    }

    fn line(&mut self, line: &str) -> usize {
        self.text.extend([line, "\n"]);
        self.make_up.lines += 1;
        self.make_up.bytes += line.len() + 1;
        self.make_up.backslashes += line.matches('\\').count();
        line.len() + 1
    }
}

fn uuid(rng: &mut Rng) -> String {
    format!("{:08x}-{:04x}-4000-8000-{:012x}", rng.u32(..), rng.u16(..), rng.u64(..1 << 48))
}
