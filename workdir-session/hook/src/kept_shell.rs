//! Following a shell that keeps its `cd`, for an agent that does not say where the shell is.
//! Any doubt makes the folder unknown, until a command goes to an absolute path.

use std::path::{Path, PathBuf};

use workdir_agents::{Event, KeptShell, Payload};
use workdir_core::Context;
use workdir_core::hash::fingerprint;
use workdir_session::{ExactPath, SeenShell};

use crate::guard::call_id;

/// The folder that the payload's call starts in, if it is the shell's and is known.
pub(crate) fn start_of_call(shell: &SeenShell, payload: &Payload) -> Option<PathBuf> {
    let KeptShell::Call { names_folder: false, .. } = payload.kept_shell()? else { return None };
    let is_last_mover = shell.call == Some(call_key(payload));
    let is_known = match payload.event() {
        Event::AfterCall => shell.is_moving == is_last_mover,
        _ => !shell.is_moving || (is_last_mover && call_id(payload).is_some()),
    };
    let folder = &shell.folder.as_ref()?.0;
    if is_known && folder.is_dir() { Some(folder.clone()) } else { None }
}

/// What the payload makes of the shell, if it changes anything. Its call must not be a denied one.
pub(crate) fn step(
    shell: Option<&SeenShell>,
    payload: &Payload,
    context: &Context<'_>,
) -> Option<SeenShell> {
    let stored = |folder: Option<&Path>| {
        // A folder that the user has told us to ignore is never stored.
        let may_store = |folder: &&Path| !context.locator().ignores(folder, context.request());
        folder.filter(may_store).map(|folder| ExactPath(folder.to_owned()))
    };
    let KeptShell::Call { names_folder, has_succeeded } = payload.kept_shell()? else {
        // A resumed session may have its old shell or a new one.
        let folder = stored(payload.cwd());
        let is_there = shell.is_none_or(|shell| !shell.is_moving && shell.folder == folder);
        return Some(SeenShell {
            folder: if is_there { folder } else { None },
            ..SeenShell::default()
        });
    };
    let call = payload.call()?;
    let start = call.cwd();
    let script = call.command().and_then(|text| {
        workdir_shell::read_past(text, start.unwrap_or(Path::new("")), context.request()).ok()
    });
    let stays = script.as_ref().is_some_and(|script| {
        script.folder_after_success() == start
            && script.invocations().iter().all(|call| !call.is_moved())
    });
    let old = shell.and_then(|shell| shell.folder.as_ref()).map(|folder| &*folder.0);
    // A folder that the call names may or may not outlast it.
    let is_aside = names_folder && start != old;
    let is_settled = shell.is_some_and(|shell| !shell.is_moving);
    if stays && !is_aside && is_settled && start == old {
        return None;
    }
    let key = Some(call_key(payload));
    if payload.event() == Event::BeforeCall {
        let folder = if is_aside { None } else { stored(start) };
        return Some(SeenShell { folder, call: key, is_moving: true });
    }
    let overlaps = shell.is_some_and(|shell| shell.is_moving && shell.call != key);
    let end = match &script {
        Some(script) if has_succeeded && !is_aside && !overlaps => script.folder_after_success(),
        _ => None,
    };
    Some(SeenShell { folder: stored(end.filter(|end| end.is_dir())), call: key, is_moving: false })
}

fn call_key(payload: &Payload) -> u64 {
    call_id(payload).unwrap_or_else(|| fingerprint(payload.input().unwrap_or_default().as_bytes()))
}
