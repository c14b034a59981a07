//! Benchmarks of release builds. They print figures and assert nothing.

mod calls;
mod generator;
mod listings;
mod transcripts;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::dist;
use crate::tools::{Run, cargo, host, root, target_dir};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Part {
    /// Whole processes, beside git
    Calls,
    /// The library, with and without a registry
    Library,
    /// `status` beside `git status`, and listings at two sizes
    Listings,
    /// `workdir sessions` on 1 GB, beside DuckDB and ripgrep
    Sessions,
}

pub(crate) fn run(only: Option<Part>) -> Result<()> {
    let wants = |part| only.is_none_or(|only| only == part);
    if wants(Part::Calls) {
        calls::run(&release_binary()?, &dist::binary(&host()?)?)?;
    }
    if wants(Part::Library) {
        cargo("bench --quiet --locked -p workdir-signals --features recall-http --bench resolve")
            .run()?;
    }
    if wants(Part::Listings) {
        listings::run(&release_binary()?)?;
    }
    if wants(Part::Sessions) {
        transcripts::run(&release_binary()?)?;
    }
    Ok(())
}

/// Built as `cargo install` builds it.
fn release_binary() -> Result<PathBuf> {
    cargo("build --locked --release -p workdir-cli").run()?;
    Ok(target_dir().join("release/workdir"))
}

/// A program's full path. With the PATH set for a child, a bare name is spawned by a slower route.
fn find(name: &str) -> Result<String> {
    Command::new("which").arg(name).read()
}

fn script(name: &str) -> PathBuf {
    root().join("xtask/src/bench").join(name)
}

/// Exit code 1 is an answer below the band, which some of the calls are meant to give.
fn time(command: &mut Command) -> Result<Duration> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let status = command.status()?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed: {status}");
    Ok(started.elapsed())
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, Duration::as_secs_f64)
}

/// Peak memory by GNU time, whose own size is too small to count towards its child's.
fn peak_memory(command: &Command, stdin: Stdio) -> String {
    let mut timed = Command::new("/usr/bin/time");
    timed
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .stdin(stdin)
        .stdout(Stdio::null());
    timed.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref())).output().ok();
    let kib = output.and_then(|output| {
        String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok()
    });
    kib.map_or("(needs GNU time)".to_owned(), |kib| format!("{:.1} MiB", kib / 1024.0))
}
