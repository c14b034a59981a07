//! Cursor's hooks and tools. No answer to its before-events is documented as neutral, so they are
//! neither hooked nor answered.

use serde_json::{Value, json};
use workdir_core::{Request, platform};
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, Layout, Object, Output, Payload, Protocol, Settings, Tool,
    Transcripts, Use,
};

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
        EventRow::hooked("postToolUse", Event::AfterCall),
    ],
    tools: &[
        Tool(
            &["Shell"],
            Use::Shell { command: &["command"], folder: &["working_directory", "cwd"] },
        ),
        Tool(&["Read"], Use::Read(&["file_path", "path"])),
        Tool(&["Write", "Delete"], Use::Write(&["file_path", "path"])),
        Tool(&["Grep"], Use::Search { folders: &["file_path", "path"], glob: &[] }),
    ],
    adjust_call: |_| {},
    adjust_payload,
    reply,
    takes_note_before_call: false,
    can_ask: false,
    uses_powershell: true,
    settings: Settings {
        has_version: true,
        runs_others_hooks: true,
        ..Settings::new(
            "hooks.json",
            Layout::Entries(|_, command| json!({"command": command, "timeout": 5})),
        )
    },
    transcripts: Transcripts::new(&["projects"], ""),
};

/// Its file tools give no folder, and its shell often gives an empty one.
fn adjust_payload(payload: &mut Payload, fields: &Object<'_>, _: &Request) {
    let root = fields
        .texts("workspace_roots")
        .next()
        .map(|root| platform::native(root.as_ref().as_ref()).into_owned());
    payload.cwd = payload.cwd.take().or(root.filter(|root| root.is_absolute()));
    if let Some(call) = payload.call.as_mut().filter(|call| call.cwd.is_none()) {
        call.cwd.clone_from(&payload.cwd);
        call.start_in(fields.object("tool_input").path(&["working_directory", "cwd"]));
    }
}

fn reply(output: &Output<'_>) -> Option<Value> {
    let is_hooked = PROTOCOL.events.iter().any(|row| row.name == output.event);
    if !is_hooked {
        return None;
    }
    Some(json!({"additional_context": output.context_with_message()?}))
}
