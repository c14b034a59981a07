//! Doubting a payload's folder once its agent has moved without saying where.

use std::borrow::Cow;

use workdir_agents::{FolderMove, Payload};
use workdir_core::Request;
use workdir_session::StateError;

use crate::Hook;

impl Hook {
    /// Records the move that the payload's call makes, in the state of the session's main agent.
    pub(crate) fn record_folder_move(
        &self,
        base: &Request,
        payload: &Payload,
    ) -> Result<(), StateError> {
        let Some(step) = payload.folder_move() else { return Ok(()) };
        let request = payload.request(base).by_agent(None);
        let context = self.engine.context(&request);
        // Damaged state is left as it is until the user has been told of it.
        if self.sessions.warning(&context).is_some() {
            return Ok(());
        }
        self.sessions.update_from_hook(&context, payload.agent(), false, |state, _| {
            // A subagent may outlive its call and its turn, so that doubt lasts.
            if step == FolderMove::SubagentAway || payload.by_subagent() {
                state.has_subagent_away = true;
            } else {
                state.is_away = step == FolderMove::Away;
            }
        })
    }

    /// The payload, without its folder if the sender may be somewhere else.
    pub(crate) fn without_false_folder<'a>(
        &self,
        base: &Request,
        payload: &'a Payload,
    ) -> Cow<'a, Payload> {
        let mut payload = Cow::Borrowed(payload);
        if payload.may_hide_folder() {
            let request = payload.request(base).by_agent(None);
            let main = self.sessions.agent_state(&self.engine.context(&request));
            if main.is_away || (main.has_subagent_away && payload.by_subagent()) {
                payload.to_mut().hide_folder();
            }
        }
        payload
    }
}
