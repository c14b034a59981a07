//! Recording a call's writes, so that other sessions do not discard them.

use workdir_agents::Target;
use workdir_core::{Context, paths};
use workdir_session::StateError;

use crate::Hook;

impl Hook {
    /// Notes the files that an edit tool or a command writes. What git itself changes is no one's
    /// edit.
    pub(crate) fn record_edits(
        &self,
        context: &Context<'_>,
        targets: &[Target],
    ) -> Result<(), StateError> {
        let calls = workdir_shell::invocations(context);
        // `git stash` names no file, but the ledger records who ran it.
        let runs_git = calls.iter().any(|call| call.program() == Some("git"));
        if !runs_git && !targets.iter().any(Target::is_written) {
            return Ok(());
        }
        let edited = targets.iter().filter(|target| target.is_edited());
        let mut written: Vec<_> = edited.map(|target| paths::real(target.path())).collect();
        for call in calls.iter() {
            let effects = call.effects();
            let named = effects.written.iter().chain(&effects.created);
            written.extend(named.map(|path| effects.resolve(path)));
        }
        written.sort();
        written.dedup();
        workdir_work::record(&self.sessions, context, &written)
    }
}
