//! What an agent's hook keeps in the session's state, and the replies that depend on it.

use std::cmp::Reverse;
use std::path::PathBuf;

use workdir_agents::{Event, Payload, Reply, ToolCall};
use workdir_core::hash::fingerprint;
use workdir_core::{Answer, Confidence, Context, Finding, Severity};
use workdir_session::{AgentState, Denial, Evidence, ExactPath, Memory, StateError};

use crate::Hook;

const MAX_CALLS: usize = 12;
const MAX_TOPICS: usize = 32;
const MAX_HELD: usize = 4;

/// What the gates and the touch rule made of one call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallReview<'a> {
    /// What the gates have to say.
    pub(crate) findings: &'a [Finding],
    /// What the call shows about the session, if it runs.
    pub(crate) evidence: &'a [Evidence],
    /// Whether the call may be denied.
    pub(crate) is_guarded: bool,
}

impl CallReview<'_> {
    /// The reply where no state can be kept. Nothing is denied once, since nobody could insist.
    pub(crate) fn stateless_reply(&self, payload: &Payload) -> Option<Reply> {
        let softened: Vec<_> = self
            .findings
            .iter()
            .map(|finding| match finding.severity() {
                Severity::DenyOnce => finding.clone().with_severity(Severity::Note),
                _ => finding.clone(),
            })
            .collect();
        respond(&mut AgentState::default(), payload, &CallReview { findings: &softened, ..*self })
    }
}

impl Hook {
    /// Works out the reply to a call, and records the call unless it is denied. The same call never
    /// counts twice, and a finding is said once.
    pub(crate) fn handle_call(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        review: &CallReview<'_>,
    ) -> Result<Option<Reply>, StateError> {
        let (id, is_before) = (call_id(payload), payload.event() == Event::BeforeCall);
        self.update_for(payload, context, |state, memory| {
            let reply = respond(state, payload, review);
            if is_before && payload.call().is_some_and(|call| call.command().is_some()) {
                state.subagent_shell = None;
            }
            let runs = !matches!(reply, Some(Reply::Deny(_))) && !review.evidence.is_empty();
            if runs && !is_repeat(state, memory, id, is_before, review.evidence) {
                state.hooked_before |= is_before;
                let before = memory.clone();
                self.sessions.fold(memory, review.evidence);
                // An id alone is not worth a write.
                if let Some(id) = id.filter(|_| *memory != before) {
                    push_front(&mut state.calls, id, MAX_CALLS);
                }
            }
            reply
        })
    }

    /// Records a start or a prompt, and says whether `focus` is news to the agent.
    pub(crate) fn record_turn(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        focus: &Answer,
    ) -> Result<bool, StateError> {
        let repo = focus
            .at_least(Confidence::Low)
            .map(|path| path.as_os_str().as_encoded_bytes())
            .unwrap_or_default();
        let told = fingerprint(&[repo, focus.confidence().as_str().as_bytes()].concat());
        let project = context.checkout().map(|checkout| ExactPath(checkout.main().to_owned()));
        self.update_for(payload, context, |state, _| {
            let agent = state;
            match payload.event() {
                Event::Prompt => {
                    if agent.prompts == 0 {
                        agent.first_project.clone_from(&project);
                    }
                    agent.prompts = agent.prompts.saturating_add(1);
                    agent.public_turn = payload.has_public_prompt().then(|| payload.turn());
                }
                // The model no longer has what it was told.
                _ => agent.said.clear(),
            }
            if payload.event() == Event::SessionStart && !payload.follows_compaction() {
                agent.public_turn = None;
            }
            (agent.told.replace(told) != Some(told)) | std::mem::take(&mut agent.owes_note)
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

    /// Whether [`owe_note`](Self::owe_note) has been called since the last note.
    pub(crate) fn owes_note(&self, context: &Context<'_>) -> bool {
        self.sessions.agent_state(context).owes_note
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

    /// Whether the hook saw the prompt of the payload's turn, and no part of it was private.
    pub(crate) fn is_turn_public(&self, context: &Context<'_>, payload: &Payload) -> bool {
        !self.sessions.is_behind(context)
            && self.sessions.agent_state(context).public_turn == Some(payload.turn())
    }

    /// The main checkout of the folder that the session's first prompt came from.
    pub(crate) fn first_project(&self, context: &Context<'_>) -> Option<PathBuf> {
        self.sessions.agent_state(context).first_project.clone().map(|path| path.0)
    }

    /// How many prompts the hook has seen in this session.
    pub(crate) fn prompt_number(&self, context: &Context<'_>) -> u32 {
        self.sessions.agent_state(context).prompts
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

fn respond(state: &mut AgentState, payload: &Payload, review: &CallReview<'_>) -> Option<Reply> {
    let mut findings: Vec<_> =
        review.findings.iter().filter(|finding| finding.severity() >= Severity::Note).collect();
    findings.retain(|finding| !state.insisted.contains(&finding.topic()));
    findings.sort_by_key(|finding| Reverse(finding.severity()));
    if payload.event() == Event::BeforeCall {
        if let Some(reason) =
            review.is_guarded.then(|| denial(state, payload, &mut findings)).flatten()
        {
            return Some(Reply::Deny(reason));
        }
        state.denied.clear();
    }
    let news = findings.into_iter().find(|finding| !state.said.contains(&finding.topic()));
    news.inspect(|finding| push_front(&mut state.said, finding.topic(), MAX_TOPICS));
    if !payload.takes_note() {
        news.inspect(|finding| {
            push_front(&mut state.held, (*finding).clone().with_command(None).message(), MAX_HELD)
        });
        return None;
    }
    let notes = state.held.drain(..).rev().chain(news.map(Finding::message));
    notes
        .map(|note| format!("workdir: {note}"))
        .reduce(|first, second| format!("{first}\n{second}"))
        .map(Reply::Context)
}

/// Why the call is denied, if it is. `findings` are gravest first, and lose those insisted on.
fn denial(
    state: &mut AgentState,
    payload: &Payload,
    findings: &mut Vec<&Finding>,
) -> Option<String> {
    let gravest = findings.first().filter(|finding| finding.severity() >= Severity::DenyOnce)?;
    if gravest.severity() == Severity::Deny {
        state.denied.clear();
        return Some(format!("workdir: {}", gravest.message()));
    }
    // A write is the same if its file is, and the problem names the file.
    let command = payload
        .call()
        .and_then(ToolCall::command)
        .filter(|_| gravest.code() != Finding::OTHER_CHECKOUT);
    let call = fingerprint([gravest.problem(), command.unwrap_or_default()].concat().as_bytes());
    let denial = Denial { call, id: call_id(payload) };
    // A second hook that is asked about the very same call is not the agent insisting. Calls
    // that were sent side by side are all remembered, since they may come again in any order.
    let insists = state
        .denied
        .iter()
        .any(|old| old.call == call && (old.id.is_none() || old.id != denial.id));
    if !insists {
        push_front(&mut state.denied, denial, MAX_CALLS);
        return Some(format!(
            "workdir: {}\nIf you do mean this, repeat the same call and it will run.",
            gravest.message()
        ));
    }
    for finding in findings.extract_if(.., |finding| finding.severity() == Severity::DenyOnce) {
        push_front(&mut state.insisted, finding.topic(), MAX_TOPICS);
    }
    None
}

fn call_id(payload: &Payload) -> Option<u64> {
    payload.call()?.id().map(|id| fingerprint(id.as_bytes()))
}

fn push_front<T>(list: &mut Vec<T>, item: T, limit: usize) {
    list.insert(0, item);
    list.truncate(limit);
}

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
