use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use crate::Sessions;

/// The repo pinned in this session, or else in a shell above it.
pub(crate) struct Binding(pub(crate) Sessions);

impl Signal for Binding {
    fn source(&self) -> Source {
        Source::BINDING
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let lineage = self.0.lineage(context);
        if let Some(warning) = &lineage.warning {
            context.warn(warning.clone());
        }
        let own = lineage.own.binding.as_ref().map(|path| (path, "pinned in this session"));
        let inherited = lineage.inherited.iter().find_map(|state| state.binding.as_ref());
        let inherited =
            inherited.map(|path| (path, "pinned in the shell that started this session"));
        let Some((path, reason)) = own.or(inherited) else {
            return Reading::abstain("no repo is pinned");
        };
        let claim = if path.0.is_dir() {
            Claim::new(&path.0, Confidence::High, reason)
        } else {
            let reason =
                format!("{} is {reason}, but the folder is gone", context.request().show(&path.0));
            Claim::new(&path.0, Confidence::None, reason)
        };
        claim
            .pinned()
            .with_remedy(format!("run `{} unbind`, or bind another repo", context.app().command()))
            .into()
    }
}
