//! Placing one of an agent's calls, for a memory or logging agent.

use std::sync::Arc;

use workdir_core::{Checkout, Claim, Confidence, Context, Reading, Request, Signal, Source};
use workdir_session::agents::{Observation, Payload, touches};

use crate::Workdir;

impl Workdir {
    /// The payload's call with its place: the repo of its own paths, else the answer for its
    /// folder. It records nothing.
    pub fn observe<'a>(&self, base: &Request, payload: &'a Payload) -> Observation<'a> {
        // A subagent's calls are filed as its session's.
        let request = payload.request(base).by_agent(None);
        let targets = payload.call().map(|call| call.targets(&request)).unwrap_or_default();
        let context = self.engine.context(&request);
        let answer = match touches(&targets, |path| context.working_in(path)).into_iter().next() {
            Some((checkout, _)) => self
                .engine
                .clone()
                .with_signals([Arc::new(OwnPaths(checkout)) as _])
                .resolve(&context),
            None => self.resolve_in(&context),
        };
        Observation::new(payload, &targets, answer, self.sessions.prompt_number(&context), &request)
    }
}

/// The checkout that holds a call's own paths.
struct OwnPaths(Checkout);

impl Signal for OwnPaths {
    fn source(&self) -> Source {
        if self.0.vcs() == "git" { Source::GIT } else { Source::VCS }
    }

    fn read(&self, _: &Context<'_>) -> Reading {
        Claim::new(self.0.root(), Confidence::Medium, "the call's own paths are in it").into()
    }
}
