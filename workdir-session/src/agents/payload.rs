//! What an agent writes to a hook's standard input.

use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::value::RawValue;
use workdir_core::Request;
use workdir_core::support::files::{self, MIB};
use workdir_core::support::text::without_bom;

use super::json::{self, Object};
use super::{Agent, ToolCall, claude, codex, gemini};

const LARGEST_PAYLOAD: u64 = 64 * MIB;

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
}

/// The input is no payload.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PayloadError {
    /// It could not be read, or is over 64 MiB.
    #[error("cannot read the payload: {0}")]
    Read(io::Error),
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
}

/// One hook payload. Unknown events, tools and fields are ordinary.
#[derive(Clone, Debug)]
pub struct Payload {
    text: String,
    output: Option<Range<usize>>,
    agent: Agent,
    event: Event,
    pub(super) event_name: String,
    pub(super) time: Option<SystemTime>,
    session: Option<String>,
    cwd: Option<PathBuf>,
    by_subagent: bool,
    call: Option<ToolCall>,
}

impl Payload {
    /// Reads one payload. `request` supplies the home folder.
    pub fn read(reader: impl Read, request: &Request) -> Result<Self, PayloadError> {
        let mut bytes = Vec::with_capacity(8192);
        files::read_into(reader, LARGEST_PAYLOAD, &mut bytes).map_err(PayloadError::Read)?;
        bytes.drain(..bytes.len() - without_bom(&bytes).len());
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        let (fields, input) = Object::parse_with_inner(&text, "tool_input")
            .map_err(|error| PayloadError::Json { line: error.line(), column: error.column() })?;

        let output = fields.raw("tool_response").or_else(|| fields.raw("error"));
        let event_name = fields.string("hook_event_name").unwrap_or_default();
        let mut payload = Self {
            text: String::new(),
            output: output.map(|output| json::span(&text, output)),
            agent: agent_of(&fields, &event_name),
            event: event_of(&event_name, output.is_some()),
            event_name,
            time: fields.time("timestamp"),
            session: fields.string("session_id"),
            cwd: fields.folder("cwd"),
            by_subagent: fields.raw("agent_id").is_some(),
            call: None,
        };
        payload.call = payload.read_call(&fields, &input, request);
        payload.text = text;
        Ok(payload)
    }

    fn read_call(
        &self,
        fields: &Object<'_>,
        input: &Object<'_>,
        request: &Request,
    ) -> Option<ToolCall> {
        let mut call = ToolCall {
            tool: fields.string("tool_name")?,
            session: self.session.clone(),
            id: fields.string("tool_use_id"),
            cwd: self.cwd.clone(),
            ..ToolCall::default()
        };
        // A trimmed payload may not show its agent, but the tools' names do not collide.
        let _known = (self.agent == Agent::Claude && claude::read_input(&mut call, input))
            || codex::read_input(&mut call, input)
            || gemini::read_input(&mut call, input);

        // Claude keeps a `cd` only when the main agent's command succeeds inside its launch folder.
        let may_have_moved =
            self.agent == Agent::Claude && self.event_name == "PostToolUse" && !self.by_subagent;
        if let (true, Some(command), Some(end)) = (may_have_moved, call.command(), call.cwd()) {
            let response = fields.raw("tool_response").map_or("", RawValue::get);
            if memchr::memmem::find(response.as_bytes(), b"Shell cwd was reset").is_none() {
                call.cwd = claude::folder_before(command, end, request).or(call.cwd.clone());
            }
        }
        Some(call)
    }

    /// `base`, moved to the payload's folder and session.
    ///
    /// Without a `cwd` the folder is unknown, since the hook's own need not be the agent's.
    /// Gemini's shells never learn its id, so its hook finds the session as they must.
    pub fn request(&self, base: &Request) -> Request {
        let request = base.clone().at(self.cwd().unwrap_or(Path::new("")));
        match &self.session {
            Some(id) if self.agent != Agent::Gemini => request.with_agent_session(id),
            _ => request,
        }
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
        self.by_subagent
    }

    /// The tool call that it is about.
    pub fn call(&self) -> Option<&ToolCall> {
        self.call.as_ref()
    }

    /// Whether the tool's output says that a file was not found.
    pub fn reports_missing_file(&self) -> bool {
        let output = self.output().unwrap_or_default().as_bytes();
        ["No such file", "no such file", "does not exist", "not found", "not_found"]
            .iter()
            .any(|phrase| memchr::memmem::find(output, phrase.as_bytes()).is_some())
    }

    /// The tool's input, as JSON text.
    pub(super) fn input(&self) -> Option<&str> {
        Some(Object::parse(&self.text).ok()?.raw("tool_input")?.get())
    }

    /// The tool's response or error, as JSON text.
    pub(super) fn output(&self) -> Option<&str> {
        self.text.get(self.output.clone()?)
    }
}

fn agent_of(fields: &Object<'_>, event_name: &str) -> Agent {
    let transcript = fields.text("transcript_path").unwrap_or_default();
    let starts_like_gemini = fields.raw("timestamp").is_some() || transcript.contains("/.gemini/");
    match event_name {
        "BeforeTool" | "AfterTool" | "BeforeAgent" | "AfterAgent" => Agent::Gemini,
        "SessionStart" | "SessionEnd" if starts_like_gemini => Agent::Gemini,
        _ if fields.raw("turn_id").is_some() || transcript.contains("/rollout-") => Agent::Codex,
        _ => Agent::Claude,
    }
}

fn event_of(name: &str, has_output: bool) -> Event {
    match name {
        "SessionStart" => Event::SessionStart,
        "UserPromptSubmit" | "BeforeAgent" => Event::Prompt,
        "PreToolUse" | "BeforeTool" => Event::BeforeCall,
        "PostToolUse" | "PostToolUseFailure" | "AfterTool" => Event::AfterCall,
        "" if has_output => Event::AfterCall,
        _ => Event::Other,
    }
}
