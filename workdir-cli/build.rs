//! Link settings that shorten start-up, which is most of the time that a call takes.
//! They are here, and not in `.cargo/config.toml`, so that `cargo install` gets them too.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_glibc =
        variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    // Whoever passes flags of their own, as a distribution does, has chosen how to link.
    if !is_native_glibc
        || variable("PROFILE") != "release"
        || !variable("CARGO_ENCODED_RUSTFLAGS").is_empty()
    {
        return;
    }
    // At a fixed address, the loader has no tables to relocate.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // With the unwinder built in, there is one shared library fewer to load.
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output();
    let archive = found
        .map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned())
        .unwrap_or_default();
    if Path::new(&archive).is_absolute() {
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
}
