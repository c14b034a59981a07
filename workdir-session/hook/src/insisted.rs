//! What the user is told when an agent gets past a stop.

use workdir_agents::{Event, Payload};
use workdir_core::{Context, Finding, Severity};

use crate::{Guard, Hook, guard, insisting};

impl Hook {
    /// The message for the user if this call is let through, which it is only when the agent
    /// insists. Ask before the call is recorded, because that waives its stops.
    pub(crate) fn message_if_insisted(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        findings: &[Finding],
        guard: Guard,
    ) -> Option<String> {
        if payload.event() != Event::BeforeCall || guard == Guard::Off {
            return None;
        }
        let stop = findings.iter().find(|finding| {
            guard::level(finding, payload) == Severity::Stop
                && !insisting::is_waived(&self.sessions.agent_state(context), finding)
        })?;
        let place = match stop.fenced() {
            Some(checkout) => format!(" in {}", context.request().show(checkout)),
            None => String::new(),
        };
        Some(format!("the agent insisted on a call{place} that was stopped: {}", stop.problem()))
    }
}
