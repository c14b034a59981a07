//! Installs workdir in each supported way, and runs its main job from a scratch home.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::dist;
use crate::tools::{CRATES, Home, Run, cargo, host, package_name, root, target_dir};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run() -> Result<()> {
    let home = Home::new()?;
    home.repo("org/api")?;
    home.write("org/api/src/", "")?;
    from_git(&home)?;
    from_archive(&home)?;
    from_wheel(&home)?;
    from_packages(&home)
}

/// This installs the last commit, not the working tree.
fn from_git(home: &Home) -> Result<()> {
    let url = format!("file://{}", root().display());
    // The archive proves the optimised build, which takes minutes.
    let mut install = cargo("install --quiet --locked --debug workdir-cli --git");
    install
        .arg(&url)
        .arg("--root")
        .arg(home.path.join("git"))
        .arg("--target-dir")
        .arg(target_dir());
    install.current_dir(&home.path).run()?;
    names_the_repo(home, &home.path.join("git/bin/workdir"), "cargo install --git")?;
    run_examples(home, "git-host", &format!("{{ git = {url:?} }}"))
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

fn from_wheel(home: &Home) -> Result<()> {
    let wheels = home.path.join("wheels");
    dist::wheel(&host()?, &wheels)?;
    let install = || {
        let mut uv = home.command("uv", "");
        uv.args("tool install --quiet --offline --no-index --force workdir-cli".split(' '));
        uv.arg("--find-links").arg(&wheels).run()
    };
    install()?;
    let program = home.path.join(".local/bin/workdir");
    home.command(&program, "").args(["setup", "claude"]).run()?;
    // An upgrade makes the tool's environment afresh, and so does this.
    install()?;
    denies_through_settings(home)?;
    names_the_repo(home, &program, "uv tool install")
}

/// Runs the hook that `setup` wrote, on an install at the parent folder.
fn denies_through_settings(home: &Home) -> Result<()> {
    let settings: Value =
        serde_json::from_slice(&fs::read(home.path.join(".claude/settings.json"))?)?;
    let hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str();
    let payload = json!({
        "session_id": "s", "cwd": home.path.join("org"), "hook_event_name": "PreToolUse",
        "tool_name": "Bash", "tool_input": {"command": "npm install"},
    });
    home.write("payload.json", &payload.to_string())?;
    let mut shell = home.command("sh", "org");
    shell.args(["-c", hook.context("setup wrote no hook for calls")?]);
    let reply = shell.stdin(fs::File::open(home.path.join("payload.json"))?).read()?;
    ensure!(reply.contains(r#""deny""#), "the installed hook replied {reply:?}");
    Ok(())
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
    build(home, &format!("workdir-cli-{VERSION}"))?;
    names_the_repo(home, &built("workdir"), "the packaged CLI")?;
    run_examples(home, "packaged-host", &format!("\"{VERSION}\""))
}

/// Every build outside the checkout shares one folder, so that dependencies are compiled once.
fn build(home: &Home, folder: &str) -> Result<()> {
    cargo("build --quiet --target-dir")
        .arg(target_dir().join("packaged"))
        .current_dir(home.path.join(folder))
        .run()
}

fn built(program: &str) -> PathBuf {
    target_dir().join("packaged/debug").join(program)
}

/// Builds the examples as a new crate that takes the library from `source`, and runs each.
fn run_examples(home: &Home, name: &str, source: &str) -> Result<()> {
    for example in ["coily", "every_band", "own_signal"] {
        let path = root().join(format!("workdir-signals/examples/{example}.rs"));
        home.write(&format!("{name}/src/bin/{example}.rs"), &fs::read_to_string(path)?)?;
    }
    // Lint has checked each feature alone.
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n\
         [dependencies]\nworkdir-signals = {source}\n"
    );
    home.write(&format!("{name}/Cargo.toml"), &manifest)?;
    build(home, name)?;

    let tree =
        cargo("tree --prefix none -e normal,build").current_dir(home.path.join(name)).read()?;
    for package in tree.lines().filter_map(|line| line.split(' ').next()) {
        ensure!(!["cc", "hyper", "reqwest"].contains(&package), "{name} builds {package}");
    }

    names_the_repo(home, &built("own_signal"), &format!("own_signal in {name}"))?;
    let band = home.command(built("every_band"), "org/api/src").read()?;
    let repo = band.trim_start_matches("acting on ").split(", because ").next().map(Path::new);
    ensure!(repo == Some(&home.path.join("org/api")), "every_band in {name} answered {band}");
    let coily = |verb: &[&str]| {
        home.command(built("coily"), "org").env("WORKDIR_SESSION", name).args(verb).read()
    };
    coily(&["bind", "api"])?;
    let answer = coily(&["where"])?;
    let repo = answer.strip_suffix(" (binding)").map(Path::new);
    ensure!(repo == Some(&home.path.join("org/api")), "coily in {name} answered {answer}");
    coily(&["run", "git", "--version"])?;
    coily(&["unbind"])?;
    println!("every_band and coily in {name}: ok");
    Ok(())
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
