//! Git is the judge: layouts are built with real git, and it must agree with every answer.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
use workdir_signals::{Checkout, Confidence, Request, Source, Workdir};

struct Tree {
    _scratch: TempDir,
    top: PathBuf,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Tree {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        let variables = vec![("HOME", top.join("home")), ("GIT_CONFIG_NOSYSTEM", "1".into())];
        Self { _scratch: scratch, top, variables }
    }

    fn try_git(&self, folder: &Path, words: &[&str]) -> Option<String> {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).envs(self.variables.clone());
        git.args([
            "-c",
            "user.name=u",
            "-c",
            "user.email=u@example.test",
            "-c",
            "protocol.file.allow=always",
        ]);
        let output = git.args(words).current_dir(self.top.join(folder)).output().unwrap();
        output
            .status
            .success()
            .then(|| String::from_utf8(output.stdout).unwrap().trim_end().to_owned())
    }

    #[track_caller]
    fn git(&self, folder: impl AsRef<Path>, words: &[&str]) {
        assert!(self.try_git(folder.as_ref(), words).is_some(), "git {words:?}");
    }

    fn repo(&self, path: &str, options: &[&str]) {
        self.git("", &[&["init", path], options].concat());
        self.git(path, &["commit", "--allow-empty", "-m", "first"]);
    }

    /// The checkout, if workdir is as sure of it as git would be.
    fn checkout(&self, folder: impl AsRef<Path>) -> Option<Checkout> {
        let request = Request::new(self.top.join(folder)).with_vars(self.variables.clone());
        let answer = Workdir::builder().build_for(&request).unwrap().resolve(&request);
        answer
            .checkout_at_least(Confidence::Medium)
            .ok()?
            .cloned()
            .filter(|_| answer.source() == Source::GIT)
    }

    /// The root, the main checkout and any superproject.
    fn describe(&self, folder: &str) -> String {
        let checkout = self.checkout(folder).unwrap();
        let paths = [Some(checkout.root()), Some(checkout.main()), checkout.superproject()]
            .into_iter()
            .flatten();
        paths
            .map(|path| path.strip_prefix(&self.top).unwrap().to_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Folder,
    Repo,
    Sha256,
    Separate,
    Worktree,
    Submodule,
    Link,
    Redirected,
}

const KINDS: [Kind; 8] = [
    Kind::Folder,
    Kind::Repo,
    Kind::Sha256,
    Kind::Separate,
    Kind::Worktree,
    Kind::Submodule,
    Kind::Link,
    Kind::Redirected,
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn agrees_with_git_on_healthy_layouts(
        nodes in prop::collection::vec((any::<Index>(), prop::sample::select(&KINDS[..])), 1..7),
        ceiling in any::<Option<Index>>(),
    ) {
        let mut tree = Tree::new();
        tree.repo("seed", &[]);
        let seed = tree.top.join("seed").display().to_string();
        let mut folders = vec![tree.top.clone()];
        for (number, (parent, kind)) in nodes.iter().enumerate() {
            let parent = parent.get(&folders).clone();
            let (path, store) =
                (parent.join(format!("n {number}")), tree.top.join(format!("store{number}")));
            let (text, store_text) = (path.to_str().unwrap(), store.to_str().unwrap());
            match kind {
                Kind::Folder => {}
                Kind::Repo => tree.repo(text, &[]),
                Kind::Sha256 => tree.repo(text, &["--object-format=sha256"]),
                Kind::Separate => tree.repo(text, &["--separate-git-dir", store_text]),
                Kind::Worktree => tree.git("seed", &["worktree", "add", "--detach", text]),
                // Outside a suitable repo git refuses, and this is one more plain folder.
                Kind::Submodule => drop(
                    tree.try_git(&parent, &["submodule", "add", &seed, &format!("n {number}")]),
                ),
                Kind::Link => std::os::unix::fs::symlink(folders.last().unwrap(), &path).unwrap(),
                Kind::Redirected => {
                    tree.repo(text, &[]);
                    fs::create_dir(&store).unwrap();
                    tree.git(text, &["config", "core.worktree", store_text]);
                }
            }
            fs::create_dir_all(path.join("src")).unwrap();
            folders.extend([path.join("src"), path]);
        }
        tree.variables.extend(
            ceiling.map(|ceiling| ("GIT_CEILING_DIRECTORIES", ceiling.get(&folders).clone())),
        );
        for folder in &folders {
            let expected =
                tree.try_git(folder, &["rev-parse", "--show-toplevel"]).map(PathBuf::from);
            prop_assert_eq!(
                tree.checkout(folder).map(|checkout| checkout.root().to_owned()),
                expected,
                "in {:?}",
                folder
            );
            if let Some(checkout) = tree.checkout(folder) {
                let branch = tree.try_git(folder, &["symbolic-ref", "--short", "HEAD"]);
                prop_assert_eq!(checkout.branch(), branch.as_deref(), "in {:?}", folder);
            }
        }
    }
}

#[test]
fn knows_main_checkouts_superprojects_and_the_insides_of_git_folders() {
    let tree = Tree::new();
    tree.repo("app", &[]);
    tree.repo("lib", &[]);
    tree.git("app", &["worktree", "add", "--detach", "../wt"]);
    tree.git("app", &["submodule", "add", "../lib", "deps/lib"]);
    tree.git("", &["clone", "--bare", "app", "bare.git"]);
    tree.git("bare.git", &["worktree", "add", "--detach", "../bare-wt"]);
    let cases = [
        ("app/.git/refs", "app app"),
        ("wt", "wt app"),
        ("app/.git/worktrees/wt", "wt app"),
        ("app/deps/lib", "app/deps/lib app/deps/lib app"),
        ("app/.git/modules/deps/lib/refs", "app/deps/lib app/deps/lib app"),
        ("bare.git/refs", "bare.git bare.git"),
        ("bare-wt", "bare-wt bare.git"),
    ];
    for (folder, expected) in cases {
        assert_eq!(tree.describe(folder), expected, "in {folder}");
    }
}

#[test]
fn another_users_repo_is_weak_unless_it_is_listed() {
    let tree = Tree::new();
    tree.repo("theirs/app", &[]);
    if std::os::unix::fs::chown(tree.top.join("theirs/app"), Some(54_321), None).is_err() {
        // Only root can give a folder away. CI's user can become root.
        if std::env::var_os("CI").is_none() {
            return eprintln!("skipped: this test needs root");
        }
        let mut chown = Command::new("sudo");
        chown.args(["-n", "chown", "54321"]).arg(tree.top.join("theirs/app"));
        assert!(chown.status().unwrap().success());
    }
    let top = tree.top.display();
    let cases = [
        (String::new(), false),
        (format!("directory = {top}/theirs/app"), true),
        (format!("directory = {top}/theirs/*"), true),
        ("directory = *".to_owned(), true),
        ("directory = *\ndirectory =".to_owned(), false),
        (format!("directory = {top}/theirs"), false),
    ];
    fs::create_dir(tree.top.join("home")).unwrap();
    fs::write(tree.top.join("home/.gitconfig"), "[include]\npath = ~/safe").unwrap();
    for (entries, is_trusted) in cases {
        fs::write(tree.top.join("home/safe"), format!("[safe]\n{entries}\n")).unwrap();
        assert_eq!(tree.checkout("theirs/app").is_some(), is_trusted, "{entries}");
    }
}

#[test]
fn agrees_with_git_on_the_project_the_remote_and_the_branch() {
    let tree = Tree::new();
    tree.repo("app", &["-b", "feature/x"]);
    tree.git("app", &["worktree", "add", "-b", "fix", "../wt"]);
    tree.git("", &["clone", "--bare", "app", "box/.bare"]);
    tree.git("box/.bare", &["worktree", "add", "../main", "fix"]);
    tree.git("app", &["remote", "add", "origin", "x"]);
    let urls =
        ["git@git.test:a/b.git", "ssh://git@git.test:22/a/b", "https://u:p@GIT.test/a/b.git/"];
    for url in urls {
        tree.git("app", &["remote", "set-url", "origin", url]);
        assert_eq!(tree.checkout("wt").unwrap().remote(), Some("git.test/a/b"), "{url}");
    }
    for (folder, project) in [("app", "app"), ("wt", "app"), ("box/main", "box")] {
        let (checkout, git) = (tree.checkout(folder).unwrap(), |words: &[&str]| {
            tree.try_git(folder.as_ref(), words).unwrap()
        });
        let list = git(&["worktree", "list", "--porcelain"]);
        assert_eq!(list.lines().next().unwrap(), format!("worktree {}", checkout.main().display()));
        assert_eq!(checkout.branch().unwrap(), git(&["branch", "--show-current"]));
        assert_eq!(checkout.project(), project);
    }
}
