//! What an agent writes to a hook's standard input.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use workdir_core::Request;
use workdir_core::files::{self, MIB};
use workdir_core::hash::fingerprint;
use workdir_core::text::{is_utf16, without_bom};
use workdir_json::{self as json, Object, Raw};
use workdir_session::Agent;

use crate::Protocol;
use crate::hidden_folder::Hiding;
use crate::tools::mentioned_path;
use crate::{ToolCall, read_input};

const MAX_PAYLOAD: u64 = 64 * MIB;

/// Why a hook was run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A session has started or resumed.
    SessionStart,
    /// The user has sent a prompt.
    Prompt,
    /// A tool is about to run.
    BeforeCall,
    /// A tool has run, well or not.
    AfterCall,
    /// Anything else.
    Other,
    /// A subagent has started.
    SubagentStart,
    /// The model's context lacks the note, as after a compaction, and this event cannot carry one.
    ContextLost,
}

/// What a payload says of a shell that keeps its `cd`, and whose agent does not say where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptShell {
    /// A new one would start in the payload's folder.
    Start,
    /// The call runs in it.
    Call {
        /// Whether the call names a folder of its own to run in.
        names_folder: bool,
        /// Whether it is known to have ended with status 0.
        has_succeeded: bool,
    },
}

/// The input is no payload.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PayloadError {
    /// It could not be read, or is over 64 MiB.
    #[error("cannot read the payload: {0}")]
    Read(#[source] io::Error),
    /// It is not one whole JSON object.
    #[error(
        "the payload is not a whole JSON object (line {line}, column {column}); send one hook \
         payload"
    )]
    #[non_exhaustive]
    Json {
        /// Where reading stopped.
        line: usize,
        /// Where in that line.
        column: usize,
    },
    /// It is in UTF-16.
    #[error("the payload is UTF-16; send it as UTF-8")]
    Utf16,
}

/// One hook payload. Unknown events, tools and fields are ordinary.
#[derive(Clone, Debug)]
pub struct Payload {
    text: String,
    input: Option<Range<usize>>,
    output: Option<Range<usize>>,
    agent: Agent,
    pub(crate) event: Event,
    pub(crate) event_name: String,
    time: Option<SystemTime>,
    session: Option<String>,
    pub(crate) cwd: Option<PathBuf>,
    pub(crate) roots: Vec<PathBuf>,
    subagent: Option<String>,
    /// The agent's id for the current prompt.
    prompt_id: Option<String>,
    prompt_number: Option<u32>,
    /// Whether it carries a prompt, and no part of that is marked private.
    pub(super) has_public_prompt: bool,
    /// Whether a session's start follows a compaction, and so may fall within a turn.
    pub(super) follows_compaction: bool,
    pub(crate) clears_session: bool,
    pub(crate) hiding: Hiding,
    pub(crate) call: Option<ToolCall>,
    pub(crate) kept_shell: Option<KeptShell>,
    /// Whether the agent takes a hook that prints nothing to have failed.
    pub(crate) needs_reply: bool,
    pub(crate) may_only_watch: bool,
    only_watches: bool,
}

