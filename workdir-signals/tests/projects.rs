//! Which checkouts are one project, in layouts that real git and Mercurial build.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use workdir_signals::{Checkout, Confidence, Request, Workdir};

const GIT_CONFIG: &str = "[user]\nname = u\nemail = u@example.test\n\
                          [init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n";

struct Tree {
    _scratch: TempDir,
    top: PathBuf,
}

impl Tree {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        fs::create_dir(top.join("home")).unwrap();
        fs::write(top.join("home/.gitconfig"), GIT_CONFIG).unwrap();
        fs::write(top.join("home/.hgrc"), "[extensions]\nshare =\n").unwrap();
        Self { _scratch: scratch, top }
    }

    #[track_caller]
    fn run(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        shell.env("HOME", self.top.join("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = shell.args(["-ec", script]).current_dir(&self.top).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn checkout(&self, folder: &str) -> Checkout {
        let request =
            Request::new(self.top.join(folder)).with_vars([("HOME", self.top.join("home"))]);
        let answer = Workdir::builder().build_for(&request).unwrap().resolve(&request);
        answer.checkout_at_least(Confidence::Medium).unwrap().unwrap().clone()
    }

    /// Each list is one project, with its main checkout first.
    #[track_caller]
    fn has_projects(&self, projects: &[&[&str]]) {
        let folders = projects.concat();
        for project in projects {
            for folder in *project {
                let checkout = self.checkout(folder);
                let is_linked = *folder != project[0];
                assert_eq!(checkout.is_worktree(), is_linked, "{folder}");
                for name in &folders {
                    let other = self.checkout(name);
                    assert_eq!(
                        checkout.shares_project_with(&other),
                        project.contains(name),
                        "{folder} {name}"
                    );
                    assert_eq!(
                        checkout.is_worktree_of(&other),
                        is_linked && *name == project[0],
                        "{folder} {name}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_main_checkout_with_a_separate_git_folder_is_one_project_with_its_worktrees() {
    let tree = Tree::new();
    tree.run(
        "git init --separate-git-dir store.git app; git -C app commit --allow-empty -m first
         git -C app worktree add ../one; git -C app worktree add ../two
         git clone --separate-git-dir other-store app clone; git -C clone worktree add ../three",
    );
    tree.has_projects(&[&["app", "one", "two"], &["clone", "three"]]);
}

#[test]
fn a_submodule_is_another_project_in_each_worktree_of_its_superproject() {
    let tree = Tree::new();
    tree.run(
        "git init lib; git -C lib commit --allow-empty -m first
         git init app; git -C app submodule add ../lib; git -C app commit -m first
         git -C app worktree add ../one; git -C one submodule update --init",
    );
    tree.has_projects(&[&["app", "one"], &["app/lib"], &["one/lib"], &["lib"]]);
}

#[test]
fn an_hg_share_is_a_worktree_while_it_shares_a_store() {
    if Command::new("hg").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "hg is not installed");
        return eprintln!("skipping a test: hg is not installed");
    }
    let tree = Tree::new();
    tree.run("hg init app; hg share app one; hg share --relative one two; hg clone app clone");
    tree.has_projects(&[&["app", "one", "two"], &["clone"]]);
    assert_eq!(tree.checkout("two").main(), tree.top.join("app"));
    tree.run("hg -R one unshare");
    tree.has_projects(&[&["app", "two"], &["one"]]);
    tree.run("rm -r app/.hg");
    tree.has_projects(&[&["two"], &["one"]]);
}

#[test]
fn only_the_checkout_with_the_conflict_is_merging() {
    let tree = Tree::new();
    tree.run(
        "git init app; cd app; echo base >a; git add a; git commit -m base; git worktree add ../one
         echo ours >a; git commit -am ours; cd ../one; echo theirs >a; git commit -am theirs",
    );
    let cases = [
        ("merge", "merge --abort"),
        ("merge --squash", "reset --merge"),
        ("cherry-pick", "cherry-pick --abort"),
        ("rebase --merge", "rebase --abort"),
        ("rebase --apply", "rebase --abort"),
    ];
    for (folder, other, branch) in [("app", "one", "one"), ("one", "app", "main")] {
        let (checkout, other) = (tree.checkout(folder), tree.checkout(other));
        for (start, end) in cases {
            tree.run(&format!("! git -C {folder} {start} {branch}"));
            assert!(checkout.is_merging() && !other.is_merging(), "{start} in {folder}");
            tree.run(&format!("git -C {folder} {end}"));
            assert!(!checkout.is_merging(), "{end} in {folder}");
        }
    }
}
