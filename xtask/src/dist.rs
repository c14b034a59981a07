//! What is released: an archive of the binary, completions and man pages, and a wheel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::{CommandFactory, ValueEnum};

use crate::cli_args::{Cli, Shell};
use crate::tools::{Run, cargo, host, root, target_dir};

fn completion_file(shell: Shell) -> &'static str {
    match shell {
        Shell::Bash => "workdir.bash",
        Shell::Zsh => "_workdir",
        Shell::Fish => "workdir.fish",
        Shell::Powershell => "workdir.ps1",
        Shell::Nu => "workdir.nu",
    }
}

/// Builds the binary. On Linux it is static, which starts faster, and still position-independent.
pub(crate) fn binary(target: &str) -> Result<PathBuf> {
    build_for(target, &mut cargo("build -p workdir-cli"))?;
    Ok(target_dir().join(target).join("release").join(file_name(target)))
}

fn build_for(target: &str, build: &mut Command) -> Result<()> {
    // Naming the target keeps the flags away from build scripts and macros, which cannot be static.
    build.args(["--locked", "--release", "--target", target]);
    if !target.contains("apple") {
        build.env("RUSTFLAGS", "-C target-feature=+crt-static");
    }
    build.run()
}

/// Builds the wheel, which holds the same binary, into `folder`.
pub(crate) fn wheel(target: &str, folder: &Path) -> Result<()> {
    let mut maturin = Command::new("maturin");
    maturin.current_dir(root().join("workdir-cli")).arg("build").arg("--out").arg(folder);
    build_for(target, &mut maturin).context("the wheel needs maturin: `uv tool install maturin`")
}

/// Builds the archive and the wheel in `target/dist`.
pub(crate) fn run(target: &str) -> Result<()> {
    println!("{}", archive(target)?.display());
    wheel(target, &target_dir().join("dist"))
}

fn file_name(target: &str) -> &'static str {
    if target.contains("windows") { "workdir.exe" } else { "workdir" }
}

pub(crate) fn archive(target: &str) -> Result<PathBuf> {
    let (binary, dist) = (binary(target)?, target_dir().join("dist"));
    let name = format!("workdir-{}-{target}", env!("CARGO_PKG_VERSION"));
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    for part in ["completions", "man"] {
        fs::create_dir_all(folder.join(part))?;
    }
    fs::copy(&binary, folder.join(file_name(target)))?;
    for file in ["README.md", "LICENSE"] {
        fs::copy(root().join(file), folder.join(file))?;
    }
    let is_native = target == host()?;
    for &shell in Shell::value_variants() {
        let value = shell.to_possible_value().context("a shell has no name")?;
        // Another platform's binary cannot run here, and the scripts are the same on all.
        let mut workdir = if is_native {
            Command::new(&binary)
        } else {
            cargo("run --quiet --locked -p workdir-cli --")
        };
        fs::write(
            folder.join("completions").join(completion_file(shell)),
            workdir.args(["completions", value.get_name()]).read()? + "\n",
        )?;
    }
    clap_mangen::generate_to(Cli::command(), folder.join("man"))?;
    // Windows has had a tar since 2018. Relative names keep its drive letters from reading as
    // hosts.
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &archive, &name]).current_dir(&dist).run()?;
    Ok(dist.join(archive))
}
