//! What the guard does about a call's findings: deny it, note them, or stay silent.

use std::cmp::Reverse;

use workdir_agents::{Event, Payload, Reply, ToolCall};
use workdir_core::hash::fingerprint;
use workdir_core::{Finding, Severity};
use workdir_session::{AgentState, Denial};

use crate::Guard;

const MAX_DENIALS: usize = 12;
const MAX_TOPICS: usize = 32;
const MAX_HELD: usize = 4;

/// The reply to a call. `state` remembers what has been denied and said, so that an agent can
/// insist and a note is said once.
pub(crate) fn respond(
    state: &mut AgentState,
    payload: &Payload,
    findings: &[Finding],
    guard: Guard,
) -> Option<Reply> {
    let mut findings: Vec<_> = findings.iter().collect();
    findings.retain(|finding| {
        finding.severity() >= Severity::Note && !state.insisted.contains(&finding.topic())
    });
    findings.sort_by_key(|finding| Reverse(finding.severity()));
    if payload.event() == Event::BeforeCall {
        if guard == Guard::On
            && let Some(reason) = reason_to_deny(state, payload, &mut findings)
        {
            return Some(Reply::Deny(reason));
        }
        state.denied.clear();
    }
    note(state, payload, &findings)
}

/// The reply where no state can be kept. A deny-once finding becomes a note, because a repeat of
/// the call could not be recognised.
pub(crate) fn respond_without_state(
    payload: &Payload,
    findings: &[Finding],
    guard: Guard,
) -> Option<Reply> {
    let mut findings = findings.to_vec();
    for finding in &mut findings {
        if finding.severity() == Severity::Stop {
            *finding = finding.clone().with_severity(Severity::Note);
        }
    }
    respond(&mut AgentState::default(), payload, &findings, guard)
}

/// Why the call is denied, if it is. `findings` must be gravest first. If the agent insists by
/// repeating a denied call, the deny-once findings are taken out of them and not raised again.
fn reason_to_deny(
    state: &mut AgentState,
    payload: &Payload,
    findings: &mut Vec<&Finding>,
) -> Option<String> {
    let gravest = findings.first().filter(|finding| finding.severity() >= Severity::Stop)?;
    if gravest.severity() == Severity::Deny {
        state.denied.clear();
        return Some(format!("workdir: {}", gravest.message()));
    }
    // Any write to the same file counts as a repeat. The problem names that file, so the command
    // is left out of the fingerprint.
    let command = match gravest.code() {
        Finding::OTHER_CHECKOUT => None,
        _ => payload.call().and_then(ToolCall::command),
    };
    let call = fingerprint([gravest.problem(), command.unwrap_or_default()].concat().as_bytes());
    let denial = Denial { call, id: call_id(payload) };
    // A second hook that is asked about the very same call is not the agent insisting. Calls
    // that were sent side by side are all remembered, since they may come again in any order.
    let insists = state
        .denied
        .iter()
        .any(|old| old.call == call && (old.id.is_none() || old.id != denial.id));
    if !insists {
        push_front(&mut state.denied, denial, MAX_DENIALS);
        return Some(format!(
            "workdir: {}\nIf you do mean this, repeat the same call and it will run.",
            gravest.message()
        ));
    }
    for finding in findings.extract_if(.., |finding| finding.severity() == Severity::Stop) {
        push_front(&mut state.insisted, finding.topic(), MAX_TOPICS);
    }
    None
}

/// The first finding that has not been said, after any notes that had to wait.
fn note(state: &mut AgentState, payload: &Payload, findings: &[&Finding]) -> Option<Reply> {
    let mut notes = Vec::new();
    if payload.takes_note() {
        notes.extend(state.held.drain(..).rev());
    }
    if let Some(finding) = findings.iter().find(|finding| !state.said.contains(&finding.topic())) {
        push_front(&mut state.said, finding.topic(), MAX_TOPICS);
        if payload.takes_note() {
            notes.push(finding.message());
        } else {
            // State never holds a command.
            let message = Finding::clone(finding).with_command(None).message();
            push_front(&mut state.held, message, MAX_HELD);
        }
    }
    if notes.is_empty() {
        return None;
    }
    let lines: Vec<_> = notes.iter().map(|note| format!("workdir: {note}")).collect();
    Some(Reply::Context(lines.join("\n")))
}

pub(crate) fn call_id(payload: &Payload) -> Option<u64> {
    payload.call()?.id().map(|id| fingerprint(id.as_bytes()))
}

pub(crate) fn push_front<T>(list: &mut Vec<T>, item: T, limit: usize) {
    list.insert(0, item);
    list.truncate(limit);
}
