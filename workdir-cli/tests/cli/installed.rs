//! What worktrees share through installed packages, against the real tools.

use serde_json::json;

use crate::hook::{ORG, call, with};
use crate::sandbox::{Sandbox, has};

const TREE: &str = "kiln/.trees/fix";
/// A build backend that needs no download, and installs `src` as editable.
const BACKEND: &str = r#"
import os, zipfile
def build_editable(folder, config_settings=None, metadata_directory=None):
    name, info = "clay-1-py3-none-any.whl", "clay-1.dist-info/"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("clay.pth", os.path.abspath("src"))
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\nName: clay\nVersion: 1\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(info + "RECORD", "")
    return name
"#;
const PYPROJECT: &str =
    "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n";

/// A repo and its worktree, which both have `files`. `WHO` in them is `main` or `fix`.
fn pair(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.repo("kiln");
    sandbox.worktree(TREE, "kiln");
    for (checkout, who) in [("kiln", "main"), (TREE, "fix")] {
        for (name, text) in files {
            sandbox.write(&format!("{checkout}/{name}"), &text.replace("WHO", who));
        }
    }
    sandbox
}

#[track_caller]
fn sh(sandbox: &Sandbox, folder: &str, line: &str) -> String {
    let mut shell = sandbox.program("sh", folder);
    shell.envs([("PIP_NO_INDEX", "1"), ("PIP_DISABLE_PIP_VERSION_CHECK", "1")]);
    shell.envs([("npm_config_offline", "true"), ("npm_config_update_notifier", "false")]);
    let ran = sandbox.finish(shell.env("npm_config_audit", "false").args(["-c", line]));
    assert_eq!(ran.code, 0, "{line}: {ran:?}");
    ran.out
}

/// The guard's reply, in a session that has been told nothing yet.
fn guard(sandbox: &Sandbox, folder: &str, line: &str) -> String {
    let session = tempfile::NamedTempFile::new().unwrap();
    let session = session.path().file_name().unwrap().to_str().unwrap().replace('.', "");
    let place = json!({"cwd": format!("{ORG}/{folder}"), "session_id": session});
    let payload = with(call("PreToolUse", "Bash", json!({"command": line})), place);
    sandbox.feed(sandbox.command("~", "hook --guard").env_remove("WORKDIR_SESSION"), payload).out
}

#[test]
fn node_loads_the_main_checkouts_package_until_the_worktree_installs() {
    if !has("npm") {
        return;
    }
    let sandbox = pair(&[
        ("package.json", r#"{"workspaces": ["clay"], "scripts": {"test": "node test.js"}}"#),
        ("test.js", "require('@kiln/clay')"),
        ("clay/package.json", r#"{"name": "@kiln/clay"}"#),
        ("clay/index.js", "console.log('WHO')"),
    ]);
    sh(&sandbox, "kiln", "npm install");
    assert!(guard(&sandbox, TREE, "npm test").contains("kiln/node_modules/@kiln/clay"));
    assert_eq!(sh(&sandbox, TREE, "npm test -s"), "main\n");

    assert_eq!(guard(&sandbox, TREE, "npm install && npm test"), "");
    assert!(sh(&sandbox, TREE, "npm install && npm test -s").ends_with("fix\n"));
    assert_eq!(guard(&sandbox, TREE, "npm test"), "");
}

#[test]
fn python_shares_the_main_checkouts_environment() {
    if !has("python3") {
        return;
    }
    let sandbox = pair(&[
        ("pyproject.toml", PYPROJECT),
        ("backend.py", BACKEND),
        ("src/clay.py", "print('WHO')"),
        ("test_clay.py", "import clay, unittest\nclass T(unittest.TestCase):\n def test(_): pass"),
    ]);
    sh(&sandbox, "kiln", "python3 -m venv .venv && .venv/bin/pip install -e .");
    let in_main = || sh(&sandbox, "kiln", ".venv/bin/python -m unittest");

    let test = "../../.venv/bin/python -m unittest";
    assert!(guard(&sandbox, TREE, test).contains("clay.pth"));
    assert_eq!(sh(&sandbox, TREE, test), "main\n");
    let test = format!("PYTHONPATH=src {test}");
    assert_eq!(guard(&sandbox, TREE, &test), "");
    assert_eq!(sh(&sandbox, TREE, &test), "fix\n");

    let install = ". ../../.venv/bin/activate && pip install -e .";
    let own = "python3 -m venv .venv && . .venv/bin/activate && pip install -e .";
    assert_eq!(guard(&sandbox, TREE, own), "");
    sh(&sandbox, TREE, own);
    assert_eq!(in_main(), "main\n");
    assert!(guard(&sandbox, TREE, install).contains("deny"));
    sh(&sandbox, TREE, install);
    assert_eq!(in_main(), "fix\n");
}

/// The layout is the one that `uv sync` 0.13 leaves.
#[test]
fn each_installer_chooses_its_environment_in_its_own_way() {
    let sandbox = pair(&[("pyproject.toml", ""), ("src/clay/__init__.py", "")]);
    sandbox.write("kiln/.venv/pyvenv.cfg", "uv = 0.13.15\n");
    sandbox.write("kiln/.venv/lib/python3.11/site-packages/clay.pth", &format!("{ORG}/kiln/src"));
    let reply =
        |line: &str| guard(&sandbox, TREE, &format!("export VIRTUAL_ENV={ORG}/kiln/.venv; {line}"));
    for line in [
        "uv sync --active",
        "UV_PROJECT_ENVIRONMENT=../../.venv uv run true",
        "uv venv && uv pip install -e .",
        "pip install -e '.[dev]'",
        "deactivate; ../../.venv/bin/python -m pip install -e .",
        "poetry install",
    ] {
        assert!(reply(line).contains("would install the worktree fix"), "{line}");
    }
    for line in ["pytest", "uv run --active --no-sync pytest -q"] {
        assert!(reply(line).contains("clay.pth"), "{line}");
    }
    for line in [
        "uv sync",
        "uv run pytest",
        "pytest --version",
        "python -m pytest --help",
        "uv run --active --no-sync pytest -V",
        "uv sync --active --dry-run",
        "uv pip install --python .venv/bin/python -e .",
        ".venv/bin/pip install -e .",
        "pip install requests",
        "deactivate; pip install -e .",
    ] {
        assert_eq!(reply(line), "", "{line}");
    }
}

#[test]
fn npm_installs_into_a_workspace_above_the_repo() {
    if !has("npm") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("package.json", r#"{"workspaces": ["web"]}"#);
    let outer_lock = sandbox.path("package-lock.json");
    assert_eq!(guard(&sandbox, "web", "npm install --no-workspaces"), "");
    sh(&sandbox, "web", "npm install --no-workspaces");
    assert!(!outer_lock.exists());

    assert_eq!(guard(&sandbox, "web", "npm test"), "");
    let reply = guard(&sandbox, "web", "npm install");
    assert!(reply.contains("--no-workspaces") && !reply.contains("deny"), "{reply}");
    sh(&sandbox, "web", "npm install");
    assert!(outer_lock.exists());
}
