//! `sessions`, for checkouts that have been removed or moved.

use std::fs;

use serde_json::json;

use crate::hook::ORG;
use crate::sandbox::Sandbox;
use crate::sessions::claude;

impl Sandbox {
    /// How a session that wrote in `folder` is filed.
    fn filed(&self, folder: &str) -> Vec<String> {
        self.write(
            "~/t.jsonl",
            &claude("s", self.path(folder).to_str().unwrap(), "1", "Edit", "x"),
        );
        self.rows("--from ~/t.jsonl")
    }
}

#[test]
fn a_worktree_that_was_seen_keeps_its_project() {
    let sandbox = Sandbox::new();
    sandbox.worktree("~/anywhere/oslo", "api");
    sandbox.run("~/anywhere/oslo", "");
    for folder in ["~/anywhere", "api/.git/worktrees"] {
        fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }
    assert_eq!(sandbox.filed("~/anywhere/oslo"), ["api medium 1 1"]);
}

#[test]
fn one_that_was_not_is_guessed_from_its_name() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    let folders = [
        "api-fix",
        "api.fix",
        "api.worktrees/fix",
        "~/.cursor/worktrees/api/abc",
        "~/.codex/worktrees/1a2b/api",
    ];
    for folder in folders {
        assert_eq!(sandbox.filed(folder), ["api low 1 1"], "{folder}");
    }
    assert_eq!(sandbox.filed("apiary"), ["- none 0 0"]);
}

#[test]
fn a_meta_repo_does_not_claim_what_it_merely_enclosed() {
    let sandbox = Sandbox::new();
    sandbox.repo("");
    sandbox.run("api", "");
    assert_eq!(sandbox.filed("api.worktrees/fix"), ["api low 1 1"]);
}

#[test]
fn a_renamed_clone_is_found_by_its_remote() {
    let sandbox = Sandbox::new();
    sandbox.remote("api", "https://git.test/acme/api.git");
    sandbox.run("api", "");
    fs::rename(sandbox.path("api"), sandbox.path("server")).unwrap();
    sandbox.run("server", "");
    assert_eq!(sandbox.filed("api"), ["server medium 1 1"]);

    let git = json!({"repository_url": "git@git.test:acme/api"});
    let meta = json!({
        "type": "session_meta", "payload": {"id": "c", "cwd": format!("{ORG}/old"), "git": git},
    });
    sandbox.write("~/codex.jsonl", &meta.to_string());
    assert_eq!(sandbox.rows("--from ~/codex.jsonl"), ["server medium 0 0"]);
}

#[test]
fn the_config_can_say_where_a_folder_went() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.coily/workdir.toml", "[moved]\n'/workspaces/app' = '~/projects/org/web'");
    sandbox.write("~/t.jsonl", &claude("s", "/workspaces/app/src", "1", "Edit", "x"));
    assert_eq!(sandbox.rows("--from ~/t.jsonl"), ["web medium 1 1"]);
}

#[test]
fn a_folder_that_another_project_took_over_keeps_its_old_sessions_apart() {
    let sandbox = Sandbox::new();
    sandbox.remote("api", "https://git.test/acme/api");
    sandbox.run("api", "");
    fs::rename(sandbox.path("api"), sandbox.path("server")).unwrap();
    sandbox.repo("api");
    sandbox.remote("api", "https://git.test/other/api");
    sandbox.run("api", "--session later");
    assert_eq!(sandbox.filed("api"), ["api low 1 1"]);
    sandbox.run("server", "");
    assert_eq!(sandbox.filed("api"), ["server medium 1 1"]);
}

#[test]
fn a_logged_remote_that_differs_counts_only_against_a_later_clone() {
    let sandbox = Sandbox::new();
    sandbox.remote("api", "https://git.test/acme/renamed");
    let filed_at = |time: &str| {
        let git = json!({"repository_url": "git@git.test:acme/api"});
        let payload = json!({"id": "c", "cwd": format!("{ORG}/api"), "git": git});
        let meta = json!({"type": "session_meta", "timestamp": time, "payload": payload});
        sandbox.write("~/codex.jsonl", &meta.to_string());
        sandbox.rows("--from ~/codex.jsonl")
    };
    assert_eq!(filed_at("2020-01-01T00:00:00Z"), ["api low 0 0"]);
    if sandbox.path("api/.git").metadata().unwrap().created().is_ok() {
        assert_eq!(filed_at("2200-01-01T00:00:00Z"), ["api medium 0 0"]);
    }
}

#[test]
fn a_worktree_is_filed_under_a_main_checkout_whose_git_folder_is_elsewhere() {
    let sandbox = Sandbox::new();
    let script = "git init --separate-git-dir ~/store app && cd app &&
        git -c user.name=a -c user.email=a@b commit --allow-empty -m first &&
        git worktree add ../oslo && workdir && cd ../oslo && workdir";
    assert_eq!(sandbox.finish(sandbox.program("sh", "").args(["-c", script])).code, 0);
    assert_eq!(sandbox.filed("oslo"), ["app medium 1 1"]);
    fs::remove_dir_all(sandbox.path("oslo")).unwrap();
    assert_eq!(sandbox.filed("oslo"), ["app medium 1 1"]);
}

#[test]
fn sessions_that_logged_different_remotes_in_one_gone_folder_each_go_by_their_own() {
    let sandbox = Sandbox::new();
    let gone = format!("{ORG}/old");
    for project in ["api", "web"] {
        sandbox.remote(project, &format!("https://git.test/acme/{project}"));
        sandbox.run(project, "");
        let git = json!({"repository_url": format!("https://git.test/acme/{project}")});
        let meta =
            json!({"type": "session_meta", "payload": {"id": project, "cwd": gone, "git": git}});
        sandbox.write(&format!("~/logs/{project}.jsonl"), &meta.to_string());
    }
    sandbox.write("~/logs/without.jsonl", &claude("without", &gone, "1", "Edit", "x"));
    assert_eq!(sandbox.rows("--from ~/logs"), ["api medium 0 0", "web medium 0 0", "- none 0 0"]);
}
