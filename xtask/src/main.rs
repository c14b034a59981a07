//! Development tasks: `cargo xtask --help`.

mod bench;
#[expect(dead_code, reason = "the man page needs only the definition")]
#[path = "../../workdir-cli/src/args.rs"]
mod cli_args;
mod cross;
mod dist;
mod fixtures;
mod install;
mod lint;
mod tools;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::tools::{Run, cargo, host};

/// Development tasks for workdir
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Run the unit, property, command-line and doc tests, then the fixtures
    Test,
    /// Run the fixtures, or those whose path contains NAME
    Fixtures { name: Option<String> },
    /// Check the crates' sizes, and run rustfmt, clippy, rustdoc, each feature alone and the dependency checks
    Lint,
    /// Install workdir in each supported way, outside the checkout, and run it
    Install,
    /// Lint and type-check the scripts in other languages, and the workflow
    LintScripts,
    /// Run clippy for macOS and Windows, where their toolchains are installed
    Cross,
    /// Build the release archive and the wheel in target/dist
    Dist {
        /// The platform [default: this one]
        #[arg(long)]
        target: Option<String>,
    },
    /// Measure release builds
    Bench {
        /// Run only this part
        part: Option<bench::Part>,
    },
}

fn main() -> ExitCode {
    let outcome = run(Task::parse()).inspect_err(|error| eprintln!("error: {error:#}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Test => {
            cargo("test --locked --workspace --all-features").run()?;
            // Without the shell reader, a command given as words takes another path.
            cargo("test --locked -p workdir-signals --test gates --test extend --test host")
                .run()?;
            cargo("test --locked -p workdir-signals --no-default-features --test host").run()?;
            fixtures::run(None)
        }
        Task::Fixtures { name } => fixtures::run(name.as_deref()),
        Task::Lint => lint::run(),
        Task::Install => install::run(),
        Task::LintScripts => lint::scripts(),
        Task::Cross => cross::run(),
        Task::Dist { target } => dist::run(&target.map_or_else(host, Ok)?),
        Task::Bench { part } => bench::run(part),
    }
}
