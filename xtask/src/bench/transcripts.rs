//! `workdir sessions` on generated Claude Code transcripts. DuckDB pulls out the same fields, and
//! ripgrep, which only counts the calls, is the floor.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;

use super::generator::{self, MakeUp};
use super::{find, median, peak_memory, script, time};
use crate::tools::{Home, Run};

const ROUNDS: usize = 21;

pub(super) fn run(binary: &Path) -> Result<()> {
    let home = Home::new()?;
    generator::make_repos(&home)?;
    for (folder, files, size) in [("large", 200, 5_000_000), ("small", 15_000, 1)] {
        let mut make_up = MakeUp::default();
        for number in 0..files {
            let text = generator::session(&home, number, size, &mut make_up);
            home.write(&format!("{folder}/{number}.jsonl"), &text)?;
        }
        println!("{files} {folder} files: {make_up}\n");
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
    let times: Vec<f64> = times.into_iter().map(median).collect();
    println!("| Reader | Time | Against `rg -c` | Peak memory |\n|---|---|---|---|");
    for ((name, command), time) in rows.iter().zip(&times) {
        let memory = peak_memory(command, Stdio::null());
        println!("| {name} | {time:.3} s | {:.1} × | {memory} |", time / times[0]);
    }
    Ok(())
}
