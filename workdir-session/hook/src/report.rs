//! What the user is told of the guard's work: in the log, and at once if an agent insists.

use workdir_agents::{Payload, Reply};
use workdir_board::{LogEntry, LogOutcome};
use workdir_core::{Context, Finding, Severity};

use crate::{Hook, guard};

/// A call's findings that the agent has not insisted past, gravest first.
#[derive(Default)]
pub(crate) struct OpenFindings<'a> {
    findings: Vec<&'a Finding>,
    /// The topics that had been noted before this call.
    said: Vec<u64>,
    /// The id that `status` shows, which is not the agent's own if the session has been named.
    session: Option<String>,
}

impl Hook {
    /// This must be asked before the reply is worked out, because that changes the state.
    pub(crate) fn open_findings<'a>(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        findings: &'a [Finding],
    ) -> OpenFindings<'a> {
        if findings.is_empty() {
            return OpenFindings::default();
        }
        let state = self.sessions.agent_state(context);
        let findings = guard::open(&state, payload, findings);
        OpenFindings { findings, said: state.said, session: self.sessions.live_id(context) }
    }
}

impl OpenFindings<'_> {
    /// The message for a guarded call that was let through, if it had a stop.
    pub(crate) fn insisted(&self, context: &Context<'_>, payload: &Payload) -> Option<String> {
        let stop = self.findings.iter().find(|it| guard::level(it, payload) == Severity::Stop)?;
        let place = match stop.fenced() {
            Some(checkout) => format!(" in {}", context.request().show(checkout)),
            None => String::new(),
        };
        Some(format!("the agent insisted on a call{place} that was stopped: {}", stop.problem()))
    }

    /// Logs what `reply` did about them, once for each code. `could_stop` says that a stop would
    /// have denied the call, so that one which ran was insisted on.
    pub(crate) fn log(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        reply: Option<&Reply>,
        could_stop: bool,
    ) {
        let of_stops = match reply {
            Some(Reply::Deny(_)) => Some(LogOutcome::Denied),
            Some(Reply::Ask(_)) => Some(LogOutcome::Asked),
            _ => could_stop.then_some(LogOutcome::Insisted),
        };
        let may_note = matches!(of_stops, None | Some(LogOutcome::Insisted));
        let mut entries: Vec<LogEntry> = Vec::new();
        for finding in &self.findings {
            if let Some(outcome) = of_stops
                && finding.severity() >= Severity::Stop
            {
                if entries.iter().all(|entry| entry.code != finding.code()) {
                    entries.push(self.entry(context, payload, finding, outcome));
                }
            } else if may_note && !self.said.contains(&finding.topic()) {
                // A call gets one note.
                entries.push(self.entry(context, payload, finding, LogOutcome::Noted));
                break;
            }
        }
        // The reply stands without its entry, and `log` reports a file that it cannot use.
        let _ = workdir_board::append_to_log(context, entries);
    }

    fn entry(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        finding: &Finding,
        outcome: LogOutcome,
    ) -> LogEntry {
        let path = finding.file().or(finding.place()).unwrap_or(context.cwd());
        let session = self.session.as_deref().or(payload.session());
        LogEntry::new(context, session, payload.agent().name(), finding.code(), outcome, path)
    }
}
