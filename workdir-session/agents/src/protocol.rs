//! The part of an agent's table that its hooks and transcripts need.

use serde_json::Value;
use workdir_core::Request;
use workdir_json::Names;
use workdir_session::Agent;

use crate::payload::{Event, Payload};
use crate::{Object, Output, Settings, Tool, ToolCall, Transcripts};

impl Protocol {
    /// The table of this agent.
    pub fn of(agent: Agent) -> &'static Self {
        match agent {
            Agent::Claude => &crate::claude::PROTOCOL,
            Agent::Codex => &crate::codex::PROTOCOL,
            Agent::Gemini => &crate::gemini::PROTOCOL,
            Agent::Copilot => &crate::copilot::PROTOCOL,
            Agent::OpenCode => &crate::opencode::PROTOCOL,
            Agent::Pi => &crate::pi::PROTOCOL,
            Agent::Qwen => &crate::qwen::PROTOCOL,
            Agent::Cursor => &crate::cursor::PROTOCOL,
        }
    }
}

impl std::fmt::Debug for Protocol {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Protocol").field("agent", &self.agent).finish_non_exhaustive()
    }
}

/// One agent's events, tools, replies, settings and transcripts.
pub struct Protocol {
    pub(crate) agent: Agent,
    /// Whether a payload that does not come with `--agent` is this agent's. Each test excludes the
    /// other agents', and a payload that passes none is Claude's.
    pub(crate) recognises: fn(&Object<'_>, &Request) -> bool,
    pub(crate) fields: Fields,
    pub(crate) events: &'static [EventRow],
    pub(crate) tools: &'static [Tool],
    /// Corrects what the tables have made of a call.
    pub(crate) adjust_call: fn(&mut ToolCall),
    /// Corrects what the tables have made of a payload.
    pub(crate) adjust_payload: fn(&mut Payload, &Object<'_>, &Request),
    /// The JSON for a hook's standard output, if the event takes any.
    pub(crate) reply: fn(&Output<'_>) -> Option<Value>,
    /// Whether a note that is given before a call reaches the model.
    pub(crate) takes_note_before_call: bool,
    /// Whether a reply can put a call to the person, and denies it if nobody is there.
    pub(crate) can_ask: bool,
    /// Whether its shell on Windows is PowerShell.
    pub(crate) uses_powershell: bool,
    pub(crate) settings: Settings,
    pub(crate) transcripts: Transcripts,
}

/// The names of a payload's fields.
pub(crate) struct Fields {
    pub(crate) session: Names,
    pub(crate) subagent: Names,
    pub(crate) tool: Names,
    pub(crate) input: Names,
    pub(crate) output: Names,
}

impl Fields {
    /// Claude's names, which most of the others have taken over.
    pub(crate) const USUAL: Self = Self {
        session: &["session_id"],
        subagent: &["agent_id"],
        tool: &["tool_name"],
        input: &["tool_input"],
        output: &["tool_response", "error"],
    };
}

/// One of an agent's events.
pub(crate) struct EventRow {
    pub(crate) name: &'static str,
    pub(super) event: Event,
    /// Whether `setup` hooks it. The others are understood if a user hooks them.
    pub(super) is_hooked: bool,
    /// What limits the hook to some of the event's occasions.
    pub(super) matcher: Option<&'static str>,
}

impl EventRow {
    pub(crate) const fn hooked(name: &'static str, event: Event) -> Self {
        Self { name, event, is_hooked: true, matcher: None }
    }

    pub(crate) const fn known(name: &'static str, event: Event) -> Self {
        Self { is_hooked: false, ..Self::hooked(name, event) }
    }

    pub(crate) const fn matching(self, matcher: &'static str) -> Self {
        Self { matcher: Some(matcher), ..self }
    }

    /// The events that workdir's own JavaScript modules send.
    pub(crate) const OF_MODULES: &'static [Self] = &[
        Self::known("SessionStart", Event::SessionStart),
        Self::known("UserPromptSubmit", Event::Prompt),
        Self::known("PreToolUse", Event::BeforeCall),
    ];
}
