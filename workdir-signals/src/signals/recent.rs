use std::time::Duration;

use workdir_core::display::{count, show_word};
use workdir_core::time::{age, ago, is_within};
use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source, paths};

/// At a parent, the only repo under it, or the one that clearly changed last.
pub(crate) struct Recent {
    pub(crate) within: Duration,
}

impl Signal for Recent {
    fn source(&self) -> Source {
        Source::RECENT
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        if !context.at_parent() {
            return Reading::abstain("the checkout you stand in beats any guess");
        }
        let scan = context.scan();
        let now = context.request().now();
        let Some(((root, changed), others)) = scan.repos().split_first() else {
            return Reading::abstain("there is no repo under this folder");
        };
        let is_fresh = is_within(*changed, self.within, now);
        let is_clear = others
            .first()
            .is_none_or(|(_, next)| age(*next, *changed) > Some(Duration::from_mins(1)));
        let reason = if others.is_empty() && scan.is_complete() {
            "it is the only repo under this folder".to_owned()
        } else if is_fresh && is_clear {
            format!(
                "it changed {}, well after any other repo found under this folder",
                ago(*changed, now)
            )
        } else {
            let repos = count(scan.repos().len() as u64, "repo");
            return Reading::abstain(format!(
                "of {repos} under this folder, none is clearly the last to change lately"
            ));
        };
        let name = show_word(paths::last_part(root).as_encoded_bytes());
        Claim::new(root, Confidence::Low, reason)
            .with_remedy(format!(
                "cd into the repo, or pin it with `{} bind {name}`",
                context.app().command()
            ))
            .with_candidates(others.iter().map(|(root, _)| root.clone()))
            .into()
    }
}
