//! Doubting a payload's folder once a subagent has been started somewhere else.

use std::borrow::Cow;

use workdir_agents::Payload;
use workdir_core::Request;
use workdir_session::StateError;

use crate::Hook;

impl Hook {
    /// Records that the call sends a subagent away, in the state of the session's main agent.
    pub(crate) fn record_folder_move(
        &self,
        base: &Request,
        payload: &Payload,
    ) -> Result<(), StateError> {
        if !payload.sends_subagent_away() {
            return Ok(());
        }
        let request = payload.request(base).by_agent(None);
        let context = self.engine.context(&request);
        // Damaged state is left as it is until the user has been told of it.
        if self.sessions.warning(&context).is_some() {
            return Ok(());
        }
        self.sessions.update_from_hook(&context, payload.agent(), false, |state, _| {
            // A subagent may outlive its call and its turn, so that doubt lasts.
            state.has_subagent_away = true;
        })
    }

    /// The payload, without its folder if the sender may be somewhere else.
    pub(crate) fn without_false_folder<'a>(
        &self,
        base: &Request,
        payload: &'a Payload,
    ) -> Cow<'a, Payload> {
        let mut payload = Cow::Borrowed(payload);
        if payload.may_hide_folder() && payload.by_subagent() {
            let request = payload.request(base).by_agent(None);
            let main = self.sessions.agent_state(&self.engine.context(&request));
            if main.has_subagent_away {
                payload.to_mut().hide_folder();
            }
        }
        payload
    }
}
