//! Codex's hooks and tools.

mod transcript;

use workdir_core::Request;
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, Layout, Object, Protocol, Settings, Tool, Transcripts, Use,
    claude_style_reply,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Codex,
    recognises,
    fields: Fields::USUAL,
    events: &[
        EventRow::hooked("SessionStart", Event::SessionStart),
        EventRow::hooked("UserPromptSubmit", Event::Prompt),
        EventRow::hooked("SubagentStart", Event::SubagentStart),
        EventRow::hooked("PreToolUse", Event::BeforeCall),
        EventRow::known("PostToolUse", Event::AfterCall),
    ],
    tools: &[
        Tool(
            &["Bash", "exec_command", "shell", "shell_command"],
            Use::Shell { command: &["cmd", "command"], folder: &["workdir"] },
        ),
        Tool(&["apply_patch"], Use::Patch(&["command", "input"])),
        Tool(&["view_image"], Use::Read(&["path"])),
    ],
    adjust_call: |_| {},
    adjust_payload: |_, _, _| {},
    reply: claude_style_reply,
    takes_note_before_call: true,
    can_ask: false,
    uses_powershell: true,
    settings: Settings {
        advice: Some(
            "Codex runs a hook only once you trust it: start codex, then review and trust the \
             new hooks",
        ),
        ..Settings::new("hooks.json", Layout::Nested { timeout: 5 })
    },
    transcripts: Transcripts {
        open: transcript::open,
        ..Transcripts::new(&["sessions", "archived_sessions"], "codex resume ")
    },
};

/// Its transcript's name shows it. A session that keeps none is known by its other fields.
fn recognises(fields: &Object<'_>, _: &Request) -> bool {
    match fields.path("transcript_path") {
        Some(path) => {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"rollout-"))
        }
        None => fields.raw("turn_id").is_some() && fields.raw("model").is_some(),
    }
}
