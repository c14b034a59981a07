//! Git's settings, with the real git and hg as judges.
#![cfg(test)]
#![cfg(unix)]

use std::ffi::OsString;
use std::os::unix::fs::chown;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use workdir_core::{Checkout, Locator, Request};
use workdir_locator::{FileSystem, Options, normalize_remote};

struct World {
    _scratch: TempDir,
    top: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl World {
    fn new(script: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        let variables = vec![
            ("HOME", top.clone().into()),
            ("PATH", std::env::var_os("PATH").unwrap()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
        ];
        let world = Self { _scratch: scratch, top, variables };
        world.run(script).unwrap();
        world
    }

    /// What the script prints, if it succeeds.
    fn run(&self, script: &str) -> Option<String> {
        let mut shell = Command::new("sh");
        shell.env_clear().envs(self.variables.clone()).current_dir(&self.top);
        let output = shell.args(["-ec", script]).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn checkout(&self, folder: &str) -> Checkout {
        let request = Request::new(self.top.join(folder)).with_vars(self.variables.clone());
        FileSystem::new(Options::default()).standing_in(request.cwd(), &request).unwrap()
    }

    #[track_caller]
    fn trusts(&self, folder: &str, expected: bool) {
        assert_eq!(self.run(&format!("git -C {folder} status")).is_some(), expected, "git");
        assert_eq!(self.checkout(folder).is_healthy(), expected);
    }
}

#[test]
fn a_remote_is_read_through_includes_and_rewritten() {
    let world = World::new(
        "git init -q a; git -C a config include.path more
         git config -f a/.git/more remote.origin.url fg:ada/kiln
         git config --global url.https://short.test/.insteadOf fg
         git config --global 'includeIf.gitdir:~/a/.path' work
         git config -f work url.https://forge.test/.insteadOf fg:",
    );
    let url = world.run("git -C a remote get-url origin").unwrap();
    assert_eq!(normalize_remote(&url).unwrap(), "forge.test/ada/kiln");
    assert_eq!(world.checkout("a").remote(), Some("forge.test/ada/kiln"));
}

#[test]
fn a_checkout_that_is_marked_bare_is_weak_and_keeps_its_worktrees() {
    let world = World::new(
        "git init -q a; cd a; touch f; git add f
         git -c user.name=u -c user.email=u@example.test commit -qm f
         git worktree add -q tree; git config core.bare true",
    );
    world.trusts("a", false);
    world.trusts("a/tree", true);
    assert_eq!(world.checkout("a/tree").main(), world.top.join("a"));
}

#[test]
fn hg_ignores_gits_ceiling() {
    let mut world = World::new("mkdir -p a/.hg a/src");
    world.variables.push(("GIT_CEILING_DIRECTORIES", world.top.join("a").into()));
    assert_eq!(world.checkout("a/src").root(), world.top.join("a"));
    if world.run("command -v hg").is_some() {
        assert_eq!(world.run("cd a/src; hg root").map(PathBuf::from), Some(world.top.join("a")));
    }
}

#[test]
fn another_users_repo_is_trusted_when_git_trusts_it() {
    let mut world = World::new("git init -q --separate-git-dir store a");
    if chown(world.top.join("a/.git"), Some(54321), None).is_err() {
        eprintln!("skipping: only root can give a file away");
        return;
    }
    world.trusts("a", false);
    for (entry, expected) in [
        ("~/a/*", false),
        ("~/*", true),
        ("~root/../../..$PWD/a", true),
        ("%(prefix)/../../../../../..$PWD/a", true),
        ("", false),
    ] {
        world.run(&format!("git config --global safe.directory \"{entry}\"")).unwrap();
        world.trusts("a", expected);
    }
    let passed = r#"git -c safe.directory="$PWD/a" -c 'alias.p=!printenv GIT_CONFIG_PARAMETERS' p"#;
    world.variables.push(("GIT_CONFIG_PARAMETERS", world.run(passed).unwrap().into()));
    world.trusts("a", true);
}

#[test]
fn an_unknown_extension_counts_from_version_1_on() {
    let world = World::new("git init -q a; git -C a config extensions.glaze true");
    world.trusts("a", true);
    world.run("git -C a config core.repositoryFormatVersion 1").unwrap();
    world.trusts("a", false);
}
