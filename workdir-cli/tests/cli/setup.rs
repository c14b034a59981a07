//! `setup`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{BINARY, Sandbox, data};

const CLAUDE: &str = "~/.claude/settings.json";

#[test]
fn it_keeps_every_other_byte_and_undoes_itself() {
    let theirs = "{\n\t\"z\": 1.50,\n\t\"hooks\": {\n\t\t\"Stop\": [],\n\t\t\"PreToolUse\": \
                  [\n\t\t\t{\"hooks\": [{\"command\": \"echo workdir \
                  hook\"}]}\n\t\t]\n\t},\n\t\"a\": \"\\u00e9\"\n}\n";
    for text in [theirs, &format!("\u{feff}{}", theirs.replace('\n', "\r\n")), "{}\n", "{\"a\":1}"]
    {
        let sandbox = Sandbox::new();
        sandbox.write(CLAUDE, text);
        let printed = sandbox.run("", "setup claude --print").out;
        assert_eq!(sandbox.read(CLAUDE), text);
        let steps = [("", true), ("--no-guard", false), ("", false), ("--guard", true), ("", true)];
        for (flag, guards) in steps {
            assert_eq!(sandbox.run("", &format!("setup claude {flag}")).code, 0);
            assert_eq!(
                sandbox.read(CLAUDE).trim_start_matches('\u{feff}').replace(" --guard", ""),
                printed.replace(" --guard", "")
            );
            assert_eq!(sandbox.read(CLAUDE).contains("--guard"), guards);
        }
        sandbox.run("", "setup claude --remove");
        assert_eq!(sandbox.read(CLAUDE), text);
    }
}

#[test]
fn each_agent_gets_its_own_file_events_and_units() {
    let sandbox = Sandbox::new();
    let agents = [
        (
            "claude",
            CLAUDE,
            "PostToolUse PostToolUseFailure PreToolUse SessionStart SubagentStart UserPromptSubmit",
            5,
        ),
        (
            "codex",
            "~/.codex/hooks.json",
            "PreToolUse SessionStart SubagentStart UserPromptSubmit",
            5,
        ),
        (
            "gemini",
            "~/.gemini/settings.json",
            "AfterTool BeforeAgent BeforeTool PreCompress SessionStart",
            5000,
        ),
    ];
    for (agent, file, events, timeout) in agents {
        sandbox.run("", &format!("setup {agent} --remove"));
        assert!(!sandbox.path(file).exists());
        assert_eq!(
            sandbox.run("", &format!("setup {agent}")).err.contains("trust"),
            agent == "codex"
        );
        let settings: serde_json::Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        assert_eq!(
            settings["hooks"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" "),
            events
        );
        let entry = &settings["hooks"]["SessionStart"][0]["hooks"][0];
        assert_eq!(entry["timeout"], timeout);
        assert!(entry["command"].as_str().unwrap().contains(BINARY));
    }
}

#[test]
fn it_follows_a_symlink_and_keeps_the_mode() {
    let sandbox = Sandbox::new();
    sandbox.write("~/dotfiles/claude.json", "");
    fs::set_permissions(sandbox.path("~/dotfiles/claude.json"), fs::Permissions::from_mode(0o640))
        .unwrap();
    fs::create_dir(sandbox.path("~/.claude")).unwrap();
    symlink("../dotfiles/claude.json", sandbox.path(CLAUDE)).unwrap();
    sandbox.run("", "setup claude");
    assert!(
        sandbox.path(CLAUDE).is_symlink()
            && sandbox.read("~/dotfiles/claude.json").contains("PreToolUse")
    );
    assert_eq!(sandbox.path(CLAUDE).metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_that_it_cannot_use_is_left_alone() {
    let sandbox = Sandbox::new();
    for text in [
        "{",
        "{\"a\": 1,}",
        "// note\n{}",
        "[]",
        "{\"hooks\": {}, \"hooks\": {}}",
        "{\"hooks\": []}",
        "{\"hooks\": {\"PreToolUse\": {}}}",
        &"[".repeat(100_000),
    ] {
        sandbox.write(CLAUDE, text);
        sandbox.run("", "setup claude").assert_fails(3, "left /home/u/.claude/settings.json alone");
        assert_eq!(sandbox.read(CLAUDE), text);
    }
}

#[test]
fn alone_it_does_the_shell_and_each_installed_agent_and_undoes_them() {
    let sandbox = Sandbox::new();
    let files = [
        ("~/.zshrc", "\u{feff}alias l=ls\r\nexport A=1"),
        (CLAUDE, "{\"model\":\"x\"}"),
        ("~/.gemini/settings.json", "{\n  // mine\n  \"a\": 1 /* too */\n}\n"),
        ("~/.copilot/config.json", "{}"),
        ("~/.pi/agent/models.json", "{}"),
    ];
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    let tree =
        || sandbox.finish(sandbox.program("sh", "~").args(["-c", "find . -type f | sort"])).out;
    let run = |words| sandbox.finish(sandbox.command("", words).env("SHELL", "/bin/zsh"));
    let before = tree();
    assert_eq!([run("setup --guard").code, run("setup").code], [0, 0]);
    assert_eq!(sandbox.read("~/.zshrc").matches("init zsh --prompt --guard").count(), 1);
    for file in
        [CLAUDE, files[2].0, "~/.copilot/hooks/workdir.json", "~/.pi/agent/extensions/workdir.js"]
    {
        assert!(sandbox.read(file).contains("--guard"), "{file}");
    }
    assert_eq!(run("setup --remove").code, 0);
    assert_eq!(tree(), before);
    files.iter().for_each(|(name, text)| assert_eq!(sandbox.read(name), *text));
}

#[test]
fn the_first_releases_hooks_are_replaced_and_keep_their_guard() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, &data("claude-settings-v1.json"));
    sandbox.run("", "setup claude");
    let upgraded = sandbox.read(CLAUDE);
    fs::remove_file(sandbox.path(CLAUDE)).unwrap();
    sandbox.run("", "setup claude --guard");
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(parse(&upgraded), parse(&sandbox.read(CLAUDE)));
}

