//! What the agents share: the forms that their tables take, and the code that reads those tables.

mod call;
mod claude_mem;
mod hook_state;
mod json;
mod long_strings;
mod note;
mod observation;
mod payload;
mod protocol;
mod reply;
mod settings;
mod targets;
mod tools;
mod transcript;
mod transcript_file;

pub(super) use self::json::Object;
pub(super) use self::protocol::{EventRow, Fields, Protocol};
pub(super) use self::reply::{Output, claude_style_reply, module_reply};
pub(super) use self::settings::{Layout, Settings};
pub(super) use self::tools::{Tool, Use, read_input};
pub(super) use self::transcript::{Position, Reader, Sink, Transcripts};

/// What the `agents` module exports.
pub(super) mod api {
    pub use super::call::ToolCall;
    pub use super::hook_state::CallReview;
    pub use super::observation::{Observation, PREAMBLE};
    pub use super::payload::{Event, Payload, PayloadError};
    pub use super::reply::Reply;
    pub use super::settings::{HookCommand, HookEntry, Hooks, plugin_hooks};
    pub use super::targets::{Target, Touch, touches};
    pub use super::transcript::Entry;
    pub use super::transcript_file::{TranscriptFile, read_transcript};
}
