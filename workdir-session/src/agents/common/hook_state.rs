//! What an agent's hook keeps in the session's state, and the replies that depend on it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use workdir_core::support::files;
use workdir_core::support::hash::fingerprint;
use workdir_core::{Answer, Confidence, Context, Finding, Request, Severity};

use super::api::{Event, Payload, Reply, ToolCall};
use crate::agents::Agent;
use crate::memory::EvidenceLevel;
use crate::store::{AgentState, Denial, Durability, ExactPath, State};
use crate::{Evidence, Identity, Sessions, StateError};

const MAX_CALLS: usize = 12;
const MAX_TOPICS: usize = 32;
const MAX_HELD: usize = 4;

/// What the gates and the touch rule made of one call.
#[derive(Clone, Copy, Debug)]
pub struct CallReview<'a> {
    /// What the gates have to say.
    pub findings: &'a [Finding],
    /// What the call shows about the session, if it runs.
    pub evidence: &'a [Evidence],
    /// Whether the call may be denied.
    pub is_guarded: bool,
}

impl CallReview<'_> {
    /// The reply where no state can be kept. Nothing is denied once, since nobody could insist.
    pub fn stateless_reply(&self, payload: &Payload) -> Option<Reply> {
        let softened: Vec<_> = self
            .findings
            .iter()
            .map(|finding| match finding.severity() {
                Severity::DenyOnce => finding.clone().with_severity(Severity::Note),
                _ => finding.clone(),
            })
            .collect();
        AgentState::default().respond(payload, &CallReview { findings: &softened, ..*self })
    }
}

impl Sessions {
    /// Works out the reply to a call, and records the call unless it is denied. The same call never
    /// counts twice, and a finding is said once.
    pub fn handle_call(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        review: &CallReview<'_>,
    ) -> Result<Option<Reply>, StateError> {
        let (id, is_before) = (call_id(payload), payload.event() == Event::BeforeCall);
        self.update_for(payload, context, |state| {
            let reply = state.agent.respond(payload, review);
            if is_before && payload.call().is_some_and(|call| call.command().is_some()) {
                state.agent.subagent_shell = None;
            }
            let runs = !matches!(reply, Some(Reply::Deny(_))) && !review.evidence.is_empty();
            if runs && !is_repeat(state, id, is_before, review.evidence) {
                state.agent.hooked_before |= is_before;
                let before = state.repos.clone();
                self.fold(&mut state.repos, review.evidence);
                // An id alone is not worth a write.
                if let Some(id) = id.filter(|_| state.repos != before) {
                    push_front(&mut state.agent.calls, id, MAX_CALLS);
                }
            }
            reply
        })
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

    /// Records a start or a prompt, and says whether `focus` is news to the agent.
    pub fn record_turn(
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
        self.update_for(payload, context, |state| {
            let agent = &mut state.agent;
            match payload.event() {
                Event::Prompt => {
                    if agent.prompts == 0 {
                        agent.first_project.clone_from(&project);
                    }
                    agent.prompts = agent.prompts.saturating_add(1);
                    agent.public_turn = payload.has_public_prompt.then(|| payload.turn());
                }
                // The model no longer has what it was told.
                _ => agent.said.clear(),
            }
            if payload.event() == Event::SessionStart && !payload.follows_compaction {
                agent.public_turn = None;
            }
            (agent.told.replace(told) != Some(told)) | std::mem::take(&mut agent.owes_note)
        })
    }

    /// Notes that the agent's context lacks the note, so that the next event which can carry it
    /// does.
    pub fn owe_note(&self, context: &Context<'_>, payload: &Payload) -> Result<(), StateError> {
        self.update_for(payload, context, |state| state.agent.owes_note = true)
    }

    /// Whether [`owe_note`](Self::owe_note) has been called since the last note.
    pub fn owes_note(&self, context: &Context<'_>) -> bool {
        self.lineage(context).own.agent.owes_note
    }

    /// Whether this is the first time in the session that `message` is to be shown to the user.
    pub fn is_first_mention(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        message: &str,
    ) -> Result<bool, StateError> {
        let mention = Some(fingerprint(message.as_bytes()));
        self.update_for(payload, context, |state| {
            std::mem::replace(&mut state.agent.told_user, mention) != mention
        })
    }

    /// Whether the hook saw the prompt of the payload's turn, and no part of it was private.
    pub fn is_turn_public(&self, context: &Context<'_>, payload: &Payload) -> bool {
        let lineage = self.lineage(context);
        !lineage.is_behind && lineage.own.agent.public_turn == Some(payload.turn())
    }

    /// The main checkout of the folder that the session's first prompt came from.
    pub fn first_project(&self, context: &Context<'_>) -> Option<PathBuf> {
        self.lineage(context).own.agent.first_project.clone().map(|path| path.0)
    }

    /// How many prompts the hook has seen in this session.
    pub fn prompt_number(&self, context: &Context<'_>) -> u32 {
        self.lineage(context).own.agent.prompts
    }

    /// When the agent's hook last saw a new session, if it ever has.
    pub fn last_hook_run(&self, context: &Context<'_>, agent: Agent) -> Option<SystemTime> {
        marker(context, agent)?.metadata().ok()?.modified().ok()
    }

    /// Applies `change`, and notes what only the hook can see: the agent and the processes above
    /// it.
    fn update_for<T>(
        &self,
        payload: &Payload,
        context: &Context<'_>,
        change: impl Fn(&mut State) -> T,
    ) -> Result<T, StateError> {
        let is_start = payload.event() == Event::SessionStart;
        let is_new = is_start || self.lineage(context).own.agent.name.is_none();
        let outcome = self.update(context, Durability::BestEffort, |state, identity| {
            // It may have been resumed in another terminal.
            if is_start || identity.is_shared {
                state.agent.shells.clear();
            }
            state.agent.observe(payload.agent(), identity, context.request());
            change(state)
        })?;
        if let Some(path) = marker(context, payload.agent()).filter(|_| is_new) {
            let _ = files::open_or_create(&path)
                .and_then(|file| file.set_modified(context.request().now()));
        }
        Ok(outcome)
    }
}

/// An empty file whose time says when the agent's hook last saw a new session.
fn marker(context: &Context<'_>, agent: Agent) -> Option<PathBuf> {
    Some(context.app().folder(context.request())?.join("hooks").join(agent.name()))
}

impl AgentState {
    fn observe(&mut self, agent: Agent, identity: &Identity, request: &Request) {
        if let Some(shells) = identity.shells.as_ref().filter(|shells| !shells.is_empty()) {
            self.shells.clone_from(shells);
        }
        self.name = Some(agent.name().to_owned());
        self.process.clone_from(&identity.agent_process);
        (self.shared, self.subagent) = (identity.is_shared, request.subagent().is_some());
    }

