//! pi's tools. Its events come through `extension.js`.

mod transcript;
use workdir_session::Agent;

use crate::{
    EventRow, Fields, Layout, Protocol, Settings, Tool, ToolCall, Transcripts, Use, module_reply,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::Pi,
    recognises: |_, _| false,
    fields: Fields::USUAL,
    events: EventRow::OF_MODULES,
    tools: &[
        Tool(&["bash"], Use::Shell { command: &["command"], folder: &[] }),
        Tool(&["read"], Use::Read(&["path"])),
        Tool(&["edit", "write"], Use::Write(&["path"])),
        Tool(&["grep", "find", "ls"], Use::Search { folders: &["path"], glob: &[] }),
    ],
    adjust_call,
    adjust_payload: |_, _, _| {},
    reply: module_reply,
    takes_note_before_call: true,
    can_ask: false,
    uses_powershell: false,
    settings: Settings::new("extensions/workdir.js", Layout::Module(include_str!("extension.js"))),
    transcripts: Transcripts {
        open: transcript::open,
        open_headless: transcript::open_headless,
        more_places: |request, _| Vec::from_iter(request.path_var("PI_CODING_AGENT_SESSION_DIR")),
        ..Transcripts::new(&["sessions"], "pi --session ")
    },
};

/// pi takes `@src/a` for `src/a`.
fn adjust_call(call: &mut ToolCall) {
    for path in call.reads.iter_mut().chain(&mut call.writes) {
        if let Some(rest) = path.to_str().and_then(|text| text.strip_prefix('@')) {
            *path = rest.into();
        }
    }
}
