//! Answers a coding agent's events: the note that says where it is, the guard that stops a call in
//! the wrong place, and the observation for a memory worker. The guard's policy lives here alone.
//!
//! ```
//! use std::{fs, sync::Arc};
//!
//! use workdir_agents::Payload;
//! use workdir_core::{App, Engine, Request};
//! use workdir_hook::Hook;
//! use workdir_locator::FileSystem;
//! use workdir_session::Sessions;
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let home = workdir_core::paths::real(scratch.path());
//!     for folder in ["objects", "refs"] {
//!         fs::create_dir_all(home.join("api/.git").join(folder))?;
//!     }
//!     fs::write(home.join("api/.git/HEAD"), "ref: refs/heads/main\n")?;
//!
//!     let sessions = Sessions::new(Default::default());
//!     let engine = Engine::new(App::default(), Arc::new(FileSystem::new(Default::default())));
//!     let note_engine = engine.clone().with_signals([sessions.write_target_signal()]);
//!     let engine = engine.with_signals([sessions.sticky_signal()]);
//!     let hook = Hook::new(engine, note_engine, sessions, Vec::new());
//!
//!     let sent = serde_json::json!({
//!         "cwd": home, "tool_name": "Read", "tool_input": {"file_path": "api/README.md"},
//!     });
//!     let base = Request::new(&home).with_vars([("HOME", &home)]);
//!     let payload = Payload::read_from(None, sent.to_string().as_bytes(), &base)?;
//!     let observation = hook.observe(&base, &payload, |_| false);
//!     assert_eq!(observation.project(), Some("api"));
//!     println!("{}", observation.to_xml());
//!     Ok(())
//! }
//! ```

mod branch;
mod call;
mod claude_mem;
mod edits;
mod event;
mod guard;
mod hidden_folder;
mod home;
mod insisting;
mod kept_shell;
mod lifts_pin;
mod messages;
mod note;
mod observation;
mod observe;
mod passed_json;
mod report;
mod state;

use workdir_core::{Engine, Warning};
use workdir_session::Sessions;

pub use self::event::Handled;
pub use self::observation::{Observation, PREAMBLE};

/// Whether a hook may stop a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guard {
    /// What the gates find is only a note to the agent.
    #[default]
    Off,
    /// It denies a call for the findings that are certain.
    On,
}

/// What answers an agent's events.
#[derive(Clone, Debug)]
pub struct Hook {
    engine: Engine,
    note_engine: Engine,
    sessions: Sessions,
    config_warnings: Vec<Warning>,
}

impl Hook {
    /// `engine` judges calls. `note_engine` gives the repo that the note leads with, and has
    /// [`Sessions::write_target_signal`] in place of the sticky signal.
    pub fn new(
        engine: Engine,
        note_engine: Engine,
        sessions: Sessions,
        config_warnings: Vec<Warning>,
    ) -> Self {
        Self { engine, note_engine, sessions, config_warnings }
    }
}
