//! The known checkouts, and finding a checkout by name.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

use crate::sandbox::{Sandbox, data};
use crate::sessions::claude;

const FILE: &str = "~/.coily/checkouts.tsv";

/// Every later release must open this file. Add a fixture for a new format; never edit this one.
#[test]
fn a_version_1_file_opens_whole() {
    let stored = data("checkouts-v1.tsv");
    for text in [&stored, &format!("\u{feff}{}", stored.replace('\n', "\r\n\r\n"))] {
        let sandbox = Sandbox::new();
        sandbox.repo("~/far/tool");
        sandbox.repo("~/far/100%\tx");
        sandbox.write(FILE, text);
        sandbox.write("~/t.jsonl", &claude("s", "/home/u/gone/oslo", "1", "Edit", "x"));
        sandbox.run("api", "path tool").assert_prints("/home/u/far/tool\n");
        let odd = sandbox.finish(sandbox.command("api", "path").arg("100%\tx"));
        odd.assert_prints("/home/u/far/100%\tx\n");
        assert_eq!(sandbox.rows("--from ~/t.jsonl"), ["tool medium 1 1"]);
    }
}

#[test]
fn names_work_from_anywhere_and_twins_can_be_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.worktree("~/x/y/z/fix", "api");
    sandbox.write("~/elsewhere/file", "");
    sandbox.run("api", "--session earlier");
    sandbox.run("~/elsewhere", "bind fix").assert_prints("/home/u/x/y/z/fix\n");
    sandbox.run("~/elsewhere", "path aip").assert_fails(2, "did you mean");

    sandbox.worktree("~/w/fix", "web");
    sandbox.run("web", "--session earlier");
    sandbox.run("~/elsewhere", "path fix").assert_fails(2, "such as `z/fix`");
    sandbox.run("~/elsewhere", "path web:fix").assert_prints("/home/u/w/fix\n");

    sandbox.repo("~/src/git.test/acme/cli");
    sandbox.write("~/.coily/workdir.toml", "workspace_roots = ['~/src']");
    sandbox.run("~/elsewhere", "path cli").assert_prints("/home/u/src/git.test/acme/cli\n");
}

#[test]
fn it_is_private_holds_no_credential_and_is_written_only_for_news() {
    let sandbox = Sandbox::new();
    sandbox.remote("api", "https://me:secret@git.test/acme/api.git?token=secret");
    assert!(!sandbox.run("api", "--json").out.contains("secret"));
    let text = sandbox.read(FILE);
    assert!(text.contains("\tgit.test/acme/api\t") && !text.contains("secret"), "{text}");
    assert_eq!(fs::metadata(sandbox.path(FILE)).unwrap().permissions().mode() & 0o777, 0o600);
    sandbox.run("api", "--session other");
    assert_eq!(sandbox.read(FILE), text);
}

#[test]
fn damage_is_a_warning_and_a_newer_format_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    sandbox.write(FILE, &(sandbox.read(FILE) + "junk\n"));
    assert_eq!(sandbox.run("web", "--json").json()["warnings"][0]["code"], "state-corrupt");
    assert_eq!(sandbox.read(FILE).lines().count(), 3);

    sandbox.write(FILE, "version: 2\n");
    sandbox.run("api", "--name --session other").assert_prints("api\n");
    assert_eq!(sandbox.read(FILE), "version: 2\n");
}

#[test]
fn it_keeps_the_latest_ten_thousand_and_drops_what_is_over_a_year_old() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    let first = sandbox.read(FILE);
    let now = first.trim_end().rsplit('\t').next().unwrap();
    let lines: String = (0..9_999).map(|number| format!("/r{number}\t/r\t\t{now}\n")).collect();
    sandbox.write(FILE, &format!("{first}/old\t/old\t\t1\n{lines}"));
    sandbox.run("web", "");
    let text = sandbox.read(FILE);
    assert!(text.lines().count() == 10_001 && text.contains("org/web") && !text.contains("/old"));
}

#[test]
fn a_killed_writer_leaves_a_whole_file() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    for step in 0..60 {
        let repo = format!("r{step}");
        sandbox.repo(&repo);
        let mut writer = sandbox.command(&repo, "").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(step * 150));
        writer.kill().and_then(|()| writer.wait()).unwrap();
        let text = sandbox.read(FILE);
        assert!(text.contains("org/api\t") && text.ends_with('\n'), "{text}");
    }
}

#[test]
fn a_crowded_folder_gives_its_own_repo_or_an_error_and_never_a_far_one() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    sandbox.repo("~/code/team/api");
    let crowd = |numbers: std::ops::Range<u32>| {
        for number in numbers {
            fs::File::create(sandbox.path(format!("~/code/f{number}"))).unwrap();
        }
    };
    crowd(0..5_000);
    sandbox.run("~/code", "path api").assert_prints("/home/u/code/team/api\n");
    fs::remove_dir_all(sandbox.path("~/code/team")).unwrap();
    sandbox.run("~/code", "path api").assert_prints("/home/u/projects/org/api\n");
    crowd(5_000..50_001);
    sandbox.run("~/code", "path api").assert_fails(2, "too many entries");
}

