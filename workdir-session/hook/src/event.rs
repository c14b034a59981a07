//! Handling an agent's hook payload.

use std::path::Path;

use workdir_agents::{Event, Payload, Reply, Target, ToolCall, touches};
use workdir_core::{Context, Finding, Request, Warning, paths};
use workdir_session::{Evidence, StateError};

use crate::{Guard, Hook, guard};

/// What came of a hook payload.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handled {
    /// What to tell the agent, if anything.
    pub reply: Option<Reply>,
    /// What went wrong. None of it should stop the agent.
    pub warnings: Vec<Warning>,
    /// What to tell the user, if anything.
    pub message: Option<String>,
}

impl Handled {
    /// What the hook should print, if anything.
    pub fn output(&self, payload: &Payload) -> Option<String> {
        payload.output_for(self.reply.as_ref(), self.message.as_deref())
    }
}

impl Hook {
    /// Records what the payload shows, and works out the reply. `base` supplies the environment,
    /// clock and process; the folder and the session come from the payload.
    pub fn handle(&self, base: &Request, payload: &Payload, guard: Guard) -> Handled {
        let recorded = self.record_folder_move(base, payload);
        let payload = &*self.without_false_folder(base, payload);
        let request = payload.request(base);
        let context = self.engine.context(&request);
        let payload = &*self.completed(&context, payload);
        let mut warnings = self.config_warnings.to_vec();
        warnings.extend(warning_of(recorded));
        // This is asked first, because the first write replaces a damaged file.
        let problems = self.problems(&context);
        // Damaged state is left as it is until an event comes that can tell the user of it.
        if !can_tell_user(payload) && self.sessions.warning(&context).is_some() {
            return Handled { warnings, ..Handled::default() };
        }
        if matches!(payload.event(), Event::SessionStart | Event::Prompt)
            && !payload.follows_compaction()
        {
            warnings.extend(warning_of(self.take_back_edits(&context, payload)));
        }
        if payload.clears_session() {
            warnings.extend(warning_of(self.forget_conversation(&context, payload)));
        }
        let mut insisted = None;
        let reply = match (payload.event(), payload.call()) {
            (Event::SessionStart | Event::SubagentStart | Event::Prompt, _) => {
                warnings.extend(warning_of(self.record_home(&context, payload)));
                self.note(&context, payload, &mut warnings)
            }
            (Event::ContextLost, _) => {
                warnings.extend(warning_of(self.owe_note(&context, payload)));
                None
            }
            (Event::BeforeCall | Event::AfterCall, Some(call)) => {
                self.reply_to_call(&request, payload, call, guard, &mut warnings, &mut insisted)
            }
            _ => None,
        };
        // An agent that clears its conversation may drop the note of that start with it.
        if payload.clears_session() {
            warnings.extend(warning_of(self.owe_note(&context, payload)));
        }
        let messages = self.message(&context, payload, &problems).into_iter().chain(insisted);
        let messages = messages.chain(self.missed_pin(&context, payload));
        let message = messages.reduce(|first, second| format!("{first}\n{second}"));
        Handled { message, reply, warnings }
    }

    /// What the user must hear of: a bad config, unusable state, and a pin that cannot be used.
    fn problems(&self, context: &Context<'_>) -> Vec<String> {
        let config = self.config_warnings.iter();
        let unusable = config.filter(|warning| warning.code() == Warning::CONFIG_UNUSABLE);
        let mut problems: Vec<_> = unusable.map(Warning::to_string).collect();
        problems.extend(self.sessions.warning(context).map(|warning| warning.to_string()));
        problems.extend(self.engine.broken_pin(context));
        problems.extend(self.outranked_pin(context));
        problems
    }

    /// Says that the variable outranks the user's pin. Only a hook can tell, because `bind --to`
    /// does not see the agent's environment.
    fn outranked_pin(&self, context: &Context<'_>) -> Option<String> {
        let request = context.request();
        let name = context.app().override_variable();
        let named = paths::real(&request.path_var(&name)?);
        let pins = self.sessions.imposed_pins(context, None);
        if pins.iter().all(|pin| *pin == named) || context.shared_environment().is_some() {
            return None;
        }
        let shown: Vec<_> = pins.iter().map(|pin| request.show(pin)).collect();
        Some(format!(
            "your pin on {} does not hold, because this agent runs with ${name} set to {}; \
             start the agent without {name} to use a pin",
            shown.join(" and "),
            request.show(&named),
        ))
    }

    /// Says at a session's start that a pin may have failed to reach it.
    fn missed_pin(&self, context: &Context<'_>, payload: &Payload) -> Option<String> {
        if payload.event() != Event::SessionStart || payload.follows_compaction() {
            return None;
        }
        self.sessions.missed_pin(context).map(|warning| warning.to_string())
    }

    /// Tells the user of the problems once in a session, or at each prompt if no state can be kept.
    fn message(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        problems: &[String],
    ) -> Option<String> {
        if problems.is_empty() || !can_tell_user(payload) {
            return None;
        }
        let message = problems.join("\n");
        let starts_turn = matches!(payload.event(), Event::SessionStart | Event::Prompt);
        let is_first = self.is_first_mention(context, payload, &message);
        is_first.unwrap_or(starts_turn).then_some(message)
    }

    /// The `SPATIAL AWARENESS` note, at a start or when it has changed.
    fn note(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        warnings: &mut Vec<Warning>,
    ) -> Option<Reply> {
        let target = self.note_engine.resolve(context);
        warnings.extend(warning_of(self.sessions.hold_pin(context)));
        let is_problem = |warning: &&Warning| warning.code() != Warning::WORKING_ELSEWHERE;
        warnings.extend(target.warnings().iter().filter(is_problem).cloned());
        let news = self.record_turn(context, payload, &target).unwrap_or_else(|error| {
            warnings.extend(error.to_warning());
            // With no memory of what it said, the hook would repeat itself at every prompt.
            crate::state::News::default()
        });
        let is_start = matches!(payload.event(), Event::SessionStart | Event::SubagentStart);
        // A note would lead an agent out of the worktree that it has not told us of.
        if payload.is_folder_hidden() || (!news.is_due && !is_start) {
            return None;
        }
        let for_user = self.missed_pin(context, payload);
        Some(crate::note::note(&target, news.old_branch.as_deref(), for_user.as_deref(), context))
    }

    /// Reviews and records a tool call. `turn` is the payload's request, without the call.
    /// `insisted` is given a message for the user if the call gets past a stop.
    fn reply_to_call(
        &self,
        turn: &Request,
        payload: &Payload,
        call: &ToolCall,
        guard: Guard,
        warnings: &mut Vec<Warning>,
        insisted: &mut Option<String>,
    ) -> Option<Reply> {
        let request = with_call(turn, payload, call);
        let context = self.engine.context(&request);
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

/// A failure to record is never worth more than a warning.
pub(crate) fn warning_of(recorded: Result<(), StateError>) -> Option<Warning> {
    recorded.err()?.to_warning()
}

fn can_tell_user(payload: &Payload) -> bool {
    payload.takes_note() || payload.event() == Event::BeforeCall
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
