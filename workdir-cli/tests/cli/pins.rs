//! A pin holds or says that it does not, and no doubtful memory is medium.

use std::fs;

use serde_json::{Value, json};

use crate::hook::{ORG, call, event, with};
use crate::sandbox::{Sandbox, has};
use crate::terminal::Terminal;

fn edit(file: &str) -> Value {
    call("PreToolUse", "Edit", json!({"file_path": format!("{ORG}/{file}")}))
}

#[test]
fn a_pin_does_not_expire_while_its_shell_lives() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "bash --norc");
    terminal.enter("export WORKDIR_SESSION=test; workdir bind web");
    let age = || {
        let state = fs::File::open(sandbox.path("~/.coily/session/test.yaml")).unwrap();
        state.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    age();
    assert_eq!(sandbox.run("api", "--json --no-record").answer(), "web binding high");
    drop(terminal);
    age();
    assert_eq!(sandbox.run("api", "--json --no-record").answer(), "api git medium");
}

#[test]
fn a_shell_that_a_foreground_job_opens_keeps_the_pin() {
    let sandbox = Sandbox::new();
    if !cfg!(target_os = "linux") || !has("script") {
        return;
    }
    let mut terminal = Terminal::open(&sandbox, "bash --norc");
    terminal.enter("workdir bind web");
    terminal.type_until("PS1=in''ner script -qc 'env PS1=in''ner bash --norc' /dev/null", "inner");
    assert_eq!(terminal.answer("workdir --json"), "web binding high");
}

#[test]
fn a_pinned_folder_that_is_no_longer_the_checkout_is_none() {
    let sandbox = Sandbox::new();
    sandbox.worktree("api/trees/fix", "api");
    sandbox.run("", "bind api/trees/fix");
    fs::remove_file(sandbox.path("api/trees/fix/.git")).unwrap();
    assert_eq!(sandbox.run("", "--json").answer(), "fix binding none");
    let told = sandbox.hook(edit("api/a")).json();
    assert!(told["systemMessage"].as_str().unwrap().contains("no longer a checkout"), "{told}");

    sandbox.write("api/.claude/worktrees/old/file", "");
    let mut command = sandbox.command("", "--json");
    command.env("COILY_PRIMARY_DIR", "api/.claude/worktrees/old");
    assert_eq!(sandbox.finish(&mut command).answer(), "old env none");
}

#[test]
fn gits_variables_lower_any_answer_that_they_override() {
    let sandbox = Sandbox::new();
    let ask = |git_dir: &str| {
        sandbox.finish(sandbox.command("", "--json").env("GIT_DIR", sandbox.path(git_dir))).answer()
    };
    sandbox.run("api", "");
    assert_eq!(ask("web/.git"), "api sticky low");
    sandbox.run("", "bind api");
    assert_eq!([ask("web/.git"), ask("api/.git")], ["api binding low", "api binding high"]);
}

#[test]
fn a_bind_that_the_variable_would_outrank_pins_nothing() {
    let sandbox = Sandbox::new();
    let mut bind = sandbox.command("", "bind api");
    sandbox.finish(bind.env("COILY_PRIMARY_DIR", "web")).assert_fails(2, "COILY_PRIMARY_DIR");
    assert_eq!(sandbox.run("web", "--json").answer(), "web git medium");
}

#[test]
fn state_that_may_hide_a_pin_is_told_of_before_it_is_replaced() {
    let (sandbox, state) = (Sandbox::new(), "~/.coily/session/test.yaml");
    sandbox.write(state, "junk");
    sandbox.run("api", "visit");
    assert_eq!(sandbox.read(state), "junk");
    assert_eq!(sandbox.run("api", "--json").answer(), "api git low");
    assert_eq!(sandbox.run("api", "--json").answer(), "api git medium");

    for text in ["junk", "version: 2"] {
        sandbox.write(state, text);
        let told = sandbox.hook(event("UserPromptSubmit")).json();
        assert!(told["systemMessage"].as_str().unwrap().contains("test.yaml"), "{told}");
    }
    assert_eq!(sandbox.read(state), "version: 2");

    fs::remove_file(sandbox.path(state)).unwrap();
    std::os::unix::fs::symlink("test.yaml", sandbox.path(state)).unwrap();
    assert_eq!(sandbox.run("api", "--json").answer(), "api git low");
    sandbox.run("", "bind web").assert_fails(3, "cannot read");
    assert!(sandbox.path(state).is_symlink());
}