#[test]
fn path_takes_a_start_of_a_name_that_fits_one_repo() {
    let sandbox = Sandbox::new();
    for name in ["kiln", "kiln-old", "loom"] {
        sandbox.repo(name);
    }
    sandbox.run("loom", "path Loo").assert_prints("/home/u/projects/org/loom\n");
    sandbox.run("loom", "path KILN").assert_prints("/home/u/projects/org/kiln\n");
    sandbox.run("loom", "path kil").assert_fails(2, "kiln-old");
    sandbox.run("loom", "bind Loo").assert_fails(2, "did you mean");
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    fs::remove_file(sandbox.path(FILE)).unwrap();
    // A link to itself cannot be read even by root.
    std::os::unix::fs::symlink("checkouts.tsv", sandbox.path(FILE)).unwrap();
    assert_eq!(sandbox.run("web", "--json").json()["warnings"][0]["code"], "state-corrupt");
    assert!(sandbox.path(FILE).is_symlink());
}

#[test]
fn a_secret_that_an_earlier_release_stored_goes_at_the_next_write() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    let first = sandbox.read(FILE);
    let now = first.trim_end().rsplit('\t').next().unwrap();
    let old = format!("/a\t/a\tb.c/x&token=secret\t{now}\n/b\t/b\text/:sshpass -p secret\t{now}\n");
    sandbox.write(FILE, &format!("{first}{old}"));
    sandbox.run("web", "");
    let text = sandbox.read(FILE);
    assert!(text.ends_with(&format!("/a\t/a\t\t{now}\n/b\t/b\t\t{now}\n")), "{text}");
}

#[test]
fn a_temporary_clone_or_a_former_repo_does_not_spoil_a_name() {
    let sandbox = Sandbox::new();
    sandbox.write("~/elsewhere/file", "");
    for repo in ["~/code/kiln", "~/tmp/x/kiln", "~/old/kiln"] {
        sandbox.repo(repo);
        sandbox.run(repo, "");
    }
    fs::remove_dir_all(sandbox.path("~/old/kiln/.git")).unwrap();
    let mut command = sandbox.command("~/elsewhere", "path kiln");
    let found = sandbox.finish(command.env("TMPDIR", sandbox.path("~/tmp")));
    found.assert_prints("/home/u/code/kiln\n");
}

#[test]
fn a_project_tells_two_branches_of_one_name_apart() {
    let sandbox = Sandbox::new();
    for (tree, project) in [("one", "api"), ("two", "web")] {
        sandbox.worktree(&format!("~/trees/{tree}"), project);
        sandbox.write(&format!("{project}/.git/worktrees/{tree}/HEAD"), "ref: refs/heads/fix/it");
        sandbox.run(project, "");
    }
    sandbox.run("", "path fix/it").assert_fails(2, "several repos fit");
    sandbox.run("", "path api:fix/it").assert_prints("/home/u/trees/one\n");
    sandbox.run("", "path web:fix/it").assert_prints("/home/u/trees/two\n");
    sandbox.run("", "path web:fix").assert_prints("/home/u/trees/two\n");
    for words in ["path kiln:fix/it", "path api:fix/other", "bind api:fix/it"] {
        sandbox.run("", words).assert_fails(2, "no repo is named");
    }
}

#[test]
fn what_an_ambiguous_name_lists_can_be_typed_back() {
    let sandbox = Sandbox::new();
    // Each worktree has the name of another repo.
    for (tree, project) in [("web", "api"), ("api", "web")] {
        sandbox.worktree(&format!("~/my trees/{tree}"), project);
        sandbox.write(&format!("{project}/.git/worktrees/{tree}/HEAD"), "ref: refs/heads/fix");
        sandbox.run(project, "");
    }
    let error = sandbox.run("", "path fix").err;
    let go = |word: &str| {
        let line = format!("workdir path {}", sandbox.expand(word));
        sandbox.finish(sandbox.program("sh", "").args(["-c", &line])).out
    };
    let mut found: Vec<_> = error.lines().skip(2).map(go).collect();
    assert_eq!(Some(&go(error.split('`').nth(3).unwrap())), found.first(), "{error}");
    found.sort();
    assert_eq!(found, ["/home/u/my trees/api\n", "/home/u/my trees/web\n"]);
}

#[test]
fn a_name_with_combining_marks_is_shown_whole_and_found_in_either_form() {
    let names = [("cafe\u{301}s", "caf\u{e9}s"), ("no\u{eb}l", "noe\u{308}l"), ("हिन्दी", "हिन्दी")];
    for (on_disk, typed) in names {
        let sandbox = Sandbox::new();
        sandbox.repo(on_disk);
        sandbox.run(on_disk, "prompt").assert_prints(&format!("{on_disk}\n"));
        sandbox.run(on_disk, "");
        let path = format!("/home/u/projects/org/{on_disk}\n");
        let start = &typed[..typed.char_indices().last().unwrap().0];
        assert_eq!(sandbox.run("~", &format!("path {start}")).out, path);
        assert_eq!(sandbox.run("~", &format!("bind {typed}")).out, path);
    }
}

#[test]
fn a_start_that_fits_only_one_project_gives_its_main_checkout() {
    let sandbox = Sandbox::new();
    sandbox.worktree("api-fix", "api");
    sandbox.run("", "path ap").assert_prints("/home/u/projects/org/api\n");
    sandbox.repo("apps");
    sandbox.run("", "path ap").assert_fails(2, "several repos fit");
}
