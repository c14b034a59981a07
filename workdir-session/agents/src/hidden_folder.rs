//! Subagents that work in a worktree, while their payloads name their parent's folder.

use crate::Payload;

/// What is known of the truth of a payload's folder.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hiding {
    pub(crate) is_possible: bool,
    pub(crate) sends_subagent_away: bool,
    is_hidden: bool,
}

impl Payload {
    /// Whether its agent's subagents may work in another folder than they name.
    pub fn may_hide_folder(&self) -> bool {
        self.hiding.is_possible
    }

    /// Whether its call starts a subagent in such a folder. Nothing will tell which one that is.
    pub fn sends_subagent_away(&self) -> bool {
        self.hiding.sends_subagent_away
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
