//! Handling the payload of a tool call.

use std::path::Path;

use workdir_agents::{Event, Payload, Reply, Target, ToolCall, touches};
use workdir_core::{Context, Finding, Request, Warning};
use workdir_session::{Evidence, StateError};

use crate::event::warning_of;
use crate::{Guard, Hook, guard};

impl Hook {
    /// Reviews and records a tool call. `turn` is the payload's run, without the call.
    /// `insisted` is given a message for the user if the call gets past a stop.
    pub(crate) fn reply_to_call(
        &self,
        turn: &Context<'_>,
        payload: &Payload,
        call: &ToolCall,
        guard: Guard,
        warnings: &mut Vec<Warning>,
        insisted: &mut Option<String>,
    ) -> Option<Reply> {
        let request = with_call(turn.request(), payload, call);
        let context = self.engine.context(&request);
        self.sessions.pass_on_state(turn, &context);
        let turn = turn.request();
        let findings = self.findings(&context, payload);
        if call.reads().len().max(call.writes().len()) > ToolCall::MAX_FILES {
            let limit = ToolCall::MAX_FILES;
            let problem = format!("only the first {limit} files of the call were checked");
            context.warn(
                Warning::new(Warning::COMMAND_UNREADABLE, problem).with_remedy("split it up"),
            );
        }
        for warning in context.take_warnings() {
            if guard == Guard::On && warning.code() == Warning::COMMAND_UNREADABLE {
                warnings.push(warning);
            }
        }

        let targets = match payload.event() {
            Event::BeforeCall => {
                call.targets_ahead(&workdir_shell::invocations(&context), &request)
            }
            _ => call.targets(&request),
        };
        let evidence = self.evidence(&context, &targets, warnings);
        let open = self.open_findings(&context, payload, &findings);
        let outcome =
            self.respond_and_record(&context, payload, &findings, &targets, &evidence, guard);
        let could_stop =
            outcome.is_ok() && guard == Guard::On && payload.event() == Event::BeforeCall;
        if could_stop && matches!(outcome, Ok(None | Some(Reply::Context(_)))) {
            *insisted = open.insisted(&context, payload);
        }
        let reply = match outcome {
            Ok(reply) => reply,
            Err(error) => {
                warnings.extend(error.to_warning());
                guard::respond_without_state(payload, &findings, guard)
            }
        };
        open.log(&context, payload, reply.as_ref(), could_stop);
        warnings.extend(self.sessions.warning(&context));
        if matches!(reply, Some(Reply::Deny(_))) {
            return reply;
        }
        if payload.is_first_sight() {
            warnings.extend(warning_of(self.record_edits(&context, &targets)));
        }
        if payload.by_subagent() {
            warnings.extend(warning_of(self.tell_parent(turn, &context, payload, evidence)));
        }
        let has_moved = call.moves_session() && payload.reports_success();
        let owes_note = || self.sessions.agent_state(&context).owes_note;
        let is_note_due = reply.is_none() && payload.takes_note() && (has_moved || owes_note());
        if is_note_due { self.note(&self.engine.context(turn), payload, warnings) } else { reply }
    }

    /// Records a subagent's call in its session's state too.
    fn tell_parent(
        &self,
        turn: &Request,
        context: &Context<'_>,
        payload: &Payload,
        evidence: Vec<Evidence>,
    ) -> Result<(), StateError> {
        let request = turn.clone().by_agent(None);
        let parent = self.engine.context(&request);
        if !evidence.is_empty() {
            let evidence: Vec<_> = evidence.into_iter().map(Evidence::by_subagent).collect();
            self.sessions.record(&parent, &evidence)?;
        }
        let is_shell_call = payload.call().is_some_and(|call| call.command().is_some());
        if is_shell_call && payload.is_first_sight() {
            let used = context.working_set();
            let checkout = used.iter().find(|used| used.wrote()).or(used.first());
            self.sessions.note_subagent_shell(&parent, checkout.map(|used| used.path()))?;
        }
        Ok(())
    }

    /// What the gates make of the call. After it has run, only a missing file is still worth a
    /// word.
    fn findings(&self, context: &Context<'_>, payload: &Payload) -> Vec<Finding> {
        if !payload.is_first_sight() && !payload.reports_missing_file() {
            return Vec::new();
        }
        let is_due = |finding: &&Finding| {
            payload.is_first_sight() || finding.code() == Finding::WRONG_SUBFOLDER
        };
        let mut findings: Vec<_> =
            self.engine.review(context).findings().iter().filter(is_due).cloned().collect();
        if payload.event() == Event::BeforeCall {
            findings.extend(self.engine.apply_levels(self.lifted_pins(context)));
            findings
                .extend(self.engine.apply_levels(workdir_work::review(&self.sessions, context)));
        }
        findings
    }

    /// What the call shows, in the order in which to record it.
    fn evidence(
        &self,
        context: &Context<'_>,
        targets: &[Target],
        warnings: &mut Vec<Warning>,
    ) -> Vec<Evidence> {
        let now = context.request().now();
        let touched = touches(targets, |path| context.working_in(path));
        let checkouts: Vec<_> = touched.iter().map(|(checkout, _)| checkout.clone()).collect();
        warnings.extend(self.sessions.remember(context, &checkouts));
        let mut evidence = Vec::new();
        for (checkout, touch) in touched.iter().rev() {
            evidence.push(touch.evidence(checkout.root(), now));
        }
        for target in targets.iter().filter(|target| target.is_written()) {
            let checkout = context.touched_by(target.path());
            if let Some(weak) = checkout.filter(|checkout| !checkout.is_healthy()) {
                evidence.push(Evidence::weak(weak.root(), now));
            }
        }
        if targets.iter().any(Target::is_in_new_repo) {
            evidence.push(Evidence::new_repo(now));
        }
        evidence
    }
}

/// The request that the gates review. A guess is no grounds for a finding.
fn with_call(turn: &Request, payload: &Payload, call: &ToolCall) -> Request {
    let mut reads = call.reads().to_vec();
    // After the call only a missing file matters, and an edit misses its file as a read does.
    if payload.event() == Event::AfterCall {
        reads.extend_from_slice(call.writes());
    }
    let mut request =
        turn.clone().without_guesses().without_searches().writing(call.writes()).reading(reads);
    if let Some(command) = call.command() {
        request = request.command(command);
    }
    // The call may name a folder of its own. An empty path stands for one that is not known.
    if call.cwd() != payload.cwd() {
        request = request.starting_in(call.cwd().unwrap_or(Path::new("")));
    }
    request
}
