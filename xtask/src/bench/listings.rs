//! The verbs that list many things, each at two sizes, to show how their cost grows.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use serde_json::json;

use super::{find, median, time};
use crate::tools::{Home, Run};

const CHECKOUTS: usize = 20;
const FILES: usize = 500;
const ROUNDS: usize = 21;

/// A row's name, and the commands whose times are added up for it.
type Row = (String, Vec<Command>);

pub(super) fn run(binary: &Path) -> Result<()> {
    let home = Home::new()?;
    for number in 0..CHECKOUTS {
        add_checkout(&home, number, binary)?;
    }
    let git = find("git")?;
    let mut in_turn = Vec::new();
    for number in 0..CHECKOUTS {
        let mut status = home.command(&git, &format!("org/r{number}"));
        status.arg("status");
        in_turn.push(status);
    }
    let mut rows = vec![(format!("`git status` in each of {CHECKOUTS} checkouts"), in_turn)];
    for (verb, sizes) in
        [("status", [CHECKOUTS, 10 * CHECKOUTS]), ("sessions --live", [1000, 10_000])]
    {
        for sessions in sizes {
            let app = with_sessions(&home, sessions)?;
            let mut command = home.command(binary, "org");
            command.args(["--app", &app]).args(verb.split(' '));
            check_lines(&mut command, sessions)?;
            rows.push((format!("`{verb}`, {sessions} sessions"), vec![command]));
        }
    }
    for clones in [30, 300] {
        let app = with_removed_clones(&home, clones)?;
        let mut command = home.command(binary, "org");
        command.args(["--app", &app, "sessions", "--jsonl", "--from"]).arg(home.path.join(&app));
        let filed = command.read()?.matches(r#""confidence":"medium""#).count();
        anyhow::ensure!(filed == clones, "{filed} of {clones} removed clones were placed");
        rows.push((format!("`sessions`, {clones} removed clones"), vec![command]));
    }
    Command::new("sync").run()?;
    print_times(rows)
}

/// A checkout with a commit, in which an agent's session has edited a file.
fn add_checkout(home: &Home, number: usize, binary: &Path) -> Result<()> {
    let repo = format!("org/r{number}");
    for file in 0..FILES {
        home.write(&format!("{repo}/src/m{}/f{file}.rs", file % 25), &file.to_string())?;
    }
    let who = ["-c", "user.name=u", "-c", "user.email=u@example.test"];
    for words in ["init -q -b main", "add .", "commit -q -m first"] {
        home.command("git", &repo).args(who).args(words.split(' ')).run()?;
    }
    let folder = home.path.join(&repo);
    let edit = json!({
        "session_id": format!("s{number}"), "cwd": folder, "hook_event_name": "PreToolUse",
        "tool_name": "Write", "tool_input": {"file_path": folder.join("new.rs")},
    });
    home.write("edit.json", &edit.to_string())?;
    let payload = File::open(home.path.join("edit.json"))?;
    home.command(binary, &repo).args(["hook", "--agent", "claude"]).stdin(payload).read()?;
    home.write(&format!("{repo}/new.rs"), "")
}

/// Makes an app whose folder has this many copies of the checkouts' sessions, and gives its name.
fn with_sessions(home: &Home, sessions: usize) -> Result<String> {
    let app = format!("app{sessions}");
    home.write(&format!(".{app}/session/"), "")?;
    for number in 0..sessions {
        let original = home.path.join(format!(".coily/session/s{}.yaml", number % CHECKOUTS));
        fs::copy(original, home.path.join(format!(".{app}/session/s{number}.yaml")))?;
    }
    Ok(app)
}

/// Makes an app that knows of this many removed clones of the first checkout, and has a transcript
/// from each in its folder. It gives the app's name.
fn with_removed_clones(home: &Home, clones: usize) -> Result<String> {
    let app = format!("clones{clones}");
    home.write("org/r0/.git/config", "[remote \"origin\"]\nurl = https://example.test/o/r0\n")?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
    let line = |path: &Path| format!("{0}\t{0}\texample.test/o/r0\t{now}\n", path.display());
    let mut known = format!("version: 1\n{}", line(&home.path.join("org/r0")));
    for number in 0..clones {
        let clone = home.path.join(format!("gone/c{number}"));
        known += &line(&clone);
        let record = json!({
            "type": "user", "sessionId": format!("s{number}"), "cwd": clone,
            "timestamp": "2026-01-01T00:00:00Z", "message": {"role": "user", "content": "hi"},
        });
        home.write(&format!("{app}/s{number}.jsonl"), &record.to_string())?;
    }
    home.write(&format!(".{app}/checkouts.tsv"), &known)?;
    Ok(app)
}

/// A listing that left things out would be quick for the wrong reason.
fn check_lines(command: &mut Command, least: usize) -> Result<()> {
    let lines = command.read()?.lines().count();
    anyhow::ensure!(lines >= least, "{command:?} printed {lines} lines for {least} things");
    Ok(())
}

fn print_times(mut rows: Vec<Row>) -> Result<()> {
    let mut times = vec![Vec::new(); rows.len()];
    for _ in 0..ROUNDS {
        for ((_, commands), times) in rows.iter_mut().zip(&mut times) {
            times.push(commands.iter_mut().map(time).sum::<Result<Duration>>()?);
        }
    }
    println!("| Listing | Time |\n|---|---|");
    for ((name, _), times) in rows.iter().zip(times) {
        println!("| {name} | {:.0} ms |", median(times) * 1e3);
    }
    Ok(())
}
