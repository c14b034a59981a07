//! What comes late in a long call is still checked, or the user hears that it was not.

use std::fs;

use serde_json::{Value, json};

use crate::hook::call;
use crate::sandbox::{Ran, Sandbox};

fn pinned() -> Sandbox {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("", "bind api").code, 0);
    sandbox
}

fn guard(sandbox: &Sandbox, tool: &str, input: Value) -> Ran {
    sandbox.feed(&mut sandbox.command("", "hook --guard"), call("PreToolUse", tool, input))
}

#[test]
fn a_checkout_in_a_late_operand_of_a_removal_is_found() {
    let sandbox = pinned();
    sandbox.repo("~/old/kept");
    let names: Vec<_> = (0..300).map(|number| format!("api/{number}")).collect();
    let remove = |last: &str| {
        guard(&sandbox, "Bash", json!({"command": format!("rm -rf {} {last}", names.join(" "))}))
    };
    remove("").assert_prints("");
    for last in ["web", "~/old"] {
        assert!(remove(last).out.contains("deny"), "{last}");
    }
    for name in &names[..100] {
        fs::create_dir(sandbox.path(name)).unwrap();
    }
    assert!(remove("~/old").out.contains("deny"));
    for name in &names[100..] {
        fs::create_dir(sandbox.path(name)).unwrap();
    }
    assert!(remove("").err.contains("only the first 256 removed folders"));
}

#[test]
fn a_late_file_of_a_patch_is_checked_or_reported() {
    let sandbox = pinned();
    let patch = |count| {
        let own: String = (0..count).map(|n| format!("*** Add File: api/{n}\n")).collect();
        let text = format!("*** Begin Patch\n{own}*** Delete File: web/src/main\n");
        guard(&sandbox, "apply_patch", json!({"command": text}))
    };
    assert!(patch(1100).out.contains("deny"));
    assert!(patch(4200).err.contains("only the first 4096 files"));
}

#[test]
fn a_late_word_of_a_list_is_checked() {
    let mut words = vec!["rm"; 1];
    words.extend(["api/x"; 1100]);
    words.push("web/src/main");
    assert!(guard(&pinned(), "Bash", json!({"command": words})).out.contains("deny"));
}

#[test]
fn stored_and_given_lists_name_their_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("~/registry", &format!("[{}\"/\"]", "\"/\",".repeat(500_000)));
    let mut command = sandbox.command("", "--json");
    let ran = sandbox.finish(command.env("WORKDIR_RECALL_FILE", sandbox.path("~/registry")));
    assert!(ran.out.contains("limit of 500,000 items"), "{ran:?}");

    sandbox.write("~/.coily/checkouts.tsv", &"a\n".repeat(100_001));
    assert!(sandbox.run("", "repos").err.contains("limit of 100,000 lines"));

    sandbox.write("~/.coily/workdir.toml", &format!("ignore = [{}]", "'a',".repeat(1001)));
    assert!(sandbox.run("api", "").err.contains("only the first 1000 patterns"));
}
