//! When `run` stays, moves and refuses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::sandbox::{Ran, Sandbox, has};

fn run_text(sandbox: &Sandbox, folder: &str, text: &str) -> Ran {
    sandbox.finish(sandbox.command(folder, "run -- sh -c").arg(text))
}

#[track_caller]
fn assert_moves(ran: &Ran) {
    assert!(ran.code == 0 && ran.err.starts_with("workdir: running in"), "{ran:?}");
}

#[test]
fn a_writer_moves_only_to_a_pin() {
    let sandbox = Sandbox::new();
    sandbox.run("web", "");
    for text in
        ["rm -r src", "rm \"$X\"", "ls | xargs rm", "ls > a", "npx rimraf src", "git checkout src"]
    {
        let ran = run_text(&sandbox, "", text);
        ran.assert_fails(125, "not pinned");
        ran.assert_fails(125, "cd /home/u/projects/org/web");
    }
    sandbox.run("", "bind web");
    assert_moves(&sandbox.run("", "run -- rm -r src"));
    assert!(!sandbox.path("web/src").exists());
}

#[test]
fn a_word_that_would_change_its_meaning_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.md", "");
    symlink(sandbox.path("~"), sandbox.path("web/out")).unwrap();
    sandbox.run("", "bind web");
    for text in
        ["rm notes.md", "rm *.md", "echo > notes.md", "tool --in=notes.md", "env -C api rm a"]
    {
        run_text(&sandbox, "", text).assert_fails(125, "if you mean that path");
    }
    for text in ["rm ../a", "touch out/a", "dd of=../a", "tool -o../a", "uv run tool ../a"] {
        run_text(&sandbox, "", text).assert_fails(125, "out of the repo");
    }
    for text in ["rm \"$X\"", "eval \"$X\"", "fish -c ls", "echo 'a"] {
        run_text(&sandbox, "", text).assert_fails(125, "cannot be worked out");
    }
}

#[test]
fn only_a_reader_leaves_another_checkout() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind web");
    assert_eq!(sandbox.run("api", "run -- cat package.json").out, "{}");
    for words in ["npm test", "touch a", "make", "awk 1 a"] {
        sandbox.run("api", &format!("run -- {words}")).assert_fails(125, "another checkout");
    }
}

#[test]
fn the_top_of_a_meta_repo_is_a_parent() {
    let sandbox = Sandbox::new();
    sandbox.repo("");
    sandbox.run("", "bind ./web");
    assert_eq!(sandbox.run("", "run -- touch a").code, 0);
    assert!(sandbox.path("web/a").exists() && !sandbox.path("a").exists());
}

#[test]
fn a_writer_that_finds_its_own_way_stays() {
    let sandbox = Sandbox::new();
    sandbox.run("web", "");
    run_text(&sandbox, "", "cd web && rm src/main").assert_prints("");
    assert!(!sandbox.path("web/src/main").exists());
}

#[test]
fn what_the_guard_would_stop_is_refused_after_a_move_too() {
    let sandbox = Sandbox::new();
    sandbox.write("web/pnpm-lock.yaml", "");
    sandbox.script("~/bin/npm", "");
    sandbox.run("web", "");
    for folder in ["web", ""] {
        sandbox.run(folder, "run -- npm install").assert_fails(125, "pnpm");
    }
}

#[test]
fn a_pin_fences_a_weak_checkout_and_a_folder_of_checkouts() {
    let sandbox = Sandbox::new();
    sandbox.write("moved/.git", "gitdir: /gone\n");
    sandbox.repo("old/a/b/loom");
    sandbox.write("scratch/a", "");
    sandbox.run("", "bind web");
    for text in ["touch ../moved/a", "rm -r ../old", "rm -r ../old/*", "mv ../old ../new"] {
        run_text(&sandbox, "web", text).assert_fails(125, "web is pinned");
    }
    run_text(&sandbox, "web", "rm -r ../scratch").assert_prints("");
}

/// Every file and folder of the projects, apart from git's own.
fn snapshot(top: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            if entry.file_name() == ".git" {
                continue;
            }
            if entry.file_type().unwrap().is_dir() {
                folders.push(entry.path());
            }
            let name = entry.path().strip_prefix(top).unwrap().to_owned();
            found.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    found
}

