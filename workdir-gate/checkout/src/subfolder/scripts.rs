//! A script that the nearest `package.json` lacks, and that one above it has.

use std::env;
use std::path::Path;

use serde_json::Value;
use workdir_command::{Activity, Effects, Invocation};
use workdir_core::{Finding, Review, Severity, display, files, paths, text};

use super::elsewhere::{self, exists};

/// A manager has these commands of its own, or a default for a script of that name.
const BUILT_IN: &[&str] = &[
    "env",
    "restart",
    "exec",
    "pack",
    "deploy",
    "fetch",
    "patch",
    "node",
    "workspace",
    "workspaces",
];

pub(super) fn finding(
    call: &Invocation,
    effects: &Effects,
    review: &Review<'_>,
) -> Option<Finding> {
    let script = script_name(call, effects)?;
    let folder = paths::real(effects.folder.as_deref()?);
    if !folder.is_dir() || runs_without_script(call, script, &folder, review) {
        return None;
    }
    let mut packages = elsewhere::above_in_checkout(&folder, review.context());
    packages.insert(0, folder);
    packages.retain(|package| exists(&package.join("package.json")));
    let (nearest, above) = packages.split_first()?;
    if has_script(nearest, script)? || (script == "start" && exists(&nearest.join("server.js"))) {
        return None;
    }
    let mut owners = above.iter().filter(|package| has_script(package, script) == Some(true));
    let (Some(owner), None) = (owners.next(), owners.next()) else { return None };
    // From version 2, Yarn finds a script with a colon in its name anywhere in the workspace.
    if call.program() == Some("yarn") && script.contains(':') && exists(&owner.join(".yarnrc.yml"))
    {
        return None;
    }
    let problem = format!(
        "{} has no script {}, but {} does",
        display::show(&nearest.join("package.json"), None),
        display::show_word(script.as_bytes()),
        display::show(&owner.join("package.json"), None)
    );
    let finding = Finding::new(Finding::WRONG_SUBFOLDER, Severity::Note, problem);
    let fix = format!("That script runs from {}", display::show(owner, None));
    Some(finding.with_fix(fix).about(nearest, script))
}

/// The script that the call runs. An option may choose another package, so it leaves this unknown.
fn script_name<'a>(call: &'a Invocation, effects: &Effects) -> Option<&'a str> {
    let program = call.program().filter(|name| ["npm", "pnpm", "yarn", "bun"].contains(name))?;
    let mut words = Vec::new();
    for word in call.arguments() {
        match word.as_str()? {
            "--" => break,
            "-s" | "--silent" => {}
            option if option.starts_with('-') => return None,
            word => words.push(word),
        }
    }
    let script = match (program, &words[..]) {
        (_, ["run" | "run-script", script, ..]) | ("npm", [script @ ("test" | "start"), ..]) => {
            script
        }
        ("npm", _) | ("bun", ["test" | "build", ..]) | ("yarn", ["check", ..]) => return None,
        (_, [script, ..]) if effects.activity == Activity::Builds => script,
        _ => return None,
    };
    if BUILT_IN.contains(script) { None } else { Some(script) }
}

/// Whether the manager would run a program or a file of that name, as all but npm can.
fn runs_without_script(call: &Invocation, name: &str, folder: &Path, review: &Review<'_>) -> bool {
    if call.program() == Some("npm") {
        return false;
    }
    let installed = folder.ancestors().map(|above| above.join("node_modules/.bin"));
    let path = call.var("PATH", review.context().request());
    let path = path.as_ref().and_then(|path| path.as_os_str()).unwrap_or_default();
    // The system's `test` is never what is meant.
    let is_program = name != "test"
        && installed.chain(env::split_paths(path)).any(|bin| exists(&bin.join(name)));
    let is_file = |end: &&str| exists(&folder.join(format!("{name}{end}")));
    is_program || (call.program() == Some("bun") && ["", ".ts", ".js"].iter().any(is_file))
}

/// `None` if the `package.json` in `folder` cannot be read.
fn has_script(folder: &Path, name: &str) -> Option<bool> {
    let bytes = files::read(&folder.join("package.json"), files::MIB).ok()?;
    let package: Value = serde_json::from_slice(text::without_bom(&bytes)).ok()?;
    Some(package["scripts"].get(name).is_some())
}
