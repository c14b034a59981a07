//! `status`.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::hook::{ORG, call, with};
use crate::log::stray;
use crate::sandbox::Sandbox;

fn edit(sandbox: &Sandbox, who: Value, repo: &str, file: &str) {
    let edit = call("PreToolUse", "Write", json!({"file_path": format!("{ORG}/{repo}/{file}")}));
    sandbox.hook(with(with(edit, json!({"cwd": format!("{ORG}/{repo}")})), who));
    sandbox.write(&format!("{repo}/{file}"), "new");
}

fn session(id: &str) -> Value {
    json!({"session_id": id})
}

/// The lines without their ages, which depend on how fast the test runs.
fn status(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let out = sandbox.run(folder, "status").out;
    assert!(out.lines().all(|line| line.width() <= 80 && !line.contains(char::is_control)));
    let timeless = |line: &str| {
        let (line, mark) = line.strip_suffix("  pinned").map_or((line, ""), |it| (it, " pinned"));
        let line = line.trim_end();
        let has_age = line.ends_with(" ago") || line.ends_with("just now");
        let line = if has_age { line.rsplit_once("  ").unwrap().0 } else { line };
        line.trim_end().to_owned() + mark
    };
    out.lines().map(timeless).collect()
}

#[test]
fn an_empty_board_says_what_would_appear() {
    let sandbox = Sandbox::new();
    assert_eq!(
        status(&sandbox, "api"),
        [
            "Here: ~/projects/org/api (medium, by git)",
            "",
            "No running shell or agent is using a repo now. Each checkout in use will appear",
            "here, with its branch, its uncommitted files and who is in it.",
            "If one is missing, run `workdir doctor`.",
            "",
            "Guard, last 24 hours: nothing",
        ]
    );
    assert_eq!(sandbox.run("api", "status --json").json()["checkouts"], json!([]));
}

#[test]
fn the_board_shows_who_is_where() {
    let sandbox = Sandbox::new();
    sandbox.worktree("api-fix", "api");
    edit(&sandbox, session("019b2c3d-1111"), "api", "a");
    edit(&sandbox, session("019b2c3d-2222"), "api", "new/b");
    edit(&sandbox, session("5c1324cf-3af0"), "api-fix", "a");
    stray(&sandbox, "5c1324cf-3af0", "a", "1");
    assert_eq!(
        status(&sandbox, "api")[2..],
        [
            "PROJECT         BRANCH              UNCOMMITTED  PATH",
            "api             main                4 files      ~/projects/org/api",
            "  claude        019b2c3d-2",
            "  claude        019b2c3d-1",
            "  ! more than one session writes here",
            "api             api-fix             1 file       ~/projects/org/api-fix",
            "  claude        5c1324cf",
            "",
            "Guard, last 24 hours: 1 denied (workdir log)",
        ]
    );
    assert!(!sandbox.path("api/.git/index").exists());
}

#[test]
fn a_subagents_checkout_is_shown_under_its_session() {
    let sandbox = Sandbox::new();
    edit(&sandbox, session("test"), "api", "a");
    edit(&sandbox, json!({"agent_id": "helper"}), "web", "a");
    let board = sandbox.run("", "status --json").json();
    assert_eq!(board["checkouts"][1]["project"], "web");
    assert_eq!(board["checkouts"][1]["sessions"][0]["session_id"], "test");
}

#[test]
fn a_git_that_fails_or_hangs_leaves_only_its_own_count_unknown() {
    for fault in ["exit 1", "exec sleep 600"] {
        let sandbox = Sandbox::new();
        edit(&sandbox, session("a"), "api", "a");
        edit(&sandbox, session("b"), "web", "a");
        sandbox.script("~/bin/git", &format!("[ -e Cargo.toml ] && {fault}\nprintf '?? a\\0'"));
        let rows = &sandbox.run("", "status --json").json()["checkouts"];
        assert_eq!(json!([rows[0]["uncommitted"], rows[1]["uncommitted"]]), json!([null, 1]));
    }
}

