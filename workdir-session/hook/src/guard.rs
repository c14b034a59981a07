//! What the guard does about a call's findings: deny it, note them, or stay silent.

use std::cmp::Reverse;
use std::time::SystemTime;

use workdir_agents::{DENIAL_START, Event, Payload, Reply};
use workdir_core::hash::fingerprint;
use workdir_core::{Finding, Severity, display};
use workdir_session::AgentState;

use crate::Guard;
use crate::insisting::{self, Attempt};

const MAX_TOPICS: usize = 32;
const MAX_HELD: usize = 4;
/// How many files of one topic a denial names.
const MAX_NAMED: usize = 3;

const HOW_TO_INSIST: &str = "Repeat the same call only if the user asked for it; it will then run.";

/// The reply to a call. `state` remembers what has been denied and said, so that an agent can
/// insist and a note is said once.
pub(crate) fn respond(
    state: &mut AgentState,
    payload: &Payload,
    findings: &[Finding],
    guard: Guard,
    now: SystemTime,
) -> Option<Reply> {
    let level = |finding: &Finding| level(finding, payload);
    let findings = open(state, payload, findings);
    if payload.event() != Event::BeforeCall || guard == Guard::Off {
        return note(state, payload, &findings);
    }
    let at_least = |least| findings.partition_point(|finding| level(finding) >= least);
    let (stops, notes) = findings.split_at(at_least(Severity::Stop));
    match stops.first().map(|gravest| level(gravest)) {
        None => {}
        Some(Severity::Stop) => {
            let attempt = Attempt { call: payload.call_fingerprint(), id: call_id(payload), now };
            if !attempt.insists(state, stops) {
                return Some(Reply::Deny(format!("{}\n{HOW_TO_INSIST}", reasons(stops))));
            }
        }
        Some(Severity::Ask) => return Some(Reply::Ask(reasons(stops))),
        Some(_) => return Some(Reply::Deny(reasons(&findings[..at_least(Severity::Deny)]))),
    }
    note(state, payload, notes)
}

/// The findings that call for a word and that the agent has not insisted past, gravest first.
pub(crate) fn open<'a>(
    state: &AgentState,
    payload: &Payload,
    findings: &'a [Finding],
) -> Vec<&'a Finding> {
    let mut findings: Vec<_> = findings.iter().collect();
    findings.retain(|finding| match level(finding, payload) {
        Severity::Quiet => false,
        Severity::Note | Severity::Stop => !insisting::is_waived(state, finding),
        _ => true,
    });
    findings.sort_by_key(|finding| Reverse(level(finding, payload)));
    findings
}

/// The reply where no state can be kept. A stop becomes a note, because a repeat of the call could
/// not be recognised.
pub(crate) fn respond_without_state(
    payload: &Payload,
    findings: &[Finding],
    guard: Guard,
) -> Option<Reply> {
    let mut findings = findings.to_vec();
    for finding in &mut findings {
        if level(finding, payload) == Severity::Stop {
            *finding = finding.clone().with_severity(Severity::Note);
        }
    }
    respond(&mut AgentState::default(), payload, &findings, guard, SystemTime::UNIX_EPOCH)
}

/// The finding's severity for the payload's agent.
pub(crate) fn level(finding: &Finding, payload: &Payload) -> Severity {
    match finding.severity() {
        Severity::Ask if !payload.can_ask() => Severity::Stop,
        severity => severity,
    }
}

/// A line for each finding. Of many files on one topic, the first are named and the rest counted.
fn reasons(findings: &[&Finding]) -> String {
    let mut named: Vec<&Finding> = Vec::new();
    let mut unnamed = Vec::new();
    for &finding in findings {
        let alike = named.iter().filter(|other| other.topic() == finding.topic());
        if alike.clone().any(|other| other.message() == finding.message()) {
            continue;
        }
        match finding.file() {
            Some(file) if alike.count() >= MAX_NAMED => unnamed.push(file),
            _ => named.push(finding),
        }
    }
    unnamed.sort_unstable();
    unnamed.dedup();
    let mut lines: Vec<_> =
        named.iter().map(|it| format!("{DENIAL_START}{}", it.message())).collect();
    if !unnamed.is_empty() {
        let more = display::count(unnamed.len() as u64, "more file");
        lines.push(format!("{DENIAL_START}the same goes for {more}"));
    }
    lines.join("\n")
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
