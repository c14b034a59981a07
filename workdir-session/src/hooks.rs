//! The part of a session's state that its agent's hook keeps.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use workdir_core::time::{from_millis, is_within};
use workdir_core::{Context, files};

use crate::store::Durability;
use crate::{Agent, AgentState, ExactPath, Memory, Sessions, StateError};

impl Sessions {
    /// What the agent's hook has stored for the session.
    pub fn agent_state(&self, context: &Context<'_>) -> AgentState {
        self.lineage(context).own.agent.clone()
    }

    /// Whether a write to the session's state has failed since it was last saved.
    pub fn is_behind(&self, context: &Context<'_>) -> bool {
        self.lineage(context).is_behind
    }

    /// Applies `change` under the session's lock, and notes what only a hook can see: the agent
    /// and the processes above it. `change` may run twice.
    pub fn update_from_hook<T>(
        &self,
        context: &Context<'_>,
        agent: Agent,
        is_start: bool,
        change: impl Fn(&mut AgentState, &mut Memory) -> T,
    ) -> Result<T, StateError> {
        let is_new = is_start || self.lineage(context).own.agent.name.is_none();
        let outcome = self.update(context, Durability::BestEffort, |state, identity| {
            let own = &mut state.agent;
            // It may have been resumed in another terminal.
            if is_start || identity.is_shared {
                own.shells.clear();
            }
            if let Some(shells) = &identity.shells
                && !shells.is_empty()
            {
                own.shells.clone_from(shells);
            }
            own.name = Some(agent.name().to_owned());
            own.process.clone_from(&identity.agent_process);
            own.shared = identity.is_shared;
            own.subagent = context.request().subagent().is_some();
            change(own, &mut state.repos)
        })?;
        if is_new && let Some(path) = marker(context, agent) {
            let _ = files::open_or_create(&path)
                .and_then(|file| file.set_modified(context.request().now()));
        }
        Ok(outcome)
    }

    /// Notes that a subagent which works in `checkout` has made the session's latest shell call.
    pub fn note_subagent_shell(
        &self,
        context: &Context<'_>,
        checkout: Option<&Path>,
    ) -> Result<(), StateError> {
        self.update(context, Durability::BestEffort, |state, _| {
            state.agent.subagent_shell = checkout.map(|path| ExactPath(path.to_owned()));
        })
    }

    /// Drops the denials that are older than `sticky_for`, which can no longer be insisted on.
    pub fn forget_old_denials(&self, state: &mut AgentState, now: SystemTime) {
        let period = self.options.sticky_for;
        state.denied.retain(|denial| is_within(from_millis(denial.at), period, now));
    }

    /// When the agent's hook last saw a new session, if it ever has.
    pub fn last_hook_run(&self, context: &Context<'_>, agent: Agent) -> Option<SystemTime> {
        marker(context, agent)?.metadata().ok()?.modified().ok()
    }
}

/// An empty file whose time says when the agent's hook last saw a new session.
fn marker(context: &Context<'_>, agent: Agent) -> Option<PathBuf> {
    Some(context.app().folder(context.request())?.join("hooks").join(agent.name()))
}
