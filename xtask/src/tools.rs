//! Running other programs, and making repos.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

pub(crate) fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub(crate) fn host() -> Result<String> {
    Command::new("rustc").args(["--print", "host-tuple"]).read()
}

/// Whether a command can be started, and succeeds.
pub(crate) fn works(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// A program at the top of the workspace, with these words.
pub(crate) fn program(name: impl AsRef<OsStr>, words: &str) -> Command {
    let mut command = Command::new(name);
    command.args(words.split_whitespace()).current_dir(root());
    command
}

/// cargo, at the top of the workspace, with these words.
pub(crate) fn cargo(words: &str) -> Command {
    program(std::env::var_os("CARGO").unwrap_or("cargo".into()), words)
}

pub(crate) trait Run {
    fn run(&mut self) -> Result<()>;
    /// Runs it and returns its output, without the last newline.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output = self
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot start {self:?}"))?;
        ensure!(output.status.success(), "{self:?} failed: {}", output.status);
        Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
    }
}

/// A scratch home folder.
pub(crate) struct Home {
    _folder: TempDir,
    pub(crate) path: PathBuf,
}

impl Home {
    pub(crate) fn new() -> Result<Self> {
        let folder = TempDir::new()?;
        let path = dunce::canonicalize(folder.path())?.join("home");
        fs::create_dir(&path)?;
        Ok(Self { _folder: folder, path })
    }

    /// Writes a file, or makes a folder if the name ends in a slash.
    pub(crate) fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path.join(name);
        if name.ends_with('/') {
            return Ok(fs::create_dir_all(path)?);
        }
        fs::create_dir_all(path.parent().context("a file needs a folder")?)?;
        Ok(fs::write(path, text)?)
    }

    /// The least that git accepts as a repo.
    pub(crate) fn repo(&self, name: &str) -> Result<()> {
        self.write(&format!("{name}/.git/objects/"), "")?;
        self.write(&format!("{name}/.git/refs/"), "")?;
        self.write(&format!("{name}/.git/HEAD"), "ref: refs/heads/main\n")
    }

    /// The least that git accepts as a linked worktree of the repository in `git_dir`.
    pub(crate) fn worktree(&self, name: &str, git_dir: &str) -> Result<()> {
        let (home, id) = (self.slashed(), name.replace('/', "-"));
        let own = format!("{git_dir}/worktrees/{id}");
        self.write(&format!("{own}/HEAD"), &format!("ref: refs/heads/{id}\n"))?;
        self.write(&format!("{own}/commondir"), "../..\n")?;
        self.write(&format!("{own}/gitdir"), &format!("{home}/{name}/.git\n"))?;
        self.write(&format!("{name}/.git"), &format!("gitdir: {home}/{own}\n"))
    }

    /// Its path with forward slashes, which need no escape in any format.
    pub(crate) fn slashed(&self) -> String {
        self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// A program run in `folder`, with only this home and the `PATH` in its environment.
    pub(crate) fn command(&self, program: impl AsRef<Path>, folder: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env_clear()
            .env("HOME", &self.path)
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.current_dir(self.path.join(folder));
        command
    }
}

/// The folder of each crate that is published.
pub(crate) const CRATES: [&str; 20] = [
    "workdir-core",
    "workdir-core/command",
    "workdir-core/command/shell",
    "workdir-core/os",
    "workdir-session/process",
    "workdir-session/profiles",
    "workdir-session/work",
    "workdir-session/board",
    "workdir-core/locator",
    "workdir-gate",
    "workdir-gate/checkout",
    "workdir-recall",
    "workdir-session",
    "workdir-session/agents",
    "workdir-session/agents/json",
    "workdir-session/hook",
    "workdir-session/view",
    "workdir-session/setup",
    "workdir-signals",
    "workdir-cli",
];

/// A nested crate is named after its own folder alone.
pub(crate) fn package_name(folder: &str) -> String {
    match folder.rsplit_once('/') {
        Some((_, name)) => format!("workdir-{name}"),
        None => folder.to_owned(),
    }
}
