//! The files that release 0.1.0 stored still open whole. It wrote those in `data/0.1.0`, apart from
//! the config. Add samples for a new format; never edit these.

use serde_json::Value;

use crate::sandbox::{BINARY, Sandbox, data};

fn sample(name: &str) -> String {
    data(&format!("0.1.0/{name}"))
}

#[test]
fn session_state_keeps_every_field_through_a_write() {
    for name in ["shell", "agent", "subagent", "shared"] {
        let (sandbox, stored) = (Sandbox::new(), sample(&format!("state/{name}.yaml")));
        sandbox.write("~/.coily/session/test.yaml", &stored);
        if stored.contains("binding:") {
            assert_eq!(sandbox.run("", "--json").answer(), "api binding high", "{name}");
        }
        assert_eq!(sandbox.run("", "bind web").code, 0);
        let written = sandbox.read("~/.coily/session/test.yaml");
        assert!(written.contains("binding: /home/u/projects/org/web"), "{name}: {written}");
        for line in stored.lines().filter(|line| !line.starts_with("binding:")) {
            assert!(written.lines().any(|kept| kept == line), "{name} lost {line}: {written}");
        }
    }
}

#[test]
fn the_config_and_the_recall_cache_are_used() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.coily/workdir.toml", &sample("workdir.toml"));
    sandbox.write("~/.coily/recall/06c183bd8f7f3de6.json", &sample("recall/06c183bd8f7f3de6.json"));
    // No request is made inside a checkout, so only the cache can give these answers.
    for repo in ["api", "web"] {
        let ran = sandbox.run(repo, "--json");
        assert_eq!(ran.answer(), format!("{repo} recall medium"));
        assert_eq!(ran.json()["warnings"], Value::Array(Vec::new()));
    }
}

#[test]
fn the_known_checkouts_are_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.coily/checkouts.tsv", &sample("checkouts.tsv"));
    sandbox.worktree("~/trees/fix", "api");
    sandbox.run("~", "path api:fix").assert_prints("/home/u/trees/fix\n");
    sandbox.run("~", "path web").assert_prints("/home/u/projects/org/web\n");
}

#[test]
fn installed_hooks_keep_their_guard_and_come_out_whole() {
    let files = [
        ("claude", "~/.claude/settings.json"),
        ("codex", "~/.codex/hooks.json"),
        ("copilot", "~/.copilot/hooks/workdir.json"),
        ("cursor", "~/.cursor/hooks.json"),
        ("gemini", "~/.gemini/settings.json"),
        ("opencode", "~/.config/opencode/plugins/workdir.js"),
        ("pi", "~/.pi/agent/extensions/workdir.js"),
        ("qwen", "~/.qwen/settings.json"),
        ("zsh", "~/.zshrc"),
    ];
    for (name, file) in files {
        let (sandbox, guarded) = (Sandbox::new(), sample(&format!("hooks/{name}.txt")));
        let unguarded = guarded.replace(" --guard", "").replace(",\"--guard\"", "");
        for stored in [guarded, unguarded] {
            sandbox.write(file, &stored);
            let updated = sandbox.run("", &format!("setup {name} --print")).out;
            assert!(updated.contains(BINARY) && !updated.contains("/home/u/bin/"), "{updated}");
            assert_eq!(updated.contains("--guard"), stored.contains("--guard"), "{updated}");
            sandbox.run("", &format!("setup {name} --remove"));
            assert!(!sandbox.path(file).exists(), "{}", sandbox.read(file));
        }
    }
}
