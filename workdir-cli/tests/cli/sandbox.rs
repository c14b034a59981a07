//! A scratch home with `~/projects/org/api` (Cargo) and `~/projects/org/web` (npm).

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_workdir");

pub(crate) struct Sandbox {
    _scratch: TempDir,
    pub(crate) home: PathBuf,
}

/// A finished run, with the home folder shown as `/home/u`.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let sandbox =
            Self { home: scratch.path().canonicalize().unwrap().join("u"), _scratch: scratch };
        for (repo, manifest) in [("api", "Cargo.toml"), ("web", "package.json")] {
            sandbox.repo(repo);
            sandbox.write(&format!("{repo}/{manifest}"), "{}");
            sandbox.write(&format!("{repo}/src/main"), "");
        }
        sandbox
    }

    /// A name is relative to `~/projects/org`, unless it starts with `~`.
    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let name = name.as_ref();
        let path = name.strip_prefix("~").map_or_else(
            |_| self.home.join("projects/org").join(name),
            |rest| self.home.join(rest),
        );
        assert!(path.starts_with(&self.home), "{path:?} is outside the scratch home");
        path.components().collect()
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), self.expand(text)).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        self.contract(&fs::read(self.path(name)).unwrap())
    }

    /// Sets a repo's `origin`.
    pub(crate) fn remote(&self, name: &str, url: &str) {
        self.write(&format!("{name}/.git/config"), &format!("[remote \"origin\"]\nurl = {url}\n"));
    }

    pub(crate) fn repo(&self, name: impl AsRef<Path>) {
        let git = self.path(name).join(".git");
        for folder in ["objects", "refs"] {
            fs::create_dir_all(git.join(folder)).unwrap();
        }
        fs::write(git.join("HEAD"), "ref: refs/heads/main\n").unwrap();
    }

    /// A linked worktree of the repo `main`.
    pub(crate) fn worktree(&self, name: &str, main: &str) {
        let (tree, id) = (self.path(name), name.rsplit('/').next().unwrap());
        let own = format!("{main}/.git/worktrees/{id}");
        self.write(&format!("{own}/HEAD"), &format!("ref: refs/heads/{id}"));
        self.write(&format!("{own}/commondir"), "../..");
        self.write(&format!("{own}/gitdir"), &format!("{}/.git", tree.display()));
        self.write(&format!("{name}/.git"), &format!("gitdir: {}", self.path(own).display()));
    }

    /// A shell script that can be run.
    pub(crate) fn script(&self, name: &str, lines: &str) {
        self.write(name, &format!("#!/bin/sh\n{lines}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// The home folder, and a `PATH` that finds `~/bin` and the binary.
    pub(crate) fn environment(&self) -> [(&str, OsString); 3] {
        let path = std::env::var_os("PATH").unwrap();
        let folders = [self.path("~/bin"), Path::new(BINARY).parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&path));
        [
            ("HOME", self.home.clone().into()),
            ("PATH", std::env::join_paths(folders).unwrap()),
            ("LANG", "C.UTF-8".into()),
        ]
    }

    /// A program in `folder`, in the session named `test`.
    pub(crate) fn program(&self, program: impl AsRef<OsStr>, folder: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.environment())
            .env("WORKDIR_SESSION", "test")
            .current_dir(self.path(folder));
        command
    }

    pub(crate) fn command(&self, folder: impl AsRef<Path>, words: &str) -> Command {
        let mut command = self.program(BINARY, folder);
        command.args(words.split_whitespace());
        command
    }

    pub(crate) fn run(&self, folder: &str, words: &str) -> Ran {
        self.finish(&mut self.command(folder, words))
    }

    pub(crate) fn feed(&self, command: &mut Command, input: impl ToString) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(self.expand(&input.to_string()).as_bytes())
            .and_then(|()| file.rewind())
            .unwrap();
        self.finish(command.stdin(file))
    }

    pub(crate) fn finish(&self, command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        Ran {
            code: output.status.code().unwrap_or(-1),
            out: self.contract(&output.stdout),
            err: self.contract(&output.stderr),
        }
    }

    pub(crate) fn expand(&self, text: &str) -> String {
        text.replace("/home/u", self.home.to_str().unwrap())
    }

    pub(crate) fn contract(&self, bytes: &[u8]) -> String {
        String::from_utf8_lossy(bytes).replace(self.home.to_str().unwrap(), "/home/u")
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    pub(crate) fn json_or_null(&self) -> Value {
        if self.out.is_empty() { Value::Null } else { self.json() }
    }

    pub(crate) fn answer(&self) -> String {
        summary(&self.json())
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, code: i32, message: &str) {
        assert!(self.code == code && self.out.is_empty() && self.err.contains(message), "{self:?}");
    }

    #[track_caller]
    pub(crate) fn assert_prints(&self, out: &str) {
        assert_eq!((self.code, &*self.out, &*self.err), (0, out, ""));
    }
}

/// An answer as `NAME SOURCE BAND`.
pub(crate) fn summary(answer: &Value) -> String {
    let field = |name: &str| answer[name].as_str().unwrap();
    format!(
        "{} {} {}",
        field("path").rsplit('/').next().unwrap(),
        field("source"),
        field("confidence")
    )
}

/// Whether a program is installed. A test may skip a missing one, saying so, but never in CI.
pub(crate) fn has(program: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(program).is_file());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed");
        // Not `eprintln!`, which the harness hides when a test passes.
        writeln!(std::io::stderr(), "skipping a test: {program} is not installed").unwrap();
    }
    found
}

/// A file in `tests/data`.
pub(crate) fn data(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}
