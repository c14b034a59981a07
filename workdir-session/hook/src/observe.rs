//! Placing one of an agent's calls, for a memory or logging agent.

use std::path::Path;
use std::sync::Arc;

use workdir_agents::{Payload, Target, touches};
use workdir_core::{Answer, Claim, Confidence, Context, Reading, Request, Signal, Source, paths};

use crate::{Hook, Observation};

impl Hook {
    /// The payload's call with its place: the repo of its own paths, else the answer for its
    /// folder unless those paths all lie outside it. It records nothing. `ignores` says whether
    /// the user's config covers a path.
    pub fn observe(
        &self,
        base: &Request,
        payload: &Payload,
        ignores: impl Fn(&Path) -> bool,
    ) -> Observation {
        let payload = &*self.without_false_folder(base, payload);
        // A subagent's calls are filed as its session's.
        let request = payload.request(base).by_agent(None);
        let targets =
            payload.call().map(|call| call.observed_targets(&request)).unwrap_or_default();
        let context = self.engine.context(&request);
        let answer = self.place_call(&targets, &context);
        let counted = || self.sessions.agent_state(&context).prompts;
        let prompt_number = payload.prompt_number().unwrap_or_else(counted);
        let mut observation = Observation::new(payload, &targets, &answer, prompt_number, &request);
        observation.claude_mem_project =
            self.claude_mem_project(payload, &answer, &context, ignores);
        observation
    }

    fn place_call(&self, targets: &[Target], context: &Context<'_>) -> Answer {
        let answer_with = |source, claim| {
            let signal = Arc::new(OwnPaths { source, claim });
            self.engine.clone().with_signals([signal as _]).resolve(context)
        };
        if let Some((checkout, _)) = touches(targets, |path| context.working_in(path)).first() {
            let source = if checkout.vcs() == "git" { Source::GIT } else { Source::VCS };
            let reason = "the call's own paths are in it";
            return answer_with(source, Claim::new(checkout.root(), Confidence::Medium, reason));
        }
        let answer = self.engine.resolve(context).with_warnings(self.config_warnings.clone());
        let Ok(repo) = answer.at_least(Confidence::Low) else { return answer };
        let is_inside = |target: &Target| paths::real(target.path()).starts_with(repo);
        if targets.is_empty() || targets.iter().any(is_inside) {
            return answer;
        }
        let reason = "the call's own paths lie outside the session's repo";
        answer_with(Source::CWD, Claim::new(context.cwd(), Confidence::None, reason))
    }
}

/// What a call's own paths say.
struct OwnPaths {
    source: Source,
    claim: Claim,
}

impl Signal for OwnPaths {
    fn source(&self) -> Source {
        self.source
    }

    fn read(&self, _: &Context<'_>) -> Reading {
        self.claim.clone().into()
    }
}
