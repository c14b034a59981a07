//! Codex's hooks and tools.

mod transcript;

use workdir_core::Request;
use workdir_session::Agent;

use crate::tools::patched_files;
use crate::{
    Event, EventRow, Fields, Layout, Object, Payload, Protocol, Settings, Tool, Transcripts, Use,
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
    adjust_payload,
    reply: claude_style_reply,
    takes_note_before_call: true,
    can_ask: false,
    uses_powershell: true,
    settings: Settings {
        advice: Some(
            "Codex runs a hook only once you trust it, and must trust it again after each change: \
             start codex, then review and trust the hooks",
        ),
        trust_file: Some("config.toml"),
        ..Settings::new("hooks.json", Layout::Nested { timeout: 5 })
    },
    transcripts: Transcripts {
        open: transcript::open,
        open_headless: transcript::open_headless,
        ..Transcripts::new(&["sessions", "archived_sessions"], "codex resume ")
    },
};

/// A patch may follow other commands, as in `cd DIR && apply_patch <<EOF`, and its paths then start
/// from the folder that they lead to.
fn adjust_payload(payload: &mut Payload, _: &Object<'_>, request: &Request) {
    let Some(call) = payload.call.as_mut() else { return };
    let Some((command, folder)) = call.command().zip(call.cwd()) else { return };
    if !call.writes.is_empty() || !command.contains("apply_patch") {
        return;
    }
    let Ok(script) = workdir_shell::read_past(command, folder, request) else { return };
    let mut patches = script.invocations().iter().filter(|it| it.program() == Some("apply_patch"));
    // With two patches it is not known which of them a path belongs to.
    if let (Some(patch), None) = (patches.next(), patches.next()) {
        call.writes = patched_files(command).iter().filter_map(|it| patch.absolute(it)).collect();
    }
}

/// Its transcript's name shows it. A session that keeps none is known by its other fields.
fn recognises(fields: &Object<'_>, _: &Request) -> bool {
    match fields.path("transcript_path") {
        Some(path) => {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"rollout-"))
        }
        None => fields.raw("turn_id").is_some() && fields.raw("model").is_some(),
    }
}