#[test]
fn doctor_is_content_with_a_fresh_set_up_and_finds_each_silent_failure() {
    let config = "~/.coily/workdir.toml";
    let faults = [
        (CLAUDE, None, "/gone/workdir"),
        (CLAUDE, Some("{\"hooks\": []}"), "is not an object"),
        ("~/.pi/agent/extensions/workdir.js", Some("// mine"), "did not write it"),
        ("~/.bashrc", None, "does not load the prompt hook"),
        (config, Some("workspace_roots = ['~/cdoe']"), "cdoe"),
        (config, Some("workspace_root = []"), "workspace_root"),
        (config, Some("ignore ="), "workdir.toml"),
    ];
    for (file, text, named) in faults {
        let sandbox = crate::start_up::with_one_bashrc();
        let run = |words| sandbox.finish(sandbox.command("", words).env("SHELL", "/bin/bash"));
        sandbox.write(CLAUDE, "{}");
        run("setup");
        let fresh = run("doctor");
        assert_eq!(fresh.code, 0, "{fresh:?}");
        let moved = || sandbox.read(file).replace(BINARY, "/gone/workdir");
        sandbox.write(file, &text.map_or_else(moved, str::to_owned));
        let ran = run("doctor");
        assert!(ran.code == 1 && ran.out.contains(named), "{ran:?}");
        assert!(run("doctor --json").json().to_string().contains(named));
    }
}

#[test]
fn a_first_set_up_guards_the_agents_and_doctor_notes_an_unguarded_one() {
    let sandbox = Sandbox::new();
    let run = |words| sandbox.finish(sandbox.command("", words).env("SHELL", "/bin/zsh"));
    sandbox.write(CLAUDE, "{}");
    sandbox.write("~/.cursor/hooks.json", "{}");
    run("setup");
    assert!(sandbox.read(CLAUDE).contains("--guard"));
    assert!(!sandbox.read("~/.zshrc").contains("--guard"));
    assert!(!run("doctor").out.contains("--guard"));

    run("setup --no-guard");
    let ran = run("doctor");
    assert!(ran.code == 0 && ran.out.contains("setup claude --guard"), "{ran:?}");
    assert!(ran.out.contains("setup cursor --guard"), "{ran:?}");
}

#[test]
fn it_keeps_hard_links_linked_files_and_lines_of_the_users() {
    let sandbox = Sandbox::new();
    let own = "eval \"$(zoxide init zsh)\"\n";
    sandbox.write("~/dots/zshrc", &format!("# >>> workdir >>>\n{own}# <<< workdir <<<\n"));
    std::fs::hard_link(sandbox.path("~/dots/zshrc"), sandbox.path("~/.zshrc")).unwrap();
    sandbox.run("~", "setup zsh");
    let text = sandbox.read("~/dots/zshrc");
    assert!(text.contains("completions zsh"), "{text}");
    assert!(text.ends_with(own), "{text}");
    sandbox.run("~", "setup zsh --remove");
    assert_eq!(sandbox.read("~/dots/zshrc"), own);

    std::fs::remove_file(sandbox.path("~/.zshrc")).unwrap();
    std::os::unix::fs::symlink("dots/empty", sandbox.path("~/.zshrc")).unwrap();
    sandbox.write("~/dots/empty", "# >>> workdir >>>\n# <<< workdir <<<\n");
    sandbox.run("~", "setup zsh --remove");
    assert_eq!(std::fs::read(sandbox.path("~/dots/empty")).unwrap(), b"");
}

