//! Installs workdir in each supported way, and runs its main job from a scratch home.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::dist;
use crate::tools::{CRATES, Home, Run, cargo, host, package_name, root, target_dir};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run() -> Result<()> {
    let home = Home::new()?;
    home.repo("org/api")?;
    home.write("org/api/src/", "")?;
    from_git(&home)?;
    from_archive(&home)?;
    from_packages(&home)
}

/// This installs the last commit, not the working tree.
fn from_git(home: &Home) -> Result<()> {
    let url = format!("file://{}", root().display());
    // The archive proves the optimised build, which takes minutes.
    let mut install = cargo("install --quiet --locked --debug workdir-cli --git");
    install.arg(url).arg("--root").arg(home.path.join("git")).arg("--target-dir").arg(target_dir());
    install.current_dir(&home.path).run()?;
    names_the_repo(home, &home.path.join("git/bin/workdir"), "cargo install --git")
}

fn from_archive(home: &Home) -> Result<()> {
    home.write("archive/", "")?;
    home.command("tar", "archive")
        .args(["--strip-components=1", "-xzf"])
        .arg(dist::archive(&host()?)?)
        .run()?;
    for file in ["man/workdir.1", "completions/_workdir"] {
        ensure!(home.path.join("archive").join(file).is_file(), "the archive has no {file}");
    }
    names_the_repo(home, &home.path.join("archive/workdir"), "the archive")
}

/// Unpacks the crates as they would be published, and builds the CLI and a new crate from them.
fn from_packages(home: &Home) -> Result<()> {
    cargo("package --quiet --locked --allow-dirty --no-verify --workspace --exclude xtask")
        .run()?;
    let mut patches = String::from("[patch.crates-io]\n");
    for name in CRATES.map(package_name) {
        let package = target_dir().join(format!("package/{name}-{VERSION}.crate"));
        // Fresh times, or cargo would take these for sources that it has already built.
        home.command("tar", "").arg("-xmzf").arg(package).run()?;
        if name != "workdir-cli" {
            patches += &format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n");
        }
    }
    home.write(".cargo/config.toml", &patches)?;
    let build = |folder: &str| {
        cargo("build --quiet --target-dir")
            .arg(target_dir().join("packaged"))
            .current_dir(home.path.join(folder))
            .run()
    };
    let built = |name| target_dir().join("packaged/debug").join(name);

    build(&format!("workdir-cli-{VERSION}"))?;
    names_the_repo(home, &built("workdir"), "the packaged CLI")?;
    home.write(
        "consumer/src/main.rs",
        include_str!("../../workdir-signals/examples/own_signal.rs"),
    )?;
    // Lint has checked each feature alone.
    let manifest = format!(
        "[package]\nname = \"consumer\"\nedition = \"2024\"\n\
         [dependencies]\nworkdir-signals = \"{VERSION}\"\n"
    );
    home.write("consumer/Cargo.toml", &manifest)?;
    build("consumer")?;
    names_the_repo(home, &built("consumer"), "a new crate")
}

fn names_the_repo(home: &Home, program: &Path, way: &str) -> Result<()> {
    let answer = Command::read(&mut home.command(program, "org/api/src"))?;
    ensure!(
        Path::new(answer.trim_end_matches(" (git)")) == home.path.join("org/api"),
        "{way} answered {answer}"
    );
    println!("{way}: ok");
    Ok(())
}