#[test]
fn hostile_names_are_escaped_and_fit() {
    let sandbox = Sandbox::new();
    let name = format!("\x1b[2J{}\n", "窯".repeat(40));
    sandbox.repo(&name);
    sandbox.write(&format!("{name}/.git/HEAD"), &format!("ref: refs/heads/{}\n", "枝".repeat(30)));
    edit(&sandbox, session("\x07id"), &name, "a");
    let lines = status(&sandbox, &name);
    assert_eq!(
        lines[..5],
        [
            "Here: …窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯窯\\n (medium, by git)",
            "",
            "PROJECT         BRANCH              UNCOMMITTED  PATH",
            "\\u{1b}[2J窯窯…  枝枝枝枝枝枝枝枝…   1 file       …窯窯窯窯窯窯窯窯窯窯窯窯窯窯\\n",
            "  claude        \\u{7}id",
        ]
    );
}

#[test]
fn every_one_of_many_sessions_is_listed_and_can_be_pinned() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api");
    let state = sandbox.read("~/.coily/session/test.yaml");
    for number in 1..5000 {
        sandbox.write(&format!("~/.coily/session/s{number}.yaml"), &state);
    }
    let board = sandbox.run("", "status --json").json();
    assert_eq!(board["checkouts"][0]["sessions"].as_array().unwrap().len(), 5000);
    let files = std::fs::read_dir(sandbox.path("~/.coily/session")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let last = names.filter_map(|name| Some(name.strip_suffix(".yaml")?.to_owned())).last();
    assert_eq!(sandbox.run("", &format!("unbind --to {}", last.unwrap())).code, 0);
}

#[test]
fn a_session_is_marked_under_every_checkout_that_it_has_pinned() {
    let sandbox = Sandbox::new();
    sandbox.repo("docs");
    edit(&sandbox, session("5c1324cf-3af0"), "docs", "a");
    sandbox.run("", "bind api --to 5c");
    sandbox.run("", "bind --add web --to 5c");
    assert_eq!(
        status(&sandbox, "")[3..9],
        [
            "api             main                2 files      ~/projects/org/api",
            "  claude        5c1324cf pinned",
            "docs            main                1 file       ~/projects/org/docs",
            "  claude        5c1324cf",
            "web             main                2 files      ~/projects/org/web",
            "  claude        5c1324cf pinned",
        ]
    );
    let rows = &sandbox.run("", "status --json").json()["checkouts"];
    assert_eq!(
        [0, 1, 2].map(|row| rows[row]["sessions"][0]["pinned"] == true),
        [true, false, true]
    );
}

#[test]
fn pins_are_inherited_unless_a_nearer_shell_has_unbound() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api web --session outer");
    let write = |id, state| {
        sandbox.write(&format!("~/.coily/session/{id}.yaml"), &format!("version: 1\n{state}\n"));
    };
    write("unbound", "detached: true");
    write("heir", "agent: {shells: [outer]}");
    write("cut-off", "agent: {shells: [unbound, outer]}");
    let rows = &sandbox.run("", "status --json").json()["checkouts"];
    for row in [0, 1] {
        let sessions = rows[row]["sessions"].as_array().unwrap();
        let mut ids: Vec<_> =
            sessions.iter().map(|it| it["session_id"].as_str().unwrap()).collect();
        ids.sort_unstable();
        assert_eq!(ids, ["heir", "outer"]);
    }
}

#[test]
fn every_table_prints_the_start_of_an_id_that_bind_takes() {
    let sandbox = Sandbox::new();
    sandbox.worktree("api-fix", "api");
    let id = "019b2c3d-1111-7000-8000-000000000001";
    edit(&sandbox, session(id), "api-fix", "a");
    stray(&sandbox, id, "a", "1");
    // This one is live, but is in no checkout and has no entry in the log.
    sandbox.write("~/.coily/session/019b2c3d-1122.yaml", "version: 1\n");
    for verb in ["status", "log", "sessions --live"] {
        let out = sandbox.run("", verb).out;
        assert!(out.split_whitespace().any(|word| word == "019b2c3d-111"), "{out}");
        assert!(out.lines().all(|line| line.width() <= 80), "{out}");
    }
    assert_eq!(sandbox.run("", "bind web --to 019b2c3d-111").code, 0);
    assert_eq!(sandbox.run("", &format!("--json --session {id}")).answer(), "web binding high");
}

#[test]
fn an_agent_that_has_only_started_is_shown_where_it_started() {
    let sandbox = Sandbox::new();
    let start = json!({"session_id": "new", "cwd": format!("{ORG}/api/src")});
    sandbox.hook(with(crate::hook::event("SessionStart"), start));
    let row = &sandbox.run("", "status --json").json()["checkouts"][0];
    assert_eq!([&row["project"], &row["sessions"][0]["session_id"]], ["api", "new"]);
}