impl Payload {
    /// Reads one payload from a hook that was installed for `agent`, or else tells the agent from
    /// its shape. A payload that is plainly Cursor's is taken for that, because Cursor runs the
    /// hooks in Claude's settings too.
    pub fn read_from(
        agent: Option<Agent>,
        reader: impl Read,
        request: &Request,
    ) -> Result<Self, PayloadError> {
        let mut bytes = Vec::with_capacity(8192);
        files::read_into(reader, MAX_PAYLOAD, &mut bytes).map_err(PayloadError::Read)?;
        bytes.drain(..bytes.len() - without_bom(&bytes).len());
        if json::is_over(MAX_PAYLOAD as usize, &bytes) {
            return Err(PayloadError::Read(files::too_large(MAX_PAYLOAD)));
        }
        if is_utf16(&bytes) {
            return Err(PayloadError::Utf16);
        }
        let mut text = json::into_text(bytes);
        text.shrink_to_fit();
        let fields = Object::parse(&text)
            .map_err(|error| PayloadError::Json { line: error.line(), column: error.column() })?;

        let agent = sender(agent, &fields, request);
        let protocol = Protocol::of(agent);
        let input = fields.raw(protocol.fields.input);
        let output = fields.raw(protocol.fields.output);
        let event_name = fields.string("hook_event_name").unwrap_or_default();
        let row = protocol.events.iter().find(|row| row.name == event_name);
        let event = match row {
            Some(row) => row.event,
            // A payload that names no event but has a tool's output comes after the call.
            None if event_name.is_empty() && output.is_some() => Event::AfterCall,
            None => Event::Other,
        };
        let session = fields.string(protocol.fields.session);
        let mut payload = Self {
            text: String::new(),
            input: input.map(|input| input.span(&text)),
            output: output.map(|output| output.span(&text)),
            agent,
            event,
            event_name,
            time: fields.time("timestamp"),
            // A subagent that has a session of its own is that session's main agent.
            subagent: fields
                .string(protocol.fields.subagent)
                .filter(|id| Some(id) != session.as_ref()),
            session,
            cwd: fields.folder("cwd"),
            roots: Vec::new(),
            prompt_id: fields.string(&["prompt_id", "turn_id"]),
            prompt_number: fields.number("prompt_number"),
            has_public_prompt: fields
                .text("prompt")
                .is_some_and(|prompt| !prompt.to_ascii_lowercase().contains("<private")),
            follows_compaction: fields.is("source", "compact"),
            clears_session: false,
            hiding: Hiding::default(),
            call: None,
            kept_shell: None,
            needs_reply: false,
            may_only_watch: false,
            only_watches: false,
        };
        if let Some(tool) = fields.string(protocol.fields.tool) {
            let mut call = ToolCall {
                tool,
                cwd: payload.cwd.clone(),
                id: fields.string("tool_use_id"),
                ..ToolCall::default()
            };
            // A trimmed payload may not show its agent, and then the tool's name does.
            let mut agents = std::iter::once(&agent).chain(Agent::ALL);
            if !agents.any(|&agent| read_input(agent, &mut call, input)) {
                call.mentioned = mentioned_path(&call.tool, &fields, input);
            }
            payload.call = Some(call);
        }
        (protocol.adjust_payload)(&mut payload, &fields, request);
        payload.text = text;
        Ok(payload)
    }

    /// `base`, moved to the payload's folder and session.
    ///
    /// Without a `cwd` the folder is unknown, since the hook's own need not be the agent's.
    /// Where an agent's shells never learn its id, its hook finds the session as they must.
    pub fn request(&self, base: &Request) -> Request {
        let request =
            base.clone().at(self.cwd().unwrap_or(Path::new(""))).by_agent(self.subagent.as_deref());
        match &self.session {
            Some(id) if self.agent.gives_shells_its_id() => request.with_agent_session(id),
            _ => request,
        }
    }

    /// The folders of its workspace, if that has several.
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// The agent that sent it.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// Why it was sent.
    pub fn event(&self) -> Event {
        self.event
    }

    /// The agent's id for the session.
    pub fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    /// The agent's working folder, as it gave it.
    pub fn cwd(&self) -> Option<&Path> {
        self.cwd.as_deref()
    }

    /// Whether a subagent caused it.
    pub fn by_subagent(&self) -> bool {
        self.subagent.is_some()
    }

    /// The tool call that it is about.
    pub fn call(&self) -> Option<&ToolCall> {
        self.call.as_ref()
    }

    /// Whether this is the hook's first sight of the call, at which the gates should review it.
    /// That is before the call, except for hooks that [only watch](Self::set_only_watches).
    pub fn is_first_sight(&self) -> bool {
        self.event == if self.only_watches { Event::AfterCall } else { Event::BeforeCall }
    }

    /// Whether some set-ups for its agent run no hook before a call.
    pub fn may_only_watch(&self) -> bool {
        self.may_only_watch
    }

    /// Records that no hook ran before the call.
    pub fn set_only_watches(&mut self) {
        self.only_watches = true;
    }

    /// What it says of a shell whose folder the hook must follow for itself.
    pub fn kept_shell(&self) -> Option<KeptShell> {
        self.kept_shell
    }

    /// Records the folder that the call starts in.
    pub fn set_call_folder(&mut self, folder: PathBuf) {
        if let Some(call) = &mut self.call {
            call.cwd = Some(folder);
        }
    }