#[test]
fn a_job_with_no_shell_above_it_may_share_its_pin() {
    let sandbox = Sandbox::new();
    if !cfg!(target_os = "linux") || !has("setsid") {
        return;
    }
    // The fork makes an orphan, so that no shell or agent of the machine is above the job.
    let script = "sleep 0.2; workdir bind web >/dev/null; workdir prompt; cd api; workdir prompt";
    let mut job = sandbox.program("setsid", "");
    job.env_remove("WORKDIR_SESSION").args(["--fork", "sh", "-c", script]);
    sandbox.finish(&mut job).assert_prints("=web\n=web?\n");
}

#[test]
fn a_subagents_shell_is_not_given_its_parents_repo() {
    let sandbox = Sandbox::new();
    let by_subagent = |payload| with(payload, json!({"agent_id": "sub"}));
    let ask = call("PreToolUse", "Bash", json!({"command": "workdir"}));
    sandbox.hook(edit("api/a"));
    sandbox.hook(by_subagent(edit("web/a")));
    sandbox.hook(by_subagent(ask.clone()));
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky low");
    sandbox.hook(ask);
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky medium");
}

#[test]
fn work_in_a_weak_checkout_puts_the_old_repo_in_doubt() {
    let sandbox = Sandbox::new();
    sandbox.write("moved/.git", "gitdir: /gone");
    let moves: [&dyn Fn(); 3] = [
        &|| drop(sandbox.run("moved", "visit")),
        &|| drop(sandbox.run("", "touch --write moved/a")),
        &|| drop(sandbox.hook(edit("moved/a"))),
    ];
    for step in moves {
        sandbox.run("api", "visit");
        assert_eq!(sandbox.run("", "--json").answer(), "api sticky medium");
        step();
        assert_eq!(sandbox.run("", "--json").answer(), "api sticky low");
    }
}

#[test]
fn a_named_agents_hook_and_shell_give_one_answer() {
    let sandbox = Sandbox::new();
    let payload = with(edit("web/a"), json!({"session_id": "its-own-id"}));
    sandbox.feed(&mut sandbox.command("", "hook"), payload);
    assert_eq!(sandbox.run("", "--json").answer(), "web sticky medium");
}

fn is_denied(sandbox: &Sandbox, payload: Value) -> bool {
    let mut hook = sandbox.command("~", "hook --guard");
    sandbox.feed(hook.env_remove("WORKDIR_SESSION"), payload).out.contains("\"deny\"")
}

#[test]
fn a_pin_of_several_repos_answers_where_you_stand_and_fences_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.repo("other");
    sandbox.worktree("web-fix", "web");
    sandbox.run("", "bind api");
    sandbox.run("", "bind --add web web");
    for (folder, repo) in [("", "api"), ("other", "api"), ("web/src", "web"), ("web-fix", "web")] {
        let answer = sandbox.run(folder, "--json");
        assert_eq!(answer.answer(), format!("{repo} binding high"));
        assert_eq!(answer.json()["pins"], json!([format!("{ORG}/api"), format!("{ORG}/web")]));
    }
    assert!(!is_denied(&sandbox, edit("web/a")));
    assert!(is_denied(&sandbox, edit("other/a")));
    sandbox.run("", "bind --export api web").assert_fails(2, "holds one repo");

    fs::remove_dir_all(sandbox.path("api")).unwrap();
    assert_eq!(sandbox.run("", "--json").answer(), "api binding none");
    assert!(is_denied(&sandbox, edit("other/a")));
}

#[test]
fn adding_prints_the_whole_pin_and_warns_if_there_was_none() {
    let sandbox = Sandbox::new();
    let first = sandbox.run("", "bind --add api");
    assert!(first.err.contains("no other repo is pinned"), "{}", first.err);
    sandbox.run("", "bind --add web").assert_prints(&format!("{ORG}/api\n{ORG}/web\n"));
}

