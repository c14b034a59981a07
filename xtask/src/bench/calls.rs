//! Whole processes with 200 repos under the parent and 10,000 known checkouts. The runs are
//! interleaved, so that a change in the machine's speed falls on every row alike.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use serde_json::json;

use super::{find, median, peak_memory, script, time};
use crate::tools::{Home, Run};

const ROUNDS: usize = 600;
/// The slow rows run only in every tenth round.
const SLOW: usize = 10;

struct Row {
    name: &'static str,
    folder: &'static str,
    words: Vec<String>,
    payload: Option<&'static str>,
    session: Option<&'static str>,
    every: usize,
}

pub(super) fn run(installed: &Path, dist: &Path) -> Result<()> {
    let home = prepare(installed)?;
    // The linker's own output is mapped in smaller pages than a copy that has been installed.
    let copies = ["installed", "dist"].map(|name| home.path.join(name));
    fs::copy(installed, &copies[0]).and_then(|_| fs::copy(dist, &copies[1]))?;
    let (rows, [installed, dist]) = (rows(), &copies);
    let [mut git_times, mut empty_times, mut python_times] = [const { Vec::new() }; 3];
    let mut times = vec![[Vec::new(), Vec::new()]; rows.len()];
    let (git_path, empty_path) = (find("git")?, find("true")?);
    // A version manager's shim would be most of the time.
    let python =
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).read()?;
    for round in 0..ROUNDS {
        git_times.push(time(
            home.command(&git_path, "org/r1/src").args(["rev-parse", "--show-toplevel"]),
        )?);
        empty_times.push(time(&mut home.command(&empty_path, "org/r1/src"))?);
        if round % SLOW == 0 {
            let payload = File::open(home.path.join("shell.json"))?;
            python_times
                .push(time(home.command(&python, "org").arg(script("guard.py")).stdin(payload))?);
        }
        for (row, times) in rows.iter().zip(&mut times).filter(|(row, _)| round % row.every == 0) {
            for (binary, times) in [installed, dist].into_iter().zip(times) {
                times.push(time(row.command(binary, &home).stdin(row.stdin(&home)?))?);
            }
        }
    }

    let git = median(git_times);
    let figure = |seconds: f64| format!("{:.2} ms, {:.2} × git", seconds * 1e3, seconds / git);
    println!(
        "git rev-parse --show-toplevel: {}\nan empty program: {}\na guard in Python: {}\n",
        figure(git),
        figure(median(empty_times)),
        figure(median(python_times))
    );
    println!("| Call | `cargo install` | `cargo xtask dist` | Peak memory |\n|---|---|---|---|");
    for (row, [installed_times, dist_times]) in rows.iter().zip(times) {
        let memory = peak_memory(&row.command(installed, &home), row.stdin(&home)?);
        println!(
            "| {} | {} | {} | {memory} |",
            row.name,
            figure(median(installed_times)),
            figure(median(dist_times))
        );
    }
    Ok(())
}

fn rows() -> Vec<Row> {
    let row = |name, folder, words: &[&str]| {
        let words = words.iter().map(|word| word.to_string()).collect();
        Row { name, folder, words, payload: None, session: None, every: 1 }
    };
    let nested = format!("{}npm i{}", "( ".repeat(20_000), " )".repeat(20_000));
    vec![
        row("In a repo", "org/r1/src", &[]),
        row("At a parent, sticky", "org", &[]),
        row("`prompt`", "org/r1/src", &["prompt"]),
        Row {
            payload: Some("edit.json"),
            ..row("`hook` on an edit", "org", &["hook", "--agent", "claude"])
        },
        Row {
            payload: Some("edit.json"),
            ..row("`hook --guard` on an edit", "org", &["hook", "--agent", "claude", "--guard"])
        },
        Row {
            payload: Some("shell.json"),
            ..row("`hook` on a shell command", "org", &["hook", "--agent", "claude"])
        },
        Row {
            payload: Some("shell.json"),
            ..row(
                "`hook --guard` on a shell command",
                "org",
                &["hook", "--agent", "claude", "--guard"],
            )
        },
        row("Gated, `--command 'npm test'`", "org/r1/src", &["--command", "npm test"]),
        Row { session: Some("none"), ..row("At a parent, no session (the scan)", "org", &[]) },
        Row {
            session: Some("none"),
            every: SLOW,
            ..row("At a parent of 100,000 entries", "crowd", &[])
        },
        Row {
            every: SLOW,
            payload: Some("large.json"),
            ..row("`hook` on a 10 MB payload", "org", &["hook"])
        },
        Row {
            every: SLOW,
            ..row("Gated, 20,000 nested groups", "org/r1/src", &["--command", &nested])
        },
    ]
}

impl Row {
    fn command(&self, binary: &Path, home: &Home) -> Command {
        let mut command = home.command(binary, self.folder);
        command.args(&self.words).envs(self.session.map(|name| ("WORKDIR_SESSION", name)));
        command
    }

    fn stdin(&self, home: &Home) -> Result<Stdio> {
        Ok(self
            .payload
            .map(|name| File::open(home.path.join(name)))
            .transpose()?
            .map_or(Stdio::null(), Stdio::from))
    }
}

fn prepare(binary: &Path) -> Result<Home> {
    let home = Home::new()?;
    for repo in (0..200).map(|number| format!("org/r{number}")) {
        for file in ["package.json", "Cargo.toml", "README.md", "src/main.js"] {
            home.write(&format!("{repo}/{file}"), if file.ends_with("json") { "{}" } else { "" })?;
        }
        home.command("git", &repo).args(["-c", "init.defaultBranch=main", "init", "-q"]).run()?;
        home.command("git", &repo).args(["add", "."]).run()?;
    }
    (0..100_000).try_for_each(|number| home.write(&format!("crowd/{number}/"), ""))?;

    let (repo, line) = (home.path.join("org/r1"), "let text = \"one line of a file\";\n");
    let payload = |tool, input| {
        let payload = json!({
            "session_id": "agent", "cwd": repo, "hook_event_name": "PreToolUse",
            "tool_name": tool, "tool_input": input,
        });
        payload.to_string()
    };
    let file = repo.join("src/main.js");
    home.write(
        "edit.json",
        &payload("Edit", json!({"file_path": file, "old_string": line, "new_string": ""})),
    )?;
    home.write(
        "shell.json",
        &payload("Bash", json!({"command": "git add README.md && cargo test | tail"})),
    )?;
    home.write(
        "large.json",
        &payload(
            "Write",
            json!({"file_path": file, "content": line.repeat(10_000_000 / line.len())}),
        ),
    )?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
    let known = (0..10_000)
        .map(|number| format!("/code/r{number}\t/code/r{number}\tgit.test/a/r{number}\t{now}\n"));
    home.write(".coily/checkouts.tsv", &("version: 1\n".to_owned() + &known.collect::<String>()))?;
    home.command(binary, "org/r1").read()?;
    // The edit happens once, as most do. The timed calls then find the session at work.
    let edit = File::open(home.path.join("edit.json"))?;
    home.command(binary, "org").arg("hook").stdin(edit).read()?;
    home.write("org/r1/src/main.js", line)?;
    Command::new("sync").run()?;
    Ok(home)
}