/// The paths that `act` changes in a fresh copy of `template`. The copy lies deep enough that no
/// generated word leads out of the scratch home.
fn changes(template: &Sandbox, act: impl FnOnce(&Sandbox)) -> BTreeSet<PathBuf> {
    let sandbox = Sandbox::new();
    let top = sandbox.path("~/projects");
    fs::remove_dir_all(&top).unwrap();
    let mut copy = sandbox.program("cp", "~");
    assert!(copy.arg("-RP").arg(template.path("~/projects")).arg(&top).status().unwrap().success());
    let before = snapshot(&top);
    act(&sandbox);
    let after = snapshot(&top);
    let all = before.keys().chain(after.keys());
    all.filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
}

/// Two real repos with uncommitted work, and bystanders around them.
fn template() -> Sandbox {
    let sandbox = Sandbox::new();
    for repo in ["api", "web"] {
        sandbox.write(&format!("{repo}/notes"), "old");
        let text = "git init -q --template= && git add . && \
                    git -c user.name=u -c user.email=u@example.com commit -qm first";
        assert!(sandbox.program("sh", repo).args(["-c", text]).status().unwrap().success());
        for file in ["notes", "draft", "build/a"] {
            sandbox.write(&format!("{repo}/{file}"), "new");
        }
    }
    for file in ["notes", "shared/a", "../notes", "../api/notes"] {
        sandbox.write(file, "bystander");
    }
    symlink("../shared", sandbox.path("web/out")).unwrap();
    sandbox
}

#[test]
fn a_command_changes_only_what_its_words_name_or_the_pinned_repo() {
    if !has("git") {
        return;
    }
    let commands = vec![
        "rm -rf @",
        "touch @",
        "cp /dev/null @",
        "mv @ moved",
        "find @ -delete",
        "dd if=/dev/null of=@",
        "sort /dev/null --output=@",
        "git clean -fdq",
        "git reset -q --hard",
        "git checkout @",
        "sh: echo x > @",
        "sh: cd src && rm -rf @",
        "sh: cd web && rm -rf @",
        "sh: echo @ | xargs rm -rf",
        "sh: rm -rf \"$TARGET\"",
        "sh: rm -rf @*",
    ];
    let words = vec![
        "build",
        "draft",
        "fresh",
        "src/main",
        "build/a",
        "notes",
        "../notes",
        "../api/notes",
        "out/a",
        "web/draft",
    ];
    let folders = vec!["", "", "", "", "api", "web/src", "shared"];
    let cases = (select(commands), select(words), select(folders), prop::bool::weighted(0.7));
    let (template, mut runner) = (template(), TestRunner::deterministic());
    let (mut ran, mut moved, mut refused) = (0, 0, 0);
    for _ in 0..120 {
        let (command, word, folder, is_pinned) = cases.new_tree(&mut runner).unwrap().current();
        let line = command.replace('@', word);
        let argv = match line.strip_prefix("sh: ") {
            Some(text) => vec!["sh", "-c", text],
            None => line.split(' ').collect(),
        };
        let mut has_moved = false;
        let changed = changes(&template, |sandbox| {
            assert_eq!(sandbox.run("web", if is_pinned { "bind ." } else { "" }).code, 0);
            let done =
                sandbox.finish(sandbox.command(folder, "run --").args(&argv).env("TARGET", word));
            has_moved = done.err.contains("running in");
            refused += usize::from(done.code == 125);
        });
        if changed.is_empty() {
            continue;
        }
        ran += 1;
        moved += usize::from(has_moved);
        let meant = changes(&template, |sandbox| {
            sandbox.finish(sandbox.program(argv[0], folder).args(&argv[1..]).env("TARGET", word));
        });
        for path in changed.difference(&meant) {
            assert!(
                is_pinned && path.starts_with("org/web"),
                "`{line}` in {folder:?} changed {path:?}"
            );
        }
    }
    assert!(
        ran >= 25 && moved >= 15 && refused >= 25,
        "{ran} ran, {moved} moved, {refused} refused"
    );
}
