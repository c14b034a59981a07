//! The real binary, in a scratch home with a clean environment.
#![cfg(test)]
#![cfg(unix)]

mod agent_habits;
mod agents;
mod answers;
mod claude_mem;
mod completions;
mod consumers;
mod cursor;
mod daily;
mod elsewhere;
mod faults;
mod gate;
mod gone;
mod habits;
mod hook;
mod insisting;
mod installed;
mod known;
mod limits;
mod log;
mod manual;
mod memory;
mod observe;
mod others;
mod pins;
mod prompt;
mod recorded_claude;
mod recorded_codex;
mod recorded_others;
mod root;
mod run;
mod sandbox;
mod saved_forms;
mod secrets;
mod sessions;
mod setup;
#[cfg(target_os = "linux")]
mod stalls;
mod start_up;
mod stash;
mod status;
mod stored;
mod suggestions;
mod terminal;
mod vs_code;
