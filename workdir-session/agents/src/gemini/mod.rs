//! Gemini CLI's hooks and tools.

mod replace;
mod transcript;

use serde_json::{Value, json};
use workdir_core::Request;
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, Layout, Object, Output, Payload, Protocol, Settings, Tool,
    Transcripts, Use, claude_style_reply,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Gemini,
    recognises,
    fields: Fields::USUAL,
    events: &[
        EventRow::hooked("SessionStart", Event::SessionStart),
        EventRow::hooked("BeforeAgent", Event::Prompt),
        EventRow::hooked("BeforeTool", Event::BeforeCall),
        EventRow::hooked("AfterTool", Event::AfterCall),
        EventRow::hooked("PreCompress", Event::ContextLost).matching("manual"),
    ],
    tools: &[
        // Its schema says `dir_path`, and its manual says `path`.
        Tool(
            &["run_shell_command"],
            Use::Shell { command: &["command"], folder: &["dir_path", "path"] },
        ),
        Tool(&["read_file"], Use::Read(&["file_path"])),
        Tool(&["write_file", "replace"], Use::Write(&["file_path"])),
        Tool(&["glob"], Use::Search { folders: &["dir_path", "path"], glob: &["pattern"] }),
        Tool(
            &["grep_search", "list_directory"],
            Use::Search { folders: &["dir_path", "path"], glob: &[] },
        ),
    ],
    adjust_call: |_| {},
    adjust_payload,
    reply,
    takes_note_before_call: false,
    can_ask: false,
    uses_powershell: true,
    settings: Settings {
        allows_comments: true,
        ..Settings::new("settings.json", Layout::Nested { timeout: TIMEOUT_MS })
    },
    transcripts: Transcripts {
        open: transcript::open,
        open_headless: transcript::open_headless,
        ..Transcripts::new(&["tmp"], "gemini --resume ")
    },
};

const TIMEOUT_MS: u32 = 5000;

fn recognises(fields: &Object<'_>, request: &Request) -> bool {
    match fields.text("hook_event_name").as_deref() {
        Some("BeforeTool" | "AfterTool" | "BeforeAgent" | "AfterAgent" | "PreCompress") => true,
        Some("SessionStart" | "SessionEnd") => match fields.text("transcript_path") {
            Some(path) => path.contains(".gemini") || path.contains("/chats/session-"),
            None => {
                fields.raw("timestamp").is_some()
                    && !fields.is("source", "new")
                    && request.var("COPILOT_CLI").is_none()
            }
        },
        _ => false,
    }
}

fn adjust_payload(payload: &mut Payload, fields: &Object<'_>, _: &Request) {
    // Its session is its process, which outlives `/clear`.
    payload.clears_session = payload.event == Event::SessionStart && fields.is("source", "clear");
    if let Some(call) = &mut payload.call
        && call.tool == "replace"
    {
        replace::correct_path(call);
    }
}

fn reply(output: &Output<'_>) -> Option<Value> {
    match &output.denial {
        Some(reason) => {
            let mut reply = claude_style_reply(&Output { context: None, denial: None, ..*output })?;
            reply["decision"] = json!("deny");
            reply["reason"] = json!(reason);
            Some(reply)
        }
        None => claude_style_reply(output),
    }
}
