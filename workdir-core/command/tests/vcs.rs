//! Git's four kinds of change, for jj and gh too.
#![cfg(test)]
#![cfg(unix)]

use std::path::Path;

use workdir_command::{Change, Invocation, VcsCall};

fn read(command: &str) -> VcsCall {
    Invocation::new(Path::new("/r"), command.split(' ')).effects().vcs.unwrap()
}

#[test]
fn each_subcommand_has_its_kind() {
    #[rustfmt::skip]
    let cases: &[(Change, &[&str])] = &[
        (Change::Nothing, &["git config a.b", "git config --type bool a.b", "git stash list",
            "git config --global a.b c", "git push -n", "git fetch", "git clean -nd",
            "git apply --check a", "git branch -vv", "jj log", "gh pr view 1"]),
        (Change::Unknown, &["git alias", "gh pr merge https://forge.test/1"]),
        (Change::Shared, &["git push", "git branch -D a", "git tag v1", "git remote add a b",
            "git config a.b c", "git stash drop", "git stash clear", "git worktree add a",
            "git worktree prune", "git worktree remove a", "jj git push", "gh pr create"]),
        (Change::Landing, &["git merge a", "git pull --ff-only", "git cherry-pick a"]),
        (Change::Changing, &["git add -A", "git -C a commit -m -h", "git rebase a", "git rm a",
            "git stash pop", "git restore --staged a", "git reset --soft a", "git switch a",
            "git checkout -b a b", "git checkout a", "jj new", "gh pr checkout 1"]),
        (Change::Discarding, &["git reset --hard", "git restore a", "git restore -SW a",
            "git checkout -- a", "git checkout .", "git checkout main a", "git switch -f a",
            "git clean -fd", "git stash", "git stash push -m a", "git worktree remove --force a",
            "jj restore", "gh pr checkout -f 1"]),
    ];
    for (change, commands) in cases {
        for command in *commands {
            assert_eq!(read(command).change, *change, "{command}");
        }
    }
}

#[test]
fn branches_are_told_from_paths() {
    for (command, branch, paths) in [
        ("git switch -c a b", Some("a"), ""),
        ("git checkout -q a", Some("a"), ""),
        ("git checkout a b c", None, "b c"),
        ("git checkout a -- b", None, "b"),
        ("git restore -s a b", None, "b"),
        ("git stash push -m a b", None, "b"),
    ] {
        let vcs = read(command);
        let named: Vec<_> = vcs.pathspecs.iter().filter_map(|word| word.as_str()).collect();
        assert_eq!((vcs.new_branch.as_deref(), &*named.join(" ")), (branch, paths), "{command}");
    }
}

#[test]
fn a_forced_removal_belongs_to_the_worktree_that_it_takes() {
    assert_eq!(read("git worktree remove -f ../w").repositories, [Path::new("/w")]);
    assert_eq!(read("git worktree remove ../w").repositories, [Path::new("/r")]);
}
