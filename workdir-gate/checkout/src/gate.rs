//! The checkout gate and its settings.

/// Keeps writes and changing git commands inside the pinned checkout, keeps a worktree's writes out
/// of its project's other checkouts, and notices paths that are relative to the wrong folder.
#[derive(Clone, Debug, Default)]
pub struct CheckoutGate {
    pub(crate) agent_folders: Vec<&'static str>,
}

impl CheckoutGate {
    /// Names the agents' own folders in a checkout, such as `.claude`. An agent in a worktree keeps
    /// its plans and settings in the main checkout's.
    #[must_use]
    pub fn with_agent_folders(mut self, names: impl IntoIterator<Item = &'static str>) -> Self {
        self.agent_folders.extend(names);
        self
    }
}
