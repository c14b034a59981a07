//! `setup`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{BINARY, Sandbox};

const CLAUDE: &str = "~/.claude/settings.json";

#[test]
fn it_keeps_every_other_byte_and_undoes_itself() {
    let theirs = "{\n\t\"z\": 1.50,\n\t\"hooks\": {\n\t\t\"Stop\": [],\n\t\t\"PreToolUse\": \
                  [\n\t\t\t{\"hooks\": [{\"command\": \"echo workdir \
                  hook\"}]}\n\t\t]\n\t},\n\t\"a\": \"\\u00e9\"\n}\n";
    for text in
        [theirs.to_owned(), format!("\u{feff}{}", theirs.replace('\n', "\r\n")), "{}\n".to_owned()]
    {
        let sandbox = Sandbox::new();
        sandbox.write(CLAUDE, &text);
        let printed = sandbox.run("", "setup claude --print").out;
        assert_eq!(sandbox.read(CLAUDE), text);
        for words in ["setup claude --guard", "setup claude", "setup claude"] {
            assert_eq!(sandbox.run("", words).code, 0);
            assert_eq!(
                sandbox.read(CLAUDE).trim_start_matches('\u{feff}').replace(" --guard", ""),
                printed
            );
            assert_eq!(sandbox.read(CLAUDE).contains("--guard"), words.contains("--guard"));
        }
        sandbox.run("", "setup claude --remove");
        assert_eq!(sandbox.read(CLAUDE), text);
    }
}

#[test]
fn each_agent_gets_its_own_file_events_and_units() {
    let sandbox = Sandbox::new();
    let agents = [
        ("claude", CLAUDE, "PostToolUseFailure PreToolUse SessionStart UserPromptSubmit", 5),
        ("codex", "~/.codex/hooks.json", "PreToolUse SessionStart UserPromptSubmit", 5),
        ("gemini", "~/.gemini/settings.json", "BeforeAgent BeforeTool SessionStart", 5000),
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
        "{\"hooks\": []}",
        "{\"hooks\": {\"PreToolUse\": {}}}",
        &"[".repeat(100_000),
    ] {
        sandbox.write(CLAUDE, text);
        sandbox.run("", "setup claude").assert_fails(3, "left /home/u/.claude/settings.json alone");
        assert_eq!(sandbox.read(CLAUDE), text);
    }
}
