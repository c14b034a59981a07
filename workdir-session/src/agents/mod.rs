//! Coding agents: hook payloads and transcripts in, prompt text out.
//!
//! Claude Code, Codex and Gemini CLI each have a small reader, and all give one [`ToolCall`].
//! The working folder travels with the call and is optional at every step.

mod call;
mod claude;
mod codex;
mod gemini;
mod json;
mod ledger;
mod note;
mod observation;
mod payload;
mod rollout;
mod targets;
mod transcript;

pub use call::{Agent, ToolCall};
pub use note::Reply;
pub use observation::{Observation, PREAMBLE};
pub use payload::{Event, Payload, PayloadError};
pub use targets::Target;
pub use transcript::{Entry, read_transcript};
