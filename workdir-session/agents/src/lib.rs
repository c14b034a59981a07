//! What each coding agent sends, takes and keeps: hook payloads and transcripts in, and replies and
//! settings out. Each agent has a folder here with its [`Protocol`]. No policy lives here.
//!
//! ```
//! use workdir_agents::Payload;
//! use workdir_core::Request;
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let home = workdir_core::paths::real(scratch.path());
//!     let sent = serde_json::json!({
//!         "hook_event_name": "PreToolUse", "cwd": home,
//!         "tool_name": "Bash", "tool_input": {"command": "echo done > notes.txt"},
//!     });
//!
//!     let base = Request::new(&home);
//!     let payload = Payload::read_from(None, sent.to_string().as_bytes(), &base)?;
//!     let call = payload.call().ok_or("no tool call")?;
//!     let targets = call.targets(&payload.request(&base));
//!     assert_eq!(targets[0].path(), home.join("notes.txt"));
//!     assert!(targets[0].is_written());
//!     Ok(())
//! }
//! ```

mod call;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod hidden_folder;
mod mcp;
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

use workdir_json::Object;

pub use self::call::ToolCall;
pub use self::payload::{Event, KeptShell, Payload, PayloadError, plain_text};
pub use self::protocol::Protocol;
use self::protocol::{EventRow, Fields};
pub use self::reply::{DENIAL_START, Reply};
use self::reply::{Output, claude_style_reply, module_reply};
pub use self::settings::{HookCommand, HookEntry, Hooks};
use self::settings::{Layout, Settings};
pub use self::targets::{Target, Touch, touches};
use self::tools::{Tool, Use, read_input};
pub use self::transcript::{Entry, Fork};
use self::transcript::{Position, Reader, Sink, Transcripts};
pub use self::transcript_file::TranscriptFile;