    /// Whether a note in the reply would reach the model.
    pub fn takes_note(&self) -> bool {
        match self.event {
            Event::BeforeCall => Protocol::of(self.agent).takes_note_before_call,
            Event::SessionStart | Event::SubagentStart | Event::Prompt | Event::AfterCall => true,
            Event::ContextLost | Event::Other => false,
        }
    }

    /// Whether a reply can put the call to the person.
    pub fn can_ask(&self) -> bool {
        Protocol::of(self.agent).can_ask
    }

    /// Whether the call has run, and the agent reports no error.
    pub fn reports_success(&self) -> bool {
        let has_error = |output| Object::parse(output).is_ok_and(|it| it.raw("error").is_some());
        self.event == Event::AfterCall
            && !self.event_name.ends_with("Failure")
            && !self.output().is_some_and(has_error)
    }

    /// Whether the tool's output says that a file was not found.
    pub fn reports_missing_file(&self) -> bool {
        let output = self.output().unwrap_or_default().as_bytes();
        ["No such file", "no such file", "does not exist", "not found", "not_found"]
            .iter()
            .any(|phrase| memchr::memmem::find(output, phrase.as_bytes()).is_some())
    }

    /// The number of the current prompt, if the sender counts them.
    pub fn prompt_number(&self) -> Option<u32> {
        self.prompt_number
    }

    /// The time that the agent gave it.
    pub fn time(&self) -> Option<SystemTime> {
        self.time
    }

    /// Whether it carries a prompt, and no part of that is marked private.
    pub fn has_public_prompt(&self) -> bool {
        self.has_public_prompt
    }

    /// Whether a session's start follows a compaction, and so may fall within a turn.
    pub fn follows_compaction(&self) -> bool {
        self.follows_compaction
    }

    /// Whether a new conversation starts that shares its session with the last one.
    pub fn clears_session(&self) -> bool {
        self.clears_session
    }

    /// A number that is equal for the payloads of one turn.
    pub fn turn(&self) -> u64 {
        let ids = [&self.session, &self.prompt_id].map(|id| id.as_deref().unwrap_or_default());
        fingerprint(ids.join("\0").as_bytes())
    }

    /// A number that is equal for calls with the same tool, folder and input. The description is
    /// left out, because a model rewords it when it repeats a call.
    pub fn call_fingerprint(&self) -> u64 {
        let input = plain_text(self.input().unwrap_or_default());
        let object = Object::parse(&input).unwrap_or_default();
        let mut fields: Vec<_> = object.entries().collect();
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        let tool = self.call().map(ToolCall::tool).unwrap_or_default();
        let folder = self.call().and_then(ToolCall::cwd).unwrap_or(Path::new(""));
        let mut parts = vec![tool.as_bytes(), folder.as_os_str().as_encoded_bytes()];
        if fields.is_empty() {
            parts.push(input.as_bytes());
        }
        for (name, value) in &fields {
            // A model words these anew each time, and they change nothing that the call does.
            if !["description", "explanation", "goal"].contains(&&**name) {
                parts.extend([name.as_bytes(), value.bytes()]);
            }
        }
        fingerprint(&parts.join(&0))
    }

    /// The tool's input, as JSON text.
    pub fn input(&self) -> Option<&str> {
        self.text.get(self.input.clone()?)
    }

    /// The tool's response or error, as JSON text.
    pub fn output(&self) -> Option<&str> {
        self.text.get(self.output.clone()?)
    }
}

/// The agent that sent a payload. A hook that was `installed_for` one agent believes that, unless
/// the payload is from an agent that runs the others' hooks too.
fn sender(installed_for: Option<Agent>, fields: &Object<'_>, request: &Request) -> Agent {
    for &agent in Agent::ALL {
        let protocol = Protocol::of(agent);
        let may_have_sent = installed_for.is_none() || protocol.settings.runs_others_hooks;
        if may_have_sent && (protocol.recognises)(fields, request) {
            return agent;
        }
    }
    installed_for.unwrap_or(Agent::Claude)
}

/// A tool's input or output for reading: a JSON string as its text, and any other value as JSON.
pub fn plain_text(value: &str) -> Cow<'_, str> {
    if value.starts_with('"')
        && let Some(text) = serde_json::from_str(value).ok().and_then(Raw::text)
    {
        return text;
    }
    value.into()
}
