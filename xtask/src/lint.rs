//! The checks that need no test to run.

use anyhow::{Result, ensure};

use crate::tools::{CRATES, Run, cargo, package_name, program, root};

/// Checked with `-p`, because `--workspace` would turn on every feature that any member wants.
const FEATURES: &[(&str, &[&str])] = &[
    // These builds take in each family's own features, with and without.
    (
        "workdir-signals",
        &["", "session", "gate", "shell", "agents", "sqlite", "setup", "recall", "recall-http"],
    ),
    ("workdir-cli", &["", "recall-http", "sqlite"]),
];

const HTTP: &[&str] = &["reqwest", "hyper", "tokio"];

/// What a build must not contain.
const ABSENT: &[(&str, &[&str])] = &[
    ("-p workdir-signals", HTTP),
    ("-p workdir-signals --features shell", &["rusqlite", "cc"]),
    ("-p workdir-cli --no-default-features", HTTP),
    ("-p workdir-core --all-features", &["gix-discover", "workdir-command"]),
    ("-p workdir-hook -p workdir-setup", &["workdir-gate", "workdir-recall", "gix-discover"]),
    ("-p workdir-gate --all-features", &["workdir-session", "workdir-recall", "gix-discover"]),
    ("-p workdir-recall --all-features", &["workdir-session", "workdir-gate", "gix-discover"]),
];

/// A crate that outgrows its limit has more than one job, and should be split.
const MAX_LINES: usize = 4000;
const MAX_CORE_LINES: usize = 3600;

pub(crate) fn run() -> Result<()> {
    sizes()?;
    for manifest in ["Cargo.toml", "xtask/fuzz/Cargo.toml"] {
        cargo(&format!("fmt --manifest-path {manifest} --all --check")).run()?;
        cargo(&format!(
            "clippy --manifest-path {manifest} --locked --workspace --all-targets --all-features \
             -- -D warnings"
        ))
        .run()?;
    }
    cargo("doc --locked --workspace --all-features --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    // A crate may lean on a feature that only its neighbours turn on.
    for folder in CRATES {
        cargo(&format!("check --quiet --locked -p {}", package_name(folder))).run()?;
    }
    for (package, features) in FEATURES {
        for feature in *features {
            eprintln!("{package} with [{feature}]");
            cargo(&format!(
                "clippy --quiet --locked -p {package} --no-default-features \
                 --features={feature} -- -D warnings"
            ))
            .run()?;
        }
    }
    ensure!(
        dependencies("-p workdir-cli")?.iter().any(|name| name == "reqwest"),
        "cargo tree shows no reqwest where it is used"
    );
    for (selection, banned) in ABSENT {
        let found: Vec<_> = dependencies(selection)?
            .into_iter()
            .filter(|name| banned.contains(&name.as_str()))
            .collect();
        ensure!(found.is_empty(), "`cargo tree {selection}` must not contain {found:?}");
    }
    Ok(())
}

/// Prints each crate's lines of source, and fails if one has too many.
fn sizes() -> Result<()> {
    for folder in CRATES {
        let mut lines = 0;
        for file in program("git", &format!("ls-files {folder}/src")).read()?.lines() {
            lines += std::fs::read_to_string(root().join(file))?.lines().count();
        }
        println!("{lines:>6} {folder}");
        let limit = if folder == "workdir-core" { MAX_CORE_LINES } else { MAX_LINES };
        ensure!(lines <= limit, "{folder} has over {limit} lines; split it by job");
    }
    Ok(())
}

/// Each tool, its words, and the tracked files that it is given.
const SCRIPT_CHECKS: &[(&str, &str, &str)] = &[
    ("ruff", "check --no-cache", "*.py"),
    ("ruff", "format --no-cache --check", "*.py"),
    ("mypy", "--strict --cache-dir target/mypy", "*.py"),
    ("oxlint", "--deny-warnings", "*.js *.ts"),
    ("tsc", "--project .ci", ""),
    // A prompt's variables are meant to be expanded later.
    ("shellcheck", "--shell=bash --exclude=SC2016", "*.bash .ci/run"),
    ("actionlint", "", ".github/workflows/*"),
];

pub(crate) fn scripts() -> Result<()> {
    for (tool, words, patterns) in SCRIPT_CHECKS {
        let files = if patterns.is_empty() {
            String::new()
        } else {
            program("git", &format!("ls-files {patterns}")).read()?
        };
        program(tool, words).args(files.lines()).run()?;
        println!("{tool} {words}: ok");
    }
    Ok(())
}

fn dependencies(selection: &str) -> Result<Vec<String>> {
    let tree =
        cargo(&format!("tree --locked --edges normal,build --prefix none {selection}")).read()?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
}
