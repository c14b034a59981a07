//! An agent may not change a pin that the person made for it.

use std::path::{Path, PathBuf};

use workdir_command::{Invocation, Scanner, Split, Word};
use workdir_core::{Context, Finding, Severity, paths};

use crate::Hook;

const TAKE_VALUES: [&str; 5] = ["-C", "--session", "--app", "--to", "--shell"];

impl Hook {
    /// The `lifts-pin` findings for the request's command.
    pub(crate) fn lifted_pins(&self, context: &Context<'_>) -> Vec<Finding> {
        let calls = workdir_shell::invocations(context);
        calls.iter().filter_map(|call| self.lifted_pin(call, context)).collect()
    }

    fn lifted_pin(&self, call: &Invocation, context: &Context<'_>) -> Option<Finding> {
        let program = call.program()?;
        if program != "workdir" && program != context.app().command() {
            return None;
        }
        let split = Scanner::new(call.arguments(), |name| TAKE_VALUES.contains(&name)).split();
        let (verb, repos) = split.operands.split_first()?;
        let verb = verb.as_str()?;
        if !matches!(verb, "bind" | "unbind") || split.has(&["--export", "--help", "-h"]) {
            return None;
        }
        if split.values(&["--app"]).any(|app| app.as_str() != Some(context.app().name())) {
            return None;
        }
        let session = named_session(call, &split, context);
        let pins = self.sessions.imposed_pins(context, session.as_ref().and_then(Word::as_str));
        if pins.is_empty() || (verb == "bind" && keeps(&pins, repos, call, &split, context)) {
            return None;
        }
        let shown: Vec<_> = pins.iter().map(|pin| context.request().show(pin)).collect();
        let problem = format!("this would change the user's pin on {}", shown.join(" and "));
        let finding = Finding::new(Finding::LIFTS_PIN, Severity::Deny, problem);
        let fix = "Leave the pin as it is, and tell the user if the task needs another repo";
        Some(finding.with_fix(fix).about(pins.first()?, verb))
    }
}

/// The session that the call names in place of its own.
fn named_session(call: &Invocation, split: &Split<'_>, context: &Context<'_>) -> Option<Word> {
    if let Some(id) = split.values(&["--to"]).chain(split.values(&["--session"])).next() {
        return Some(id.clone());
    }
    let request = context.request();
    let name = call.var("WORKDIR_SESSION", request)?;
    if name.as_os_str() == request.var("WORKDIR_SESSION") { None } else { Some(name) }
}

/// Whether a `bind` of `repos` would leave just these pins.
fn keeps(
    pins: &[PathBuf],
    repos: &[&Word],
    call: &Invocation,
    split: &Split<'_>,
    context: &Context<'_>,
) -> bool {
    let folder = match split.values(&["-C"]).last() {
        Some(word) => word.as_os_str().and_then(|folder| call.absolute(folder)),
        None => call.folder().map(Path::to_owned),
    };
    let Some(folder) = folder else { return false };
    let top = |path: &Path| {
        let real = paths::real(path);
        let checkout = context.locator().holding(&real, context.request());
        checkout.map_or(real, |checkout| checkout.root().to_owned())
    };
    let meant = |word: &&Word| {
        let name = word.as_os_str()?;
        let path = folder.join(name);
        if path.is_dir() {
            return Some(top(&path));
        }
        pins.iter().find(|pin| pin.file_name() == Some(name)).cloned()
    };
    let Some(mut named) = repos.iter().map(meant).collect::<Option<Vec<_>>>() else { return false };
    if named.is_empty() {
        named.push(top(&folder));
    }
    named.iter().all(|repo| pins.contains(repo))
        && (split.has(&["--add"]) || pins.iter().all(|pin| named.contains(pin)))
}