#[test]
fn it_keeps_extended_attributes() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, "{}");
    let (file, mut value) = (sandbox.path(CLAUDE), [0_u8; 4]);
    if rustix::fs::setxattr(&file, "user.tag", b"mine", rustix::fs::XattrFlags::empty()).is_err() {
        return eprintln!("skipped: this file system has no extended attributes");
    }
    assert_eq!(sandbox.run("", "setup claude").code, 0);
    rustix::fs::getxattr(&file, "user.tag", &mut value[..]).unwrap();
    assert_eq!(&value, b"mine");
}

#[test]
fn a_read_only_file_is_left_alone() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("~/.zshrc", "alias l=ls\n");
    std::fs::set_permissions(sandbox.path("~/.zshrc"), PermissionsExt::from_mode(0o444)).unwrap();
    sandbox.run("~", "setup zsh").assert_fails(3, "read-only; use --print");
    assert_eq!(sandbox.read("~/.zshrc"), "alias l=ls\n");
}

#[test]
fn a_binary_under_home_is_named_through_the_variable() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, "{}");
    sandbox.run("", "setup claude");
    sandbox.write("~/bin/other", "");
    symlink(BINARY, sandbox.path("~/bin/workdir")).unwrap();
    sandbox.run("", "setup claude");
    let text = sandbox.read(CLAUDE);
    assert!(text.contains(r#""\"$HOME/bin/workdir\" hook"#) && !text.contains(BINARY), "{text}");
    sandbox.run("", "setup claude");
    assert_eq!(sandbox.read(CLAUDE), text);
    assert_eq!(sandbox.run("", "doctor").code, 0);

    fs::remove_file(sandbox.path("~/bin/workdir")).unwrap();
    assert!(sandbox.run("", "doctor").out.contains("bin/workdir, which does not exist"));
    sandbox.run("", "setup claude --remove");
    assert_eq!(sandbox.read(CLAUDE), "{}");
}

#[test]
fn one_app_leaves_the_hooks_of_another_alone() {
    let files = [
        ("zsh", "~/.zshrc"),
        ("fish", "~/.config/fish/config.fish"),
        ("claude", CLAUDE),
        ("pi", "~/.pi/agent/extensions/workdir.js"),
    ];
    for (name, file) in files {
        for (first, second) in [("", "--app ward "), ("--app ward ", "")] {
            let sandbox = Sandbox::new();
            let run = |app, flag| sandbox.run("", &format!("{app}setup {name} {flag}"));
            assert_eq!([run(first, "").code, run(first, "").code], [0, 0]);
            let start = "# >>> workdir >>>\n";
            let foreign = format!("{start}eval \"$(zoxide init zsh)\"\n");
            let before = sandbox.read(file).replace(start, &foreign);
            sandbox.write(file, &before);
            for flag in ["", "--remove"] {
                run(second, flag).assert_fails(3, &format!("`workdir {first}setup {name}`"));
            }
            assert_eq!(sandbox.read(file), before);
            assert_eq!([run(first, "--remove").code, run(second, "").code], [0, 0]);
        }
    }
}

#[test]
fn an_agent_leaves_a_shared_file_alone_but_mends_a_copy() {
    let (sandbox, qwen) = (Sandbox::new(), "~/.qwen/settings.json");
    sandbox.run("", "setup claude");
    sandbox.write(qwen, &sandbox.read(CLAUDE));
    assert_eq!(sandbox.run("", "setup qwen").code, 0);
    fs::remove_file(sandbox.path(CLAUDE)).unwrap();
    symlink(sandbox.path(qwen), sandbox.path(CLAUDE)).unwrap();
    sandbox.run("", "setup claude").assert_fails(3, "`workdir setup qwen`");
    assert!(sandbox.run("", "doctor").out.contains("holds the hooks of `workdir setup qwen`"));
    assert_eq!(sandbox.run("", "setup claude --remove").code, 0);
    assert!(sandbox.read(qwen).contains("--agent qwen"));
    assert_eq!(sandbox.run("", "setup --remove").code, 0);
    assert!(!sandbox.path(qwen).exists());
}

#[test]
fn the_next_run_clears_the_draft_of_one_that_was_killed() {
    for next in ["setup claude", "setup claude --remove"] {
        let sandbox = Sandbox::new();
        sandbox.write(CLAUDE, "{}");
        let files = || sandbox.path("~/.claude").read_dir().unwrap().count();
        // The limit kills it at its first write.
        let killed = "ulimit -c 0; ulimit -f 0; workdir setup claude";
        sandbox.finish(sandbox.program("sh", "").args(["-c", killed]));
        assert_eq!((files(), &*sandbox.read(CLAUDE)), (2, "{}"));
        sandbox.run("", next);
        assert_eq!(files(), 1, "{next}");
    }
}
