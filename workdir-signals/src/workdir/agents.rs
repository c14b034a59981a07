//! The calls that concern coding agents, which the hook and view crates answer.

use workdir_agents::Payload;
use workdir_core::{Locator, Request};
use workdir_hook::{Guard, Handled, Hook, Observation};
use workdir_view::{CwdSessions, Query, QueryError, View};

use crate::Workdir;

impl Workdir {
    /// Records what the payload shows, and works out the reply. `base` supplies the environment,
    /// clock and process; the folder and the session come from the payload.
    pub fn hook(&self, base: &Request, payload: &Payload, guard: Guard) -> Handled {
        let base = &*base.completed_from(&self.base);
        self.new_hook().handle(base, payload, guard)
    }

    /// The payload's call with its place: the repo of its own paths, else the answer for its
    /// folder unless those paths all lie outside it. It records nothing.
    pub fn observe(&self, base: &Request, payload: &Payload) -> Observation {
        let base = &*base.completed_from(&self.base);
        self.new_hook().observe(base, payload, |path| self.file_system.ignores(path, base))
    }

    /// Builds the `cwd_sessions` view. `progress` is told the bytes read and the bytes in all, from
    /// several threads.
    pub fn sessions(
        &self,
        request: &Request,
        query: &Query,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<CwdSessions, QueryError> {
        let request = &*request.completed_from(&self.base);
        let (known, warning) = self.sessions.known_checkouts(&self.engine.context(request));
        let mut view = View::new(&*self.locator, &self.file_system);
        view.known = known;
        view.moved = self.config.moved().collect();
        view.sticky_for = self.config.sticky_for();
        view.warnings = self.config.warnings().iter().cloned().chain(warning).collect();
        view.sessions(request, query, progress)
    }

    fn new_hook(&self) -> Hook {
        let mut chain = self.chain.clone();
        chain.fill(self.sessions.write_target_signal());
        // These guess from what other people have done, and an agent would follow the guess.
        let guesses = [workdir_core::Source::RECALL, workdir_core::Source::RECENT];
        let signals = chain.signals().filter(|it| !guesses.contains(&it.source()));
        let note_engine = self.engine.clone().with_signals(signals);
        let warnings = self.config.warnings().to_vec();
        Hook::new(self.detector(), note_engine, self.sessions.clone(), warnings)
    }
}
