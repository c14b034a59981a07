//! The checkout gate and its settings.

use std::path::PathBuf;

use workdir_core::Request;

/// Keeps writes and changing git commands inside the pin and the session's own worktrees, and
/// notices paths that are relative to the wrong folder.
#[derive(Clone, Debug)]
pub struct CheckoutGate {
    pub(crate) agent_folders: Vec<&'static str>,
    pub(crate) agent_homes: fn(&Request) -> Vec<PathBuf>,
}

impl Default for CheckoutGate {
    fn default() -> Self {
        Self { agent_folders: Vec::new(), agent_homes: |_| Vec::new() }
    }
}

impl CheckoutGate {
    /// Names the agents' own folders in a checkout, such as `.claude`. An agent in a worktree keeps
    /// its plans and settings in the main checkout's.
    #[must_use]
    pub fn with_agent_folders(mut self, names: impl IntoIterator<Item = &'static str>) -> Self {
        self.agent_folders.extend(names);
        self
    }

    /// Says where the agents' folders under `~` are. No fence covers them, wherever they link to.
    #[must_use]
    pub fn with_agent_homes(self, agent_homes: fn(&Request) -> Vec<PathBuf>) -> Self {
        Self { agent_homes, ..self }
    }
}
