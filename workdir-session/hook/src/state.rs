//! What an agent's hook keeps in the session's state.

use std::borrow::Cow;

use workdir_agents::{Event, Payload, Reply, Target};
use workdir_core::hash::fingerprint;
use workdir_core::{Answer, Confidence, Context, Finding};
use workdir_session::{AgentState, Evidence, ExactPath, Memory, Provisional, StateError};

use crate::branch::{self, Switch};
use crate::guard::{self, call_id, push_front};
use crate::{Guard, Hook, kept_shell};

const MAX_CALLS: usize = 12;

/// What an agent has yet to be told at a start or a prompt.
#[derive(Default)]
pub(crate) struct News {
    pub(crate) is_due: bool,
    /// The branch that it expects, if its repo is on another.
    pub(crate) old_branch: Option<String>,
}

impl Hook {
    /// The payload, with what its agent leaves out and the session's earlier events have shown.
    pub(crate) fn completed<'a>(
        &self,
        context: &Context<'_>,
        payload: &'a Payload,
    ) -> Cow<'a, Payload> {
        let mut payload = Cow::Borrowed(payload);
        if payload.event() == Event::AfterCall
            && payload.may_only_watch()
            && !self.sessions.agent_state(context).hooked_before
        {
            payload.to_mut().set_only_watches();
        }
        if payload.kept_shell().is_some()
            && !self.sessions.is_behind(context)
            && let Some(shell) = self.sessions.agent_state(context).shell
            && let Some(folder) = kept_shell::start_of_call(&shell, &payload)
        {
            payload.to_mut().set_call_folder(folder);
        }
        payload
    }

    /// Works out the reply to a call, and records the call unless it is denied. The same call never
    /// counts twice, and a finding is said once.
    pub(crate) fn respond_and_record(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        findings: &[Finding],
        targets: &[Target],
        evidence: &[Evidence],
        guard: Guard,
    ) -> Result<Option<Reply>, StateError> {
        let id = call_id(payload);
        let is_before = payload.event() == Event::BeforeCall;
        let edited = targets.iter().filter(|target| target.is_edited());
        let edited: Vec<_> = edited.map(Target::path).collect();
        let unwritten: &[_] = if is_before { &edited } else { &[] };
        let written: &[_] = if payload.reports_success() { &edited } else { &[] };
        let switches = if payload.is_first_sight() { Switch::all(context) } else { Vec::new() };
        let home_steps = self.home_steps(context, payload, &edited);
        self.update_for(payload, context, |state, memory| {
            state.provisional.confirm(written);
            let now = context.request().now();
            self.sessions.forget_old_denials(state, now);
            let reply = guard::respond(state, payload, findings, guard, now);
            if is_before && payload.call().is_some_and(|call| call.command().is_some()) {
                state.subagent_shell = None;
            }
            let is_denied = matches!(reply, Some(Reply::Deny(_)));
            home_steps.apply(&mut state.home, is_denied);
            state.hooked_before |= is_before && payload.may_only_watch();
            if is_denied {
                return reply;
            }
            if let Some(shell) = kept_shell::step(state.shell.as_ref(), payload, context) {
                state.shell = Some(shell);
            }
            for switch in &switches {
                switch.apply(&mut state.branch);
            }
            if !evidence.is_empty() && !is_repeat(state, memory, id, is_before, evidence) {
                state.hooked_before |= is_before;
                let before = memory.clone();
                self.sessions.fold(memory, &mut state.provisional, evidence, unwritten);
                // An id alone is not worth a write.
                if let Some(id) = id
                    && *memory != before
                {
                    push_front(&mut state.calls, id, MAX_CALLS);
                }
            }
            reply
        })
    }

    /// Records what a start or a prompt means for the session's home.
    pub(crate) fn record_home(
        &self,
        context: &Context<'_>,
        payload: &Payload,
    ) -> Result<(), StateError> {
        let steps = self.home_steps(context, payload, &[]);
        self.update_for(payload, context, |state, _| {
            steps.apply(&mut state.home, false);
            if let Some(shell) = kept_shell::step(state.shell.as_ref(), payload, context) {
                state.shell = Some(shell);
            }
        })
    }

    /// Forgets where the last conversation worked and what it insisted on. A pin stays.
    pub(crate) fn forget_conversation(
        &self,
        context: &Context<'_>,
        payload: &Payload,
    ) -> Result<(), StateError> {
        self.update_for(payload, context, |state, memory| {
            *memory = Memory::default();
            state.provisional = Provisional::default();
            state.branch = None;
            state.denied.clear();
            state.insisted.clear();
            state.held.clear();
        })
    }

    /// Takes back the edits that have not happened, as when the person rejected them.
    pub(crate) fn take_back_edits(
        &self,
        context: &Context<'_>,
        payload: &Payload,
    ) -> Result<(), StateError> {
        if self.sessions.agent_state(context).provisional == Provisional::default() {
            return Ok(());
        }
        self.update_for(payload, context, |state, memory| state.provisional.take_back(memory))
    }

    /// Records a start or a prompt, and says what about `focus` is news to the agent.
    pub(crate) fn record_turn(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        focus: &Answer,
    ) -> Result<News, StateError> {
        let repo = focus
            .at_least(Confidence::Low)
            .map(|path| path.as_os_str().as_encoded_bytes())
            .unwrap_or_default();
        let told = fingerprint(&[repo, focus.confidence().as_str().as_bytes()].concat());
        let checkout = crate::note::checkout_meant(focus, context);
        // A folder that the user has told us to ignore is never stored.
        let checkout = checkout.filter(|checkout| context.touched_by(checkout.root()).is_some());
        let project = context.checkout().map(|checkout| ExactPath(checkout.main().to_owned()));
        self.update_for(payload, context, |agent, _| {
            if payload.event() == Event::Prompt {
                if agent.prompts == 0 {
                    agent.first_project.clone_from(&project);
                }
                agent.prompts = agent.prompts.saturating_add(1);
                agent.public_turn = payload.has_public_prompt().then(|| payload.turn());
            }
            // A mistake that comes again in a new turn is worth a new note.
            agent.said.clear();
            if payload.event() == Event::SessionStart && !payload.follows_compaction() {
                agent.public_turn = None;
            }
            let old_branch = branch::look(&mut agent.branch, checkout.as_ref());
            let is_due = agent.owes_note || agent.told != Some(told) || old_branch.is_some();
            agent.owes_note = false;
            agent.told = Some(told);
            News { is_due, old_branch }
        })
    }

    /// Notes that the agent's context lacks the note, so that the next event which can carry it
    /// does.
    pub(crate) fn owe_note(
        &self,
        context: &Context<'_>,
        payload: &Payload,
    ) -> Result<(), StateError> {
        self.update_for(payload, context, |state, _| state.owes_note = true)
    }

    /// Whether this is the first time in the session that `message` is to be shown to the user.
    pub(crate) fn is_first_mention(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        message: &str,
    ) -> Result<bool, StateError> {
        let mention = Some(fingerprint(message.as_bytes()));
        self.update_for(payload, context, |state, _| {
            std::mem::replace(&mut state.told_user, mention) != mention
        })
    }

    fn update_for<T>(
        &self,
        payload: &Payload,
        context: &Context<'_>,
        change: impl Fn(&mut AgentState, &mut Memory) -> T,
    ) -> Result<T, StateError> {
        let is_start = payload.event() == Event::SessionStart;
        self.sessions.update_from_hook(context, payload.agent(), is_start, change)
    }
}

/// Whether the call has been counted already, at its before-call event or by a second hook.
fn is_repeat(
    state: &AgentState,
    memory: &Memory,
    id: Option<u64>,
    is_before: bool,
    evidence: &[Evidence],
) -> bool {
    if id.is_some_and(|id| state.calls.contains(&id)) {
        return true;
    }
    // A call in a repo that was already medium changed nothing, so its id was not kept.
    let is_settled = evidence.iter().all(|touch| memory.is_settled(touch));
    !is_before && state.hooked_before && (id.is_none() || is_settled)
}
