//! What an agent's event means for its session's home.

use std::path::{Path, PathBuf};

use workdir_agents::{Event, Payload, ToolCall};
use workdir_command::{Change, VcsCall};
use workdir_core::{Context, paths};
use workdir_session::{Home, HomeEvent};

use crate::Hook;

/// The steps that one event takes. They are worked out first, and applied under the state's lock.
pub(crate) struct Steps {
    /// Where the session was put, should this be the first sign of it.
    arrival: Vec<HomeEvent>,
    is_arrival: bool,
    always: Vec<HomeEvent>,
    /// What the call does if it is let through.
    of_call: Vec<HomeEvent>,
}

impl Steps {
    pub(crate) fn apply(&self, home: &mut Home, is_denied: bool) {
        if self.is_arrival || !home.is_put() {
            for event in &self.arrival {
                home.apply(event);
            }
        }
        for event in &self.always {
            home.apply(event);
        }
        if !is_denied {
            for event in &self.of_call {
                home.apply(event);
            }
        }
    }
}

impl Hook {
    /// `edited` holds the files that the call writes with an edit tool or a patch.
    pub(crate) fn home_steps(
        &self,
        context: &Context<'_>,
        payload: &Payload,
        edited: &[&Path],
    ) -> Steps {
        let moves = payload.call().is_some_and(ToolCall::moves_session);
        let mut steps = Steps {
            arrival: vec![self.sessions.arrival(context)],
            is_arrival: match payload.event() {
                Event::SessionStart => !payload.follows_compaction(),
                Event::AfterCall => moves,
                _ => false,
            },
            always: vec![self.sessions.sighting(context)],
            of_call: Vec::new(),
        };
        steps.arrival.extend(worktree_roots(context, payload.roots()));
        if payload.event() == Event::SessionStart && !payload.follows_compaction() {
            steps.always.extend(self.sessions.start(context));
        }
        if payload.event() == Event::Prompt {
            steps.always.push(self.prompt(context));
        }
        if moves && payload.event() == Event::BeforeCall {
            steps.of_call.push(HomeEvent::Leaving);
        }
        steps.of_call.extend(edits(context, edited));
        if payload.is_first_sight() {
            for call in workdir_shell::invocations(context).iter() {
                steps.of_call.extend(call.effects().vcs.and_then(|vcs| git_event(&vcs, context)));
            }
        }
        steps
    }

    fn prompt(&self, context: &Context<'_>) -> HomeEvent {
        let home = self.sessions.agent_state(context).home;
        let opened = home.opened().filter_map(|root| context.touched_by(root));
        let merging = opened.filter(|checkout| checkout.is_merging());
        HomeEvent::Prompt { merging: merging.map(|checkout| checkout.root().to_owned()).collect() }
    }
}

/// The roots that are worktrees. A workspace that also has their main checkout is meant for work in
/// both, so those are left out.
fn worktree_roots(context: &Context<'_>, roots: &[PathBuf]) -> Vec<HomeEvent> {
    let checkouts: Vec<_> = roots.iter().filter_map(|root| context.working_in(root)).collect();
    let mut events = Vec::new();
    for checkout in &checkouts {
        let has_main = checkouts.iter().any(|other| other.root() == checkout.main());
        if checkout.is_worktree() && !has_main {
            events.push(HomeEvent::Root(checkout.root().to_owned()));
        }
    }
    events
}

fn edits(context: &Context<'_>, edited: &[&Path]) -> Vec<HomeEvent> {
    let mut events = Vec::new();
    for checkout in edited.iter().filter_map(|path| context.working_in(path)) {
        let chain = context.with_superprojects(&checkout);
        if let Some(worktree) = chain.iter().find(|checkout| checkout.is_worktree()) {
            let had_home = !context.bounds().homes.is_empty();
            events.push(HomeEvent::Edited { worktree: worktree.root().to_owned(), had_home });
        }
    }
    events
}

fn git_event(vcs: &VcsCall, context: &Context<'_>) -> Option<HomeEvent> {
    match vcs.change {
        Change::Landing => {
            let checkout = context.touched_by(vcs.repositories.last()?)?;
            Some(HomeEvent::Landed(checkout.root().to_owned()))
        }
        Change::Shared => {
            let folder = paths::real(vcs.new_checkout.as_ref()?);
            // A project that the user has told us to ignore is never stored.
            context.touched_by(vcs.folder.as_ref()?)?;
            // Git adds no worktree where there are files, so that folder is somebody else's.
            let is_taken = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
            if is_taken { None } else { Some(HomeEvent::Added(folder)) }
        }
        _ => None,
    }
}
