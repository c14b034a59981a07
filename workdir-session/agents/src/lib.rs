//! What each coding agent sends, takes and keeps: hook payloads and transcripts in, and replies and
//! settings out. Each agent has a folder here with its [`Protocol`]. No policy lives here.

mod call;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod json;
mod long_strings;
mod opencode;
mod payload;
mod pi;
mod protocol;
mod qwen;
mod reply;
mod settings;
mod targets;
mod tools;
mod transcript;
mod transcript_file;

pub use self::call::ToolCall;
use self::json::Object;
pub use self::payload::{Event, Payload, PayloadError, plain_text};
pub use self::protocol::Protocol;
use self::protocol::{EventRow, Fields};
pub use self::reply::Reply;
use self::reply::{Output, claude_style_reply, module_reply};
pub use self::settings::{HookCommand, HookEntry, Hooks};
use self::settings::{Layout, Settings};
pub use self::targets::{Target, Touch, touches};
use self::tools::{Tool, Use, read_input};
pub use self::transcript::Entry;
use self::transcript::{Position, Reader, Sink, Transcripts};
pub use self::transcript_file::TranscriptFile;
