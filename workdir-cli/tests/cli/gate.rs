//! The gate from the command line, `run`, and agreement with the real managers.

use std::os::unix::process::ExitStatusExt;

use crate::sandbox::{Sandbox, has};

#[test]
fn run_starts_in_the_sessions_repo_and_becomes_the_command() {
    let sandbox = Sandbox::new();
    sandbox.run("web", "");
    let ran = sandbox.run("", "run -- pwd");
    assert_eq!(ran.out, "/home/u/projects/org/web\n");
    assert_eq!(ran.err, "workdir: running in ~/projects/org/web\n");
    sandbox.run("", "run --quiet printenv PWD").assert_prints("/home/u/projects/org/web\n");
    sandbox.run("api/src", "run -- pwd").assert_prints("/home/u/projects/org/api/src\n");
    let ran =
        sandbox.feed(sandbox.command("", "run -q -- sh -c").arg("cat; echo e >&2; exit 9"), "in");
    assert_eq!((ran.code, &*ran.out, &*ran.err), (9, "in", "e\n"));
    assert_eq!(
        sandbox.command("", "run -- sh -c").arg("kill -PIPE $$").status().unwrap().signal(),
        Some(13)
    );
    sandbox.run("", "run -- no-such-program").assert_fails(127, "cannot run");
    sandbox.run("", "run -- ./package.json").assert_fails(126, "cannot run");
}

#[test]
fn run_leaves_a_command_that_finds_its_own_way() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    let script = "pwd; exit; npm --prefix web test";
    sandbox
        .finish(sandbox.command("", "run -- sh -c").arg(script))
        .assert_prints("/home/u/projects/org\n");
}

#[test]
fn when_run_refuses_the_command_has_not_started() {
    let sandbox = Sandbox::new();
    let run = |folder, flags: &str, script: &str| {
        sandbox.finish(
            sandbox
                .command(folder, &format!("run {flags} -- sh -c"))
                .arg(format!("touch ~/started; {script}")),
        )
    };
    run("", "", "true").assert_fails(125, "is not in a repo");
    run("api", "--min none", "npm i").assert_fails(125, "~/projects/org/web has one");
    sandbox.run("", "bind web");
    run("", "", "cd ~ && npm i").assert_fails(125, "outside this session's repo");
    run("api", "", "git commit -m x").assert_fails(125, "another checkout");
    run("web", "", "git -C ../api commit -m x").assert_fails(125, "pinned");
    assert!(!sandbox.path("~/started").exists());
}

#[test]
fn quoting_any_gated_command_for_echo_makes_it_exempt() {
    let sandbox = Sandbox::new();
    let outcome = |text: &str| {
        sandbox.finish(sandbox.command("api", "--json --command").arg(text)).json()["gate"]
            ["outcome"]
            .clone()
    };
    for text in ["npm i", "true && $(npm i)", "`uv sync`", "sh -c \"go build\""] {
        assert_eq!(
            [outcome(text), outcome(&format!("echo '{text}'"))],
            ["mismatch", "exempt"],
            "{text}"
        );
    }
}

#[test]
fn the_manifest_is_the_one_that_cargo_reports() {
    let sandbox = Sandbox::new();
    sandbox.write("api/Cargo.toml", "[workspace]\nmembers = ['crates/*']");
    sandbox.write("api/crates/a/Cargo.toml", "[package]\nname = 'a'");
    sandbox.write("api/crates/a/src/lib.rs", "");
    sandbox.write("Cargo.toml", "[workspace]");
    for (folder, flags) in [
        ("api/src", ""),
        ("api/crates/a/src", ""),
        ("api", "--manifest-path crates/a/Cargo.toml"),
        ("web", ""),
    ] {
        let real = sandbox.finish(
            sandbox
                .program(env!("CARGO"), folder)
                .arg("locate-project")
                .args(flags.split_whitespace()),
        );
        let gate = &sandbox.run(folder, &format!("--json -- cargo check {flags}")).json()["gate"];
        assert_eq!(gate["manifest"], real.json()["root"], "in {folder}");
        assert_eq!(gate["outcome"], if folder == "web" { "mismatch" } else { "match" });
    }
}

#[test]
fn the_manifest_is_the_one_that_npm_reports() {
    let sandbox = Sandbox::new();
    if !has("npm") {
        return;
    }
    sandbox.write("web/package.json", r#"{"workspaces": ["packages/*"]}"#);
    for package in ["web/packages/a/", "web/tool/", ""] {
        sandbox.write(&format!("{package}package.json"), "{}");
    }
    for folder in ["web/src", "web/packages/a", "web/tool", "api/src"] {
        let real =
            sandbox.finish(sandbox.program("npm", folder).args(["prefix", "--no-update-notifier"]));
        let gate = &sandbox.run(folder, "--json -- npm install").json()["gate"];
        assert_eq!(gate["manifest"], format!("{}/package.json", real.out.trim()), "in {folder}");
    }
}

#[test]
fn git_counts_as_the_repo_that_its_variables_name() {
    let sandbox = Sandbox::new();
    sandbox.worktree("fix", "api");
    let outcome = |folder, git_dir, words| {
        let mut command = sandbox.command(folder, &format!("--json -- {words}"));
        let ran = sandbox.finish(command.env("GIT_DIR", sandbox.path(git_dir)));
        ran.json()["gate"]["outcome"].clone()
    };
    sandbox.run("", "bind web");
    assert_eq!(outcome("web", "api/.git", "git commit"), "mismatch");
    assert_eq!(outcome("web", "api/.git", "env -u GIT_DIR git commit"), "exempt");
    assert_eq!(outcome("api", "web/.git", "git tag a"), "exempt");
    assert_eq!(outcome("api", "web/.git", "git reset --hard"), "mismatch");
    sandbox.run("", "bind ./fix");
    assert_eq!(outcome("fix", "api/.git/worktrees/fix", "git commit"), "exempt");
}
