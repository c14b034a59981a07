//! What a hook says back to its agent.

use serde_json::{Value, json};

use crate::Protocol;
use crate::payload::Payload;

/// Claude drops context beyond 10,000 characters.
const MAX_TEXT: usize = 9000;

/// How the guard's denials start. The transcript readers know a denied call by it.
pub const DENIAL_START: &str = "workdir: ";

/// A hook's reply. It never allows a call: that is for the user's own rules to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Text for the model.
    Context(String),
    /// The call must not run, for this reason.
    Deny(String),
    /// The person must say whether the call runs. An agent that cannot ask is told to deny it.
    Ask(String),
}

/// The parts of one reply, for an agent's own function to arrange.
pub(crate) struct Output<'a> {
    pub(crate) event: &'a str,
    pub(crate) context: Option<String>,
    pub(crate) denial: Option<String>,
    /// Whether the person may overrule the denial.
    pub(crate) asks: bool,
    /// Text for the user.
    pub(crate) message: Option<&'a str>,
}

impl Output<'_> {
    /// The `permissionDecision` that goes with a denial.
    pub(crate) fn decision(&self) -> &'static str {
        if self.asks { "ask" } else { "deny" }
    }
    /// The context for an agent that shows the user nothing, so that the model must tell them.
    pub(crate) fn context_with_message(&self) -> Option<String> {
        let message = self.message.map(|message| format!("Tell the user this: {message}"));
        self.context
            .clone()
            .into_iter()
            .chain(message)
            .reduce(|first, second| format!("{first}\n{second}"))
    }
}

impl Payload {
    /// What the hook should print for a reply and a message to the user, if anything.
    pub fn output_for(&self, reply: Option<&Reply>, message: Option<&str>) -> Option<String> {
        if reply.is_none() && message.is_none() && !self.needs_reply {
            return None;
        }
        let cut = |text: &str| Some(text.chars().take(MAX_TEXT).collect::<String>());
        let (context, denial) = match reply {
            Some(Reply::Context(text)) => (cut(text), None),
            Some(Reply::Deny(reason) | Reply::Ask(reason)) => (None, cut(reason)),
            None => (None, None),
        };
        let asks = matches!(reply, Some(Reply::Ask(_))) && self.can_ask();
        let output = Output { event: &self.event_name, context, denial, asks, message };
        (Protocol::of(self.agent()).reply)(&output).map(|json| json.to_string())
    }
}

/// The reply that Claude takes, and the agents that follow it.
pub(crate) fn claude_style_reply(output: &Output<'_>) -> Option<Value> {
    let event = output.event;
    let mut reply = match (&output.denial, &output.context) {
        (Some(reason), _) => json!({"hookSpecificOutput": {
            "hookEventName": event,
            "permissionDecision": output.decision(),
            "permissionDecisionReason": reason,
        }}),
        (None, Some(text)) => {
            json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
        }
        (None, None) => json!({}),
    };
    if let Some(message) = output.message {
        reply["systemMessage"] = message.into();
    }
    Some(reply)
}

/// The reply that workdir's own JavaScript modules take. The model gets the user's message too,
/// because an agent may run with no screen, and an older module shows nothing.
pub(crate) fn module_reply(output: &Output<'_>) -> Option<Value> {
    claude_style_reply(&Output {
        context: output.context_with_message(),
        denial: output.denial.clone(),
        ..*output
    })
}
