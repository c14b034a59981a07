//! The checks that need no test to run.

use anyhow::{Result, ensure};

use crate::tools::{Run, cargo};

/// Checked with `-p`, because `--workspace` would turn on every feature that any member wants.
const FEATURES: &[(&str, &[&str])] = &[
    ("workdir-core", &["", "shell"]),
    ("workdir-session", &["", "agents"]),
    ("workdir-gate", &[""]),
    ("workdir-recall", &["", "http"]),
    (
        "workdir-signals",
        &["", "session", "gate", "shell", "agents", "recall", "recall-http", "default"],
    ),
    ("workdir-cli", &["", "recall-http"]),
];

const HTTP: &[&str] = &["reqwest", "hyper", "tokio"];

/// What a build must not contain.
const ABSENT: &[(&str, &[&str])] = &[
    ("-p workdir-signals", HTTP),
    ("-p workdir-signals", &["tree-sitter", "cc"]),
    ("-p workdir-cli --no-default-features", HTTP),
    ("-p workdir-session --all-features", &["workdir-gate", "workdir-recall", "gix-discover"]),
    ("-p workdir-gate --all-features", &["workdir-session", "workdir-recall", "gix-discover"]),
    ("-p workdir-recall --all-features", &["workdir-session", "workdir-gate", "gix-discover"]),
];

pub(crate) fn run() -> Result<()> {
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
    for (package, features) in FEATURES {
        for feature in *features {
            eprintln!("{package} with [{feature}]");
            cargo(&format!(
                "clippy --quiet --locked -p {package} --all-targets --no-default-features \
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

fn dependencies(selection: &str) -> Result<Vec<String>> {
    let tree =
        cargo(&format!("tree --locked --edges normal,build --prefix none {selection}")).read()?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
}
