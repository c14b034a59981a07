//! Cursor's hooks and tools.

use std::path::PathBuf;

use serde_json::{Value, json};
use workdir_core::{Request, paths};
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, KeptShell, Layout, Object, Output, Payload, Protocol, Settings, Tool,
    Transcripts, Use, plain_text,
};

const SHELL: &str = "Shell";
const DEFAULT_TIMEOUT_MS: f64 = 30_000.0;
/// Nobody reads a question and rejects the call in less time than this.
const FASTEST_REJECTION_MS: f64 = 500.0;

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Cursor,
    recognises: |fields, _| fields.raw(&["cursor_version", "conversation_id"]).is_some(),
    fields: Fields {
        session: &["conversation_id", "session_id"],
        output: &["tool_output", "error_message"],
        ..Fields::USUAL
    },
    events: &[
        EventRow::hooked("sessionStart", Event::SessionStart),
        EventRow::hooked("beforeSubmitPrompt", Event::Prompt),
        EventRow::hooked("preToolUse", Event::BeforeCall),
        EventRow::hooked("postToolUse", Event::AfterCall),
        EventRow::hooked("postToolUseFailure", Event::AfterCall),
    ],
    tools: &[
        Tool(&[SHELL], Use::Shell { command: &["command"], folder: &["working_directory", "cwd"] }),
        Tool(&["Read", "List"], Use::Read(&["file_path", "path"])),
        Tool(&["Write", "Delete"], Use::Write(&["file_path", "path"])),
        Tool(&["Grep"], Use::Search { folders: &["file_path", "path"], glob: &[] }),
    ],
    adjust_call: |_| {},
    adjust_payload,
    reply,
    takes_note_before_call: true,
    // It accepts `"permission": "ask"` before a call, and then runs the call unasked.
    can_ask: false,
    uses_powershell: true,
    settings: Settings {
        allows_comments: true,
        has_version: true,
        runs_others_hooks: true,
        ..Settings::new(
            "hooks.json",
            Layout::Entries(|_, command| json!({"command": command, "timeout": 5})),
        )
    },
    transcripts: Transcripts::new(&["projects"], ""),
};

/// The session is in the workspace. A `cwd` is only one call's, and is mostly empty.
fn adjust_payload(payload: &mut Payload, fields: &Object<'_>, _: &Request) {
    let mut roots: Vec<_> = fields
        .texts("workspace_roots")
        .filter_map(|root| Some(paths::normalize(&workdir_json::path(&root)?)))
        .take(crate::ToolCall::MAX_FILES)
        .collect();
    roots.retain(|root| root.is_absolute());
    let only_root = if roots.len() == 1 { roots.first().cloned() } else { None };
    if !roots.is_empty() {
        payload.cwd = common_folder(&roots);
    }
    if only_root.is_none() {
        payload.roots = roots;
    }
    payload.needs_reply = true;
    payload.may_only_watch = true;
    // A call that a hook has denied is reported as a failure, though it never ran.
    if fields.is("failure_type", "permission_denied") {
        payload.event = Event::Other;
    }
    if let Some(call) = &mut payload.call {
        if call.tool == SHELL {
            let has_succeeded = has_succeeded(fields);
            let named = fields.object("tool_input").path(&["working_directory", "cwd"]);
            let named = named.or_else(|| fields.path("cwd"));
            payload.kept_shell =
                Some(KeptShell::Call { names_folder: named.is_some(), has_succeeded });
            call.cwd = named.and_then(|named| paths::from_folder(only_root.as_deref(), &named));
        } else if call.cwd.is_none() {
            call.cwd = only_root;
        }
    } else if payload.event == Event::SessionStart && only_root.is_some() {
        payload.kept_shell = Some(KeptShell::Start);
    }
}

/// Whether a shell call surely ran to a good end. Cursor also reports status 0 for a call that the
/// person rejected, and for one that it moved to the background, at once or at its timeout. So with
/// no output, only a single quick command is believed.
fn has_succeeded(fields: &Object<'_>) -> bool {
    let output = fields.raw("tool_output").map(|raw| workdir_json::lossy(raw.bytes()));
    let result = output.as_deref().map(plain_text);
    let result = Object::parse(result.as_deref().unwrap_or_default()).unwrap_or_default();
    let duration = fields.number::<f64>("duration").unwrap_or_default();
    let input = fields.object("tool_input");
    let timeout = input.number::<f64>("timeout").unwrap_or(DEFAULT_TIMEOUT_MS);
    let has_output = result.text("output").is_some_and(|output| !output.is_empty());
    let is_single = input.text("command").is_some_and(|text| !text.contains(['&', ';', '|', '\n']));
    result.number::<f64>("exitCode") == Some(0.0)
        && duration < timeout
        && (has_output || (is_single && duration < FASTEST_REJECTION_MS))
}

/// The deepest folder that holds all of `roots`.
fn common_folder(roots: &[PathBuf]) -> Option<PathBuf> {
    let mut folders = roots.first()?.ancestors();
    folders.find(|folder| roots.iter().all(|root| root.starts_with(folder))).map(PathBuf::from)
}

/// An empty object decides nothing. The model is given a denial's `user_message`.
fn reply(output: &Output<'_>) -> Option<Value> {
    Some(match (&output.denial, output.context_with_message()) {
        (Some(reason), _) => {
            json!({"permission": "deny", "user_message": reason, "agent_message": reason})
        }
        (None, Some(text)) => json!({"additional_context": text}),
        (None, None) => json!({}),
    })
}