#[test]
fn a_live_session_is_named_by_a_unique_start_of_its_id() {
    let sandbox = Sandbox::new();
    for id in ["ab", "abc1", "abc2"] {
        sandbox.run("", &format!("bind api --session {id}"));
    }
    sandbox.run("", "bind web --to abc").assert_fails(2, "abc2 (in ~/projects/org/api)");
    sandbox.run("", "unbind --to x").assert_fails(2, "abc1 (in ~/projects/org/api)");
    assert_eq!(sandbox.run("", "bind --add web --to ab").code, 0);
    assert_eq!(sandbox.run("", "unbind --to abc1").code, 0);
    assert!(sandbox.run("", "explain --session a").err.contains("did you mean `ab"));
    assert_eq!(sandbox.run("", "explain --session ab").err, "");
    for (id, count) in [("ab", 2), ("abc1", 0), ("abc2", 1), ("test", 0)] {
        let answer = sandbox.run("", &format!("--json --session {id}")).json();
        assert_eq!(answer["pins"].as_array().unwrap().len(), count, "{id}");
    }
}

#[test]
fn an_agent_may_change_its_own_pin_but_not_the_persons() {
    let sandbox = Sandbox::new();
    let denies =
        |line: &str| is_denied(&sandbox, call("PreToolUse", "Bash", json!({"command": line})));
    sandbox.run("", "bind web");
    assert!(!denies("workdir unbind"));
    sandbox.run("", "bind api --to te --session person");
    // Pinning the same repo again leaves it the person's.
    sandbox.run("", "bind api");
    for words in ["unbind", "unbind", "bind web", "bind --add web", "-C web bind", "unbind --to t"]
    {
        assert!(denies(&format!("workdir {words}")), "{words}");
    }
    for words in ["bind api", "-C api bind --add", "unbind --help", "unbind --session x", "repos"] {
        assert!(!denies(&format!("workdir {words}")), "{words}");
    }
    sandbox.write("~/.coily/workdir.toml", "[guard.levels]\nlifts-pin = \"off\"\n");
    assert!(!denies("workdir unbind"));
}

#[test]
fn an_agent_cannot_lift_the_pin_of_the_shell_above() {
    let sandbox = Sandbox::new();
    let unbind = call("PreToolUse", "Bash", json!({"command": "workdir unbind"}));
    sandbox.write("~/call", &unbind.to_string());
    sandbox.write("~/start", &event("SessionStart").to_string());
    let mut terminal = Terminal::open(&sandbox, "bash --norc");
    terminal.enter("workdir bind api");
    terminal.enter("workdir hook --guard < ~/start > ~/reply");
    terminal.enter("workdir hook --guard < ~/call > ~/reply");
    assert!(sandbox.read("~/reply").contains("would change the user's pin"));

    // Widening it from outside keeps what was inherited.
    sandbox.run("", "bind --add web --to test --session person");
    let pins = json!([format!("{ORG}/api"), format!("{ORG}/web")]);
    assert_eq!(sandbox.run("", "--json").json()["pins"], pins);
}

#[test]
fn the_person_is_told_once_that_the_variable_outranks_their_pin() {
    let sandbox = Sandbox::new();
    let told = |payload: Value| {
        let mut hook = sandbox.command("", "hook");
        let reply = sandbox.feed(hook.env("COILY_PRIMARY_DIR", sandbox.path("api")), payload);
        reply.json_or_null()["systemMessage"].as_str().unwrap_or_default().to_owned()
    };
    assert_eq!(told(event("SessionStart")), "");
    assert_eq!(sandbox.run("", "bind api --to test --session person").code, 0);
    assert_eq!(told(event("UserPromptSubmit")), "");

    sandbox.run("", "bind web --to test --session person");
    let message = told(edit("api/a"));
    assert!(message.contains("pin on ~/projects/org/web does not hold"), "{message}");
    assert!(message.contains("$COILY_PRIMARY_DIR set to ~/projects/org/api"), "{message}");
    assert_eq!(told(event("UserPromptSubmit")), "");

    sandbox.run("", "bind --add api --to test --session person");
    assert!(told(event("UserPromptSubmit")).contains("web and ~/projects/org/api does not hold"));
}

#[test]
fn the_segment_shows_the_pin_that_you_stand_in_or_else_the_first() {
    let sandbox = Sandbox::new();
    sandbox.repo("other");
    sandbox.run("", "bind web api");
    for (folder, segment) in [("api/src", "=api"), ("web", "=web"), ("other", "=web"), ("", "=web")]
    {
        sandbox.run(folder, "prompt").assert_prints(&format!("{segment}\n"));
    }
}
