//! Copilot CLI's hooks and tools. The case of an event's name picks the case of its payload's
//! fields. VS Code runs the same hooks, with tools of its own.

mod transcript;

use serde_json::{Value, json};
use workdir_core::Request;
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, Layout, Object, Output, Payload, Protocol, Settings, Tool, ToolCall,
    Transcripts, Use, claude_style_reply,
};

const VS_CODE_SHELL: &str = "run_in_terminal";
const VS_CODE_EDITS: &str = "multi_replace_string_in_file";

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Copilot,
    recognises,
    fields: Fields {
        session: &["session_id", "sessionId"],
        subagent: &["agent_id", "agentId"],
        tool: &["tool_name", "toolName"],
        input: &["tool_input", "toolArgs"],
        output: &["tool_result", "toolResult", "tool_response", "error"],
    },
    events: &[
        EventRow::hooked("SessionStart", Event::SessionStart),
        EventRow::hooked("UserPromptSubmit", Event::Prompt),
        EventRow::hooked("subagentStart", Event::SubagentStart),
        EventRow::known("SubagentStart", Event::SubagentStart),
        EventRow::hooked("PreToolUse", Event::BeforeCall),
        EventRow::known("PostToolUse", Event::AfterCall),
        EventRow::known("PostToolUseFailure", Event::AfterCall),
        EventRow::hooked("PreCompact", Event::ContextLost),
    ],
    tools: &[
        // Hooks get Claude's names for the tools, and transcripts have its own.
        Tool(&["Bash", "bash"], Use::Shell { command: &["command"], folder: &[] }),
        Tool(&["Read", "view"], Use::Read(&["path", "file_path"])),
        Tool(&["Write", "Edit", "create", "edit"], Use::Write(&["path", "file_path"])),
        Tool(&["apply_patch"], Use::Patch(&["input", "patch"])),
        Tool(&["Glob", "glob"], Use::Search { folders: &["paths", "path"], glob: &["pattern"] }),
        Tool(&["Grep", "grep", "rg"], Use::Search { folders: &["paths", "path"], glob: &[] }),
        // These are VS Code's.
        Tool(&[VS_CODE_SHELL], Use::Shell { command: &["command"], folder: &[] }),
        Tool(&["read_file", "list_dir"], Use::Read(&["filePath", "path"])),
        Tool(
            &["create_file", "replace_string_in_file", "insert_edit_into_file", VS_CODE_EDITS],
            Use::Write(&["filePath"]),
        ),
        Tool(&["edit_notebook_file", "create_directory"], Use::Write(&["filePath", "dirPath"])),
    ],
    adjust_call,
    adjust_payload,
    reply,
    takes_note_before_call: true,
    can_ask: true,
    uses_powershell: true,
    settings: Settings {
        has_version: true,
        failure_denies: true,
        ..Settings::new("hooks/workdir.json", Layout::Entries(entry))
    },
    transcripts: Transcripts {
        open: transcript::open,
        open_headless: transcript::open_headless,
        ..Transcripts::new(&["session-state"], "copilot --resume=")
    },
};

/// It alone sends a time and no transcript.
fn recognises(fields: &Object<'_>, request: &Request) -> bool {
    let is_its_event = match fields.text("hook_event_name").as_deref() {
        Some("SessionStart") => fields.is("source", "new") || request.var("COPILOT_CLI").is_some(),
        Some(name) => PROTOCOL.events.iter().any(|row| row.name == name),
        None => fields.raw("sessionId").is_some(),
    };
    is_its_event && fields.raw("timestamp").is_some() && fields.raw("transcript_path").is_none()
}

/// VS Code's terminal keeps its `cd`, and the person can type in it, so its folder is never known.
fn adjust_call(call: &mut ToolCall) {
    if call.tool == VS_CODE_SHELL {
        call.cwd = None;
    }
}

/// A payload in camel case does not name its event, so its fields must show it.
fn adjust_payload(payload: &mut Payload, fields: &Object<'_>, _: &Request) {
    let marks: [(&[&str], Event); 6] = [
        (&["toolResult", "error"], Event::AfterCall),
        (&["toolName"], Event::BeforeCall),
        (&["stopReason", "reason"], Event::Other),
        (&["agentName"], Event::SubagentStart),
        (&["source"], Event::SessionStart),
        (&["prompt"], Event::Prompt),
    ];
    if payload.event_name.is_empty() {
        payload.event = marks
            .iter()
            .find(|(key, _)| fields.raw(*key).is_some())
            .map_or(Event::Other, |mark| mark.1);
    }
    if let Some(call) = &mut payload.call
        && call.tool == VS_CODE_EDITS
    {
        let edits = fields.object("tool_input").objects("replacements");
        let files = edits.filter_map(|edit| edit.path("filePath"));
        call.writes.extend(files.take(crate::ToolCall::MAX_FILES + 1));
    }
}

fn entry(event: &str, command: &str) -> Value {
    if event.starts_with(char::is_lowercase) {
        json!({"type": "command", "command": command, "timeoutSec": 5})
    } else {
        json!({"hooks": [{"type": "command", "command": command, "timeout": 5}]})
    }
}

/// Copilot reads the fields at the top, and VS Code only those that Claude reads.
fn reply(output: &Output<'_>) -> Option<Value> {
    let mut reply = if output.event.is_empty() { json!({}) } else { claude_style_reply(output)? };
    if let Some(reason) = &output.denial {
        reply["permissionDecision"] = output.decision().into();
        reply["permissionDecisionReason"] = reason.as_str().into();
    } else {
        reply["additionalContext"] = output.context_with_message()?.into();
    }
    Some(reply)
}