    fn respond(&mut self, payload: &Payload, review: &CallReview<'_>) -> Option<Reply> {
        let mut findings: Vec<_> =
            review.findings.iter().filter(|finding| finding.severity() >= Severity::Note).collect();
        findings.retain(|finding| !self.insisted.contains(&finding.topic()));
        findings.sort_by_key(|finding| Reverse(finding.severity()));
        if payload.event() == Event::BeforeCall {
            if let Some(reason) =
                review.is_guarded.then(|| self.denial(payload, &mut findings)).flatten()
            {
                return Some(Reply::Deny(reason));
            }
            self.denied.clear();
        }
        let news = findings.into_iter().find(|finding| !self.said.contains(&finding.topic()));
        news.inspect(|finding| push_front(&mut self.said, finding.topic(), MAX_TOPICS));
        if !payload.takes_note() {
            news.inspect(|finding| {
                push_front(
                    &mut self.held,
                    (*finding).clone().with_command(None).message(),
                    MAX_HELD,
                )
            });
            return None;
        }
        let notes = self.held.drain(..).rev().chain(news.map(Finding::message));
        notes
            .map(|note| format!("workdir: {note}"))
            .reduce(|first, second| format!("{first}\n{second}"))
            .map(Reply::Context)
    }

    /// Why the call is denied, if it is. `findings` are gravest first, and lose those insisted on.
    fn denial(&mut self, payload: &Payload, findings: &mut Vec<&Finding>) -> Option<String> {
        let gravest =
            findings.first().filter(|finding| finding.severity() >= Severity::DenyOnce)?;
        if gravest.severity() == Severity::Deny {
            self.denied.clear();
            return Some(format!("workdir: {}", gravest.message()));
        }
        // A write is the same if its file is, and the problem names the file.
        let command = payload
            .call()
            .and_then(ToolCall::command)
            .filter(|_| gravest.code() != Finding::OTHER_CHECKOUT);
        let call =
            fingerprint([gravest.problem(), command.unwrap_or_default()].concat().as_bytes());
        let denial = Denial { call, id: call_id(payload) };
        // A second hook that is asked about the very same call is not the agent insisting. Calls
        // that were sent side by side are all remembered, since they may come again in any order.
        let insists = self
            .denied
            .iter()
            .any(|old| old.call == call && (old.id.is_none() || old.id != denial.id));
        if !insists {
            push_front(&mut self.denied, denial, MAX_CALLS);
            return Some(format!(
                "workdir: {}\nIf you do mean this, repeat the same call and it will run.",
                gravest.message()
            ));
        }
        for finding in findings.extract_if(.., |finding| finding.severity() == Severity::DenyOnce) {
            push_front(&mut self.insisted, finding.topic(), MAX_TOPICS);
        }
        None
    }
}

fn call_id(payload: &Payload) -> Option<u64> {
    payload.call()?.id().map(|id| fingerprint(id.as_bytes()))
}

fn push_front<T>(list: &mut Vec<T>, item: T, limit: usize) {
    list.insert(0, item);
    list.truncate(limit);
}

fn is_repeat(state: &State, id: Option<u64>, is_before: bool, evidence: &[Evidence]) -> bool {
    if id.is_some_and(|id| state.agent.calls.contains(&id)) {
        return true;
    }
    // A call in a repo that was already medium changed nothing, so its id was not kept.
    let is_settled = |touch: &Evidence| {
        state
            .repos
            .repos
            .iter()
            .any(|repo| repo.path == touch.repo() && repo.by >= EvidenceLevel::Visit)
    };
    !is_before && state.agent.hooked_before && (id.is_none() || evidence.iter().all(is_settled))
}
