//! The release archive: the binary, completions and man pages.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::CommandFactory;

use crate::cli_args::Cli;
use crate::tools::{Run, cargo, root, target_dir};

/// Builds the binary, which on Linux is static and at a fixed address: it starts fastest so.
pub(crate) fn binary() -> Result<PathBuf> {
    let host = host()?;
    let flags = if host.contains("linux") {
        "-C target-feature=+crt-static -C relocation-model=static"
    } else {
        ""
    };
    // Naming the target keeps the flags away from build scripts and macros, which cannot be static.
    cargo(&format!("build --locked --release -p workdir-cli --target {host}"))
        .env("RUSTFLAGS", flags)
        .run()?;
    Ok(target_dir().join(host).join("release/workdir"))
}

pub(crate) fn archive() -> Result<PathBuf> {
    let (binary, dist) = (binary()?, target_dir().join("dist"));
    let name = format!("workdir-{}-{}", env!("CARGO_PKG_VERSION"), host()?);
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    for part in ["completions", "man"] {
        fs::create_dir_all(folder.join(part))?;
    }
    fs::copy(&binary, folder.join("workdir"))?;
    for file in ["README.md", "LICENSE"] {
        fs::copy(root().join(file), folder.join(file))?;
    }
    for (shell, file) in [("bash", "workdir.bash"), ("zsh", "_workdir"), ("fish", "workdir.fish")] {
        let script = Command::new(&binary).args(["completions", shell]).read()?;
        fs::write(folder.join("completions").join(file), script + "\n")?;
    }
    clap_mangen::generate_to(Cli::command(), folder.join("man"))?;
    let archive = dist.join(format!("{name}.tar.gz"));
    Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(&dist).arg(&name).run()?;
    Ok(archive)
}

fn host() -> Result<String> {
    Command::new("rustc").args(["--print", "host-tuple"]).read()
}
