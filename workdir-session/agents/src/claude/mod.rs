//! Claude Code's hooks and tools.

mod stay;
mod transcript;

use std::path::{Path, PathBuf};

use workdir_core::Request;
use workdir_session::Agent;

use crate::{
    Event, EventRow, Fields, Layout, Object, Payload, Protocol, Settings, Tool, Transcripts, Use,
    claude_style_reply,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Claude,
    recognises: |_, _| false,
    fields: Fields::USUAL,
    events: &[
        EventRow::hooked("SessionStart", Event::SessionStart),
        EventRow::hooked("UserPromptSubmit", Event::Prompt),
        EventRow::hooked("SubagentStart", Event::SubagentStart),
        EventRow::hooked("PreToolUse", Event::BeforeCall),
        EventRow::hooked("PostToolUse", Event::AfterCall).matching("EnterWorktree|ExitWorktree"),
        EventRow::hooked("PostToolUseFailure", Event::AfterCall),
    ],
    tools: &[
        Tool(&["PowerShell"], Use::PowerShell(&["command"])),
        Tool(&["Bash", "Monitor"], Use::Shell { command: &["command"], folder: &[] }),
        Tool(&["Read", "NotebookRead"], Use::Read(&["file_path", "notebook_path"])),
        Tool(
            &["Edit", "MultiEdit", "Write", "NotebookEdit"],
            Use::Write(&["file_path", "notebook_path"]),
        ),
        Tool(&["Glob"], Use::SearchFromLaunch { folder: &["path"], glob: &["pattern"] }),
        Tool(&["Grep", "LS"], Use::Search { folders: &["path"], glob: &[] }),
    ],
    adjust_call: |_| {},
    adjust_payload,
    reply: claude_style_reply,
    takes_note_before_call: true,
    can_ask: true,
    uses_powershell: false,
    settings: Settings::new("settings.json", Layout::Nested { timeout: 5 }),
    transcripts: Transcripts {
        open: transcript::open,
        resumes_elsewhere: true,
        ..Transcripts::new(&["projects"], "claude --resume ")
    },
};

/// The payload after a call gives the folder after its `cd`, so reading `cd api && …` against it
/// would give `api/api`. Claude keeps a `cd` only when the main agent's command succeeds inside its
/// launch folder.
fn adjust_payload(payload: &mut Payload, fields: &Object<'_>, request: &Request) {
    let may_have_moved = payload.event_name == "PostToolUse"
        && !payload.by_subagent()
        && !fields.mentions("tool_response", "Shell cwd was reset");
    if let Some(call) = payload.call.as_mut()
        && may_have_moved
    {
        let before = call
            .command()
            .zip(call.cwd())
            .and_then(|(command, end)| folder_before(command, end, request));
        call.cwd = before.or(call.cwd.take());
    }
}

/// A folder from which `command` would end up in `end`. If it climbs, the name of the folder that
/// it left is lost: for `cd ..` ending in `/org`, this gives `/org/_`.
fn folder_before(command: &str, end: &Path, request: &Request) -> Option<PathBuf> {
    let below = ["_", "_/_", "_/_/_"].map(|part| end.join(part));
    for start in end.ancestors().take(6).map(Path::to_owned).chain(below) {
        if workdir_shell::read_past(command, &start, request).ok()?.folder_after_success()? == end {
            return Some(start);
        }
    }
    None
}
