//! What the user, and not the agent, is told is wrong.

use workdir_agents::{Event, Payload};
use workdir_core::{Context, Warning, paths};

use crate::Hook;

impl Hook {
    /// What the user must hear of: a bad config, unusable state, and a pin that cannot be used.
    pub(crate) fn problems(&self, context: &Context<'_>) -> Vec<String> {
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
    pub(crate) fn missed_pin(&self, context: &Context<'_>, payload: &Payload) -> Option<String> {
        if payload.event() != Event::SessionStart || payload.follows_compaction() {
            return None;
        }
        self.sessions.missed_pin(context).map(|warning| warning.to_string())
    }

    /// Tells the user of the problems once in a session, or at each prompt if no state can be kept.
    pub(crate) fn message(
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
}

pub(crate) fn can_tell_user(payload: &Payload) -> bool {
    payload.takes_note() || payload.event() == Event::BeforeCall
}
