//! Agents that move into a worktree, while their payloads go on naming the old folder.

use crate::Payload;

/// What a call does to the truth of the folder in later payloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderMove {
    /// The caller has gone to a folder that its payloads will not name.
    Away,
    /// The caller is back in the folder that they name.
    Back,
    /// It starts a subagent in such a folder, and nothing will tell which subagent that is.
    SubagentAway,
}

/// What is known of the truth of a payload's folder.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hiding {
    pub(crate) is_possible: bool,
    pub(crate) step: Option<FolderMove>,
    is_hidden: bool,
}

impl Payload {
    /// Whether its agent may work in another folder than it names.
    pub fn may_hide_folder(&self) -> bool {
        self.hiding.is_possible
    }

    /// How its call moves the agent or a subagent.
    pub fn folder_move(&self) -> Option<FolderMove> {
        self.hiding.step
    }

    /// Makes its folder unknown. A call keeps another folder that it names for itself.
    pub fn hide_folder(&mut self) {
        let named = self.cwd.take();
        if let Some(call) = &mut self.call
            && call.cwd == named
        {
            call.cwd = None;
        }
        self.hiding.is_hidden = true;
    }

    /// Whether [`hide_folder`](Self::hide_folder) has been called.
    pub fn is_folder_hidden(&self) -> bool {
        self.hiding.is_hidden
    }
}
