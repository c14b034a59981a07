use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use crate::Sessions;
use crate::identity::SessionKind;

/// The repo pinned in this session, or else in a shell above it.
pub(crate) struct Binding(pub(crate) Sessions);

impl Signal for Binding {
    fn source(&self) -> Source {
        Source::BINDING
    }

    fn can_pin(&self) -> bool {
        true
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let lineage = self.0.lineage(context);
        if let Some(warning) = &lineage.warning {
            return Reading::Unavailable(warning.clone());
        }
        let Some((owner, state)) = lineage.pin_owner() else {
            return Reading::abstain("no repo is pinned");
        };
        let Some(path) = state.binding.as_ref().map(|path| &path.0) else {
            return Reading::abstain("no repo is pinned");
        };
        let reason = match owner {
            None => "pinned in this session",
            Some(_) => "pinned in the shell that started this session",
        };
        let claim = if let Some(fault) = state.pin_fault(path, context) {
            let reason = format!("{} is {reason}, but {fault}", context.request().show(path));
            Claim::new(path, Confidence::None, reason)
        } else if self.may_be_anothers(path, context) {
            let reason = "it is pinned in a process session that unrelated jobs may share";
            let remedy = "give this job a session of its own with WORKDIR_SESSION";
            return Claim::new(path, Confidence::Low, reason).pinned().with_remedy(remedy).into();
        } else {
            Claim::new(path, Confidence::High, reason)
        };
        claim
            .pinned()
            .with_remedy(format!("run `{} unbind`, or bind another repo", context.app().command()))
            .into()
    }
}

impl Binding {
    /// Whether the asker is known only by its process leader, and stands in another checkout.
    fn may_be_anothers(&self, pinned: &std::path::Path, context: &Context<'_>) -> bool {
        let is_job =
            self.0.identity(context).is_some_and(|identity| identity.kind == SessionKind::Job);
        if !is_job || context.at_parent() {
            return false;
        }
        let Some(here) = context.checkout() else { return false };
        if context.cwd().starts_with(pinned) || here.main() == pinned {
            return false;
        }
        let main = context.locator().holding(pinned, context.request());
        !main.is_some_and(|main| main.root() == pinned && here.is_worktree_of(&main))
    }
}
