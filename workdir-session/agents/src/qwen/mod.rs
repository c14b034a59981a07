//! Qwen Code's hooks and tools. Its events and replies are Claude's, and its tools much like
//! Gemini's.

mod transcript;

use workdir_core::Request;
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, Layout, Object, Payload, Protocol, Settings, Tool, Transcripts, Use,
    claude_style_reply,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Qwen,
    recognises,
    fields: Fields::USUAL,
    events: &[
        EventRow::hooked("SessionStart", Event::SessionStart),
        EventRow::hooked("UserPromptSubmit", Event::Prompt),
        EventRow::hooked("SubagentStart", Event::ContextLost),
        EventRow::hooked("PreToolUse", Event::BeforeCall),
        EventRow::hooked("PostToolUse", Event::AfterCall),
        EventRow::hooked("PostToolUseFailure", Event::AfterCall),
    ],
    tools: &[
        Tool(
            &["run_shell_command", "monitor"],
            Use::Shell { command: &["command"], folder: &["directory"] },
        ),
        Tool(&["read_file"], Use::Read(&["file_path"])),
        Tool(&["write_file", "edit", "notebook_edit"], Use::Write(&["file_path", "notebook_path"])),
        Tool(&["glob"], Use::Search { folders: &["path"], glob: &["pattern"] }),
        Tool(&["grep_search", "list_directory"], Use::Search { folders: &["path"], glob: &[] }),
    ],
    adjust_call: |_| {},
    adjust_payload,
    reply: claude_style_reply,
    takes_note_before_call: false,
    can_ask: true,
    uses_powershell: true,
    settings: Settings {
        allows_comments: true,
        ..Settings::new("settings.json", Layout::Nested { timeout: 5 })
    },
    transcripts: Transcripts {
        open: transcript::open,
        more_places: |request, _| {
            request.path_var("QWEN_RUNTIME_DIR").iter().map(|it| it.join("projects")).collect()
        },
        ..Transcripts::new(&["projects"], "qwen --resume ")
    },
};

fn recognises(fields: &Object<'_>, _: &Request) -> bool {
    let is_its_path = |path: &str| {
        path.contains(".qwen") || (path.contains("/chats/") && !path.contains("/chats/session-"))
    };
    fields.raw("timestamp").is_some()
        && fields.text("transcript_path").is_some_and(|path| is_its_path(&path))
}

fn adjust_payload(payload: &mut Payload, fields: &Object<'_>, _: &Request) {
    payload.hiding.is_possible = true;
    payload.hiding.sends_subagent_away = isolates_subagent(payload, fields);
    // The prompt's event also fires after every round of calls, with no prompt.
    if payload.event == Event::Prompt
        && fields.is("prompt", "")
        && fields.raw("submitted_prompt").is_none()
    {
        payload.event = Event::Other;
    }
}

/// An isolated subagent's hooks have its parent's folder. `enter_worktree` hides nothing: it makes
/// a worktree, and leaves the shell where it was.
fn isolates_subagent(payload: &Payload, fields: &Object<'_>) -> bool {
    let names = |key: &str| fields.object("tool_input").text(key).is_some_and(|it| !it.is_empty());
    payload.call().is_some_and(|call| call.tool() == "agent")
        && (names("isolation") || names("working_dir"))
}
