//! Checks the code for the platforms that this machine is not.

use std::path::Path;

use anyhow::Result;

use crate::tools::{Run, cargo, program, works};

/// Each target, and the C compiler that SQLite and Zstandard need for it.
const TARGETS: [(&str, &str); 2] =
    [("aarch64-apple-darwin", "oa64-clang"), ("x86_64-pc-windows-gnu", "x86_64-w64-mingw32-gcc")];

pub(crate) fn run() -> Result<()> {
    for (target, compiler) in TARGETS {
        let library =
            program("rustc", &format!("--print target-libdir --target {target}")).read()?;
        if !Path::new(&library).is_dir() {
            println!("{target}: not checked; `rustup target add {target}` installs its toolchain");
            continue;
        }
        let mut clippy = if works(&mut program(compiler, "--version")) {
            cargo("clippy --workspace --all-targets --all-features")
        } else if works(&mut program("cargo-zigbuild", "--version")) {
            program("cargo-zigbuild", "clippy --workspace --all-targets --all-features")
        } else {
            println!(
                "{target}: without {compiler} or cargo-zigbuild, only the default library is \
                 checked"
            );
            cargo("clippy -p workdir-signals")
        };
        clippy.args(["--locked", "--target", target, "--", "-D", "warnings"]).run()?;
        println!("{target}: ok");
    }
    Ok(())
}
