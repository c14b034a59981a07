//! `detect`, `focus`, `explain`, `bind`, `touch` and `repos`.

use serde_json::json;

use crate::sandbox::{Sandbox, data};

#[test]
fn the_json_contract() {
    let sandbox = Sandbox::new();
    let mut answer = sandbox.run("web/src", "--json -- npm ci").json();
    assert!(answer["reason"].take().is_string());
    let web = "/home/u/projects/org/web";
    let expected = json!({
        "path": web, "source": "git", "confidence": "high", "reason": null,
        "candidates": [], "warnings": [], "pins": [],
        "repo": {
            "name": "web", "vcs": "git", "main": web, "superproject": null,
            "project": "web", "remote": null, "branch": "main",
        },
        "package": web, "working_set": [{"path": web, "wrote": false}], "remedy": null,
        "gate": {
            "outcome": "match", "manager": "npm", "manifest": format!("{web}/package.json"),
            "run_in": format!("{web}/src"), "message": null,
        },
    });
    assert_eq!(answer, expected);
}

#[test]
fn below_the_band_only_json_prints() {
    let sandbox = Sandbox::new();
    sandbox.run("", "").assert_fails(1, "hint: cd into the repo, or pin it");
    sandbox.run("", "--min none").assert_prints("/home/u/projects/org\n");
    let answer = sandbox.run("", "--json");
    assert_eq!((answer.code, answer.json()["repo"].is_null()), (0, true));
    assert_eq!(answer.json()["candidates"].as_array().unwrap().len(), 2);
    let strict = sandbox.run("api", "detect --json --min high");
    assert_eq!((strict.code, &*strict.answer()), (1, "api git medium"));
}

#[test]
fn only_a_plain_detect_records() {
    let sandbox = Sandbox::new();
    for words in ["--no-record", "-C .", "focus", "explain", "repos", "run true"] {
        assert_eq!(sandbox.run("api", words).code, 0, "{words}");
    }
    assert!(!sandbox.path("~/.coily").exists());
    sandbox.run("api/src", "detect --name").assert_prints("api\n");
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky medium");
    assert_eq!(sandbox.run("", "--session other detect --json").answer(), "org cwd none");
    sandbox.run("", "touch --write web/new").assert_prints("");
    assert_eq!(sandbox.run("api", "focus --json").answer(), "web sticky medium");
}

#[test]
fn bad_usage_is_2_and_a_bad_config_is_3() {
    let sandbox = Sandbox::new();
    sandbox.run("", "--min sure").assert_fails(2, "use high, medium, low or none");
    sandbox.run("", "-C missing").assert_fails(2, "not a folder");
    sandbox.run("", "detcet").assert_fails(2, "'detect'");
    sandbox.write("~/.coily/workdir.toml", "\n[session]\nsticky_for = 5");
    sandbox.run("api", "").assert_fails(3, "/home/u/.coily/workdir.toml, line 3");
    sandbox.write("~/.coily/workdir.toml", &"#".repeat(1024 * 1024 + 1));
    sandbox.run("api", "").assert_fails(3, "limit of 1 MiB");
    sandbox
        .finish(sandbox.command("api", "").env("WORKDIR_CONFIG", "missing"))
        .assert_fails(3, "missing");
}

#[test]
fn bind_takes_a_path_or_a_unique_name() {
    let sandbox = Sandbox::new();
    for repo in ["a/lint", "b/lint", "~/far/tool"] {
        sandbox.repo(repo);
    }
    sandbox.write("api/web/file", "");
    for (folder, target, repo) in [
        ("api/src", "", "api"),
        ("", "web/src", "web"),
        ("api", "web", "web"),
        ("", "a/lint", "a/lint"),
    ] {
        sandbox
            .run(folder, &format!("bind {target}"))
            .assert_prints(&format!("/home/u/projects/org/{repo}\n"));
    }
    sandbox.run("", "bind lint").assert_fails(2, "/home/u/projects/org/b/lint");
    sandbox.run("", "bind tool").assert_fails(2, "\n  /home/u/projects/org/web");
    sandbox.run("", "bind").assert_fails(2, "in no checkout");
    assert_eq!(sandbox.run("", "--json").answer(), "lint binding high");

    sandbox.write("~/repos.json", r#"["~/far/tool", "~/far/gone"]"#);
    sandbox.write("~/.coily/workdir.toml", "recall.file = '~/repos.json'");
    sandbox.run("", "bind tool").assert_prints("/home/u/far/tool\n");
    assert!(sandbox.run("", "repos").out.contains("/home/u/far/tool\n"));
    assert!(sandbox.run("", "explain").out.contains("~/repos.json, saved "));
}

#[test]
fn unbind_warns_when_the_variable_still_pins() {
    let sandbox = Sandbox::new();
    let ran = sandbox.finish(sandbox.command("", "unbind").env("COILY_PRIMARY_DIR", "web"));
    assert!(ran.code == 0 && ran.err.contains("$COILY_PRIMARY_DIR is still set"), "{ran:?}");
}

#[test]
fn explain_shows_every_signal() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind web");
    insta::assert_snapshot!(sandbox.run("api", "explain -- npm ci").out);
    let explained = sandbox.run("api", "explain --json").json();
    assert_eq!(
        (&explained["session"]["key"], &explained["trace"][4]["status"]),
        (&json!("test"), &json!("passed_over"))
    );
}

#[test]
fn a_crowded_parent_says_that_its_scan_was_cut_short() {
    let sandbox = Sandbox::new();
    (0..4100).for_each(|number| {
        drop(std::fs::hard_link(sandbox.path("api/src/main"), sandbox.path(number.to_string())))
    });
    assert_eq!(sandbox.run("", "--json").json()["warnings"][0]["code"], "scan-cut-short");
}

/// Every later release must open this file. Add a fixture for a new format; never edit this one.
#[test]
fn a_version_1_state_file_opens_whole() {
    let (sandbox, stored) = (Sandbox::new(), data("state-v1.yaml"));
    sandbox.repo("100%[\n]");
    sandbox.write("~/.coily/session/test.yaml", &stored);
    assert_eq!(sandbox.run("", "--json").answer(), "100%[\n] binding high");
    sandbox.run("", "unbind").assert_prints("");
    assert!(sandbox.run("", "--json").answer().starts_with("api sticky"));
    let rest: String =
        stored.split_inclusive('\n').filter(|line| !line.starts_with("binding")).collect();
    assert_eq!(sandbox.read("~/.coily/session/test.yaml"), rest);
}
