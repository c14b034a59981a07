use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use super::{Sticky, checkout_at};
use crate::Sessions;

/// The repo that the session worked in last, wherever it stands.
pub(crate) struct Focus(pub(crate) Sessions);

impl Signal for Focus {
    fn source(&self) -> Source {
        Source::STICKY
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let lineage = self.0.lineage(context);
        let sticky = Sticky(self.0.clone());
        let repos = lineage.own.repos.repos.split_first();
        let Some((latest, earlier)) =
            repos.filter(|(latest, _)| checkout_at(&latest.path, context).is_some())
        else {
            return sticky.read(context);
        };
        let stands_in_it =
            context.checkout().is_some_and(|here| here.is_healthy() && here.root() == latest.path);
        if stands_in_it && !earlier.iter().any(|repo| repo.touched) {
            let reason = "this session stands in it, and has touched no other repo";
            return Claim::new(&latest.path, Confidence::Medium, reason).into();
        }
        self.0.claim_latest(latest, earlier.iter(), context).into()
    }
}
