//! Answers a coding agent's events: the note that says where it is, the guard that stops a call in
//! the wrong place, and the observation for a memory worker. The guard's policy lives here alone.

mod claude_mem;
mod event;
mod guard;
mod note;
mod observation;
mod observe;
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
    /// `engine` judges calls. `note_engine` says where the session's writes belong, and has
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
