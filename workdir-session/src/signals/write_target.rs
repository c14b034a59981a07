use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source, display};

use super::{Sticky, checkout_at, when};
use crate::Sessions;

/// The checkout that an agent's note leads with. Reads alone earn low.
pub(crate) struct WriteTarget(pub(crate) Sessions);

impl Signal for WriteTarget {
    fn source(&self) -> Source {
        Source::STICKY
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let homes = self.0.find_bounds(context).homes;
        if let Some((root, _)) =
            homes.iter().find(|(root, at)| at.root() == root && at.is_healthy())
        {
            return Claim::new(root, Confidence::Medium, "it is this session's own worktree")
                .into();
        }
        let lineage = self.0.lineage(context);
        let parent =
            if context.request().subagent().is_some() { lineage.inherited.first() } else { None };
        let mut states = [&lineage.own].into_iter().chain(parent.map(|(_, state)| state));
        let written = states.find_map(|state| {
            state.repos.last_written(|repo| checkout_at(&repo.path, context).is_some())
        });
        if let Some((repo, time)) = written.and_then(|repo| Some((repo, repo.wrote_at()?))) {
            let stood_in =
                context.checkout().filter(|here| here.is_healthy() && !context.at_parent());
            if let Some(here) = stood_in
                && here.root() != repo.path
                && lineage.own.repos.last_written(|repo| repo.path == here.root()).is_some()
            {
                let reason = format!(
                    "this session stands in it and has written to it; its last write was to {}, {}",
                    display::show(&repo.path, None),
                    when(time, context),
                );
                return Claim::new(here.root(), Confidence::Medium, reason).into();
            }
            let band = if self.0.caveat(repo, context).is_some() {
                Confidence::Low
            } else {
                Confidence::Medium
            };
            let reason = format!("this session wrote to it last, {}", when(time, context));
            return Claim::new(&repo.path, band, reason).into();
        }
        match Sticky(self.0.clone()).read(context) {
            Reading::Answer(claim) => {
                Claim::new(claim.path(), Confidence::Low, "this session has only looked at it")
                    .into()
            }
            other => other,
        }
    }
}
