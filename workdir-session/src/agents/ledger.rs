//! What an agent's hook keeps in the session's state.

use std::os::unix::ffi::OsStrExt;

use workdir_core::support::text::fingerprint;
use workdir_core::{Answer, Confidence, Context};

use super::{Event, Payload, ToolCall};
use crate::memory::Grounds;
use crate::state::State;
use crate::store::Care;
use crate::{Evidence, Identity, Sessions, StateError};

const CALLS_KEPT: usize = 12;

impl Sessions {
    /// Records what the payload's call touched. The same call never counts twice.
    pub fn record_call(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        touch: &Evidence,
    ) -> Result<(), StateError> {
        let id = payload.call().and_then(ToolCall::id).map(|id| fingerprint(id.as_bytes()));
        let is_before = payload.event() == Event::BeforeCall;
        self.update(context, Care::Evidence, |state, identity| {
            remember_shells(state, identity);
            if is_repeat(state, id, is_before, touch) {
                return;
            }
            state.agent.hooked_before |= is_before;
            let before = state.repos.clone();
            self.fold(&mut state.repos, std::slice::from_ref(touch));
            // An id alone is not worth a write.
            if state.repos != before {
                state.agent.calls.splice(..0, id);
                state.agent.calls.truncate(CALLS_KEPT);
            }
        })
    }

    /// Records a session start or a prompt, and says whether `focus` is news to the agent.
    pub fn record_turn(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        focus: &Answer,
    ) -> Result<bool, StateError> {
        let repo = focus
            .at_least(Confidence::Low)
            .map(|path| path.as_os_str().as_bytes())
            .unwrap_or_default();
        let told = fingerprint(&[repo, focus.confidence().as_str().as_bytes()].concat());
        self.update(context, Care::Evidence, |state, identity| {
            match payload.event() {
                Event::Prompt => state.agent.prompts = state.agent.prompts.saturating_add(1),
                // It may have been resumed in another terminal.
                _ => state.agent.shells.clear(),
            }
            remember_shells(state, identity);
            state.agent.told.replace(told) != Some(told)
        })
    }

    /// How many prompts the hook has seen in this session.
    pub fn prompt_number(&self, context: &Context<'_>) -> u32 {
        self.lineage(context).own.agent.prompts
    }
}

fn remember_shells(state: &mut State, identity: &Identity) {
    if let Some(shells) = identity.shells.as_ref().filter(|shells| !shells.is_empty()) {
        state.agent.shells.clone_from(shells);
    }
}

fn is_repeat(state: &State, id: Option<u64>, is_before: bool, touch: &Evidence) -> bool {
    if id.is_some_and(|id| state.agent.calls.contains(&id)) {
        return true;
    }
    // A call in a repo that was already medium changed nothing, so its id was not kept.
    let left_no_id = || {
        state.repos.repos.iter().any(|stay| stay.path == touch.repo() && stay.by >= Grounds::Visit)
    };
    !is_before && state.agent.hooked_before && (id.is_none() || left_no_id())
}
