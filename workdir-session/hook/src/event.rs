//! Handling an agent's hook payload.

use workdir_agents::{Event, Payload, Reply};
use workdir_core::{Context, Request, Warning};
use workdir_session::StateError;

use crate::messages::can_tell_user;
use crate::{Guard, Hook};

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
                self.reply_to_call(&context, payload, call, guard, &mut warnings, &mut insisted)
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

    /// The `SPATIAL AWARENESS` note, at a start or when it has changed.
    pub(crate) fn note(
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
}

/// A failure to record is never worth more than a warning.
pub(crate) fn warning_of(recorded: Result<(), StateError>) -> Option<Warning> {
    recorded.err()?.to_warning()
}
