use std::time::Duration;

use workdir_core::time::{age, ago};
use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source, display};

use crate::loaded::Loaded;
use crate::{Recall, Registry};

const CLEAR_LEAD: Duration = Duration::from_mins(5);
const RUNNERS_UP: usize = 9;

impl Signal for Recall {
    fn source(&self) -> Source {
        Source::RECALL
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        if !context.cwd().is_absolute() {
            return Reading::abstain("the folder is not known");
        }
        if !context.at_parent() && context.checkout().is_some_and(|checkout| !checkout.is_healthy())
        {
            return Reading::abstain("the registry cannot vouch for a weak checkout");
        }
        let loaded = self.load(context);
        let Some(registry) = &loaded.registry else {
            return match &loaded.warning {
                Some(warning) => Reading::Unavailable(warning.clone()),
                None => Reading::abstain(&loaded.origin),
            };
        };
        if let Some(warning) = &loaded.warning {
            context.warn(warning.clone());
        }
        let mut claim = longest_prefix(registry, &loaded, context);
        if claim.is_none() && context.at_parent() {
            claim = self.most_active(registry, &loaded, context);
        }
        match claim {
            Some(claim) => claim.into(),
            None => Reading::abstain(format!(
                "the registry lists nothing for this folder ({})",
                loaded.origin
            )),
        }
    }
}

fn longest_prefix(registry: &Registry, loaded: &Loaded, context: &Context<'_>) -> Option<Claim> {
    let (cwd, request) = (context.cwd(), context.request());
    let is_parent = |folder| context.locator().is_parent(folder, request);
    let entries = registry.holding(cwd);
    let entry =
        entries.iter().find(|entry| request.is_dir(entry.path()) && !is_parent(entry.path()))?;
    // The service's scan misses submodules, nested repos and worktrees.
    let is_deepest =
        context.checkout().is_none_or(|checkout| entry.path().starts_with(checkout.root()));
    if !is_deepest || is_parent(cwd) {
        return None;
    }
    let reason = format!("the registry lists it ({})", loaded.origin);
    Some(Claim::new(entry.path(), Confidence::Medium, reason))
}

impl Recall {
    fn most_active(
        &self,
        registry: &Registry,
        loaded: &Loaded,
        context: &Context<'_>,
    ) -> Option<Claim> {
        let (now, entries) = (context.request().now(), registry.under(context.cwd()));
        let entries: Vec<_> = entries
            .into_iter()
            .filter(|entry| context.request().is_dir(entry.path()))
            .take(1 + RUNNERS_UP)
            .collect();
        let (first, others) = entries.split_first()?;
        let is_weak = || {
            context
                .locator()
                .holding(first.path(), context.request())
                .is_some_and(|found| !found.is_healthy())
        };
        let (band, reason) = match first.last_active() {
            None => (
                Confidence::Low,
                "it is listed under this folder, with no recent activity".to_owned(),
            ),
            Some(time) => {
                let is_close = |other| age(other, time).is_none_or(|lead| lead <= CLEAR_LEAD);
                let runner_up =
                    others.first().filter(|other| other.last_active().is_some_and(is_close));
                let caveat = if loaded.is_stale {
                    Some("the registry is out of date".to_owned())
                } else if registry.lacks_commits {
                    Some("the registry has no commits, as happens during a rescan".to_owned())
                } else if age(time, now).is_none_or(|age| age > self.options.fresh_for) {
                    Some("that is older than recall.fresh_for".to_owned())
                } else if let Some(runner_up) = runner_up {
                    Some(format!("{} was within 5 minutes of it", display::name(runner_up.path())))
                } else {
                    is_weak().then(|| "it is a weak checkout".to_owned())
                };
                let reason =
                    format!("it was the last active under this folder, {}", ago(time, now));
                match caveat {
                    Some(caveat) => (Confidence::Low, format!("{reason}, but {caveat}")),
                    None => (Confidence::Medium, reason),
                }
            }
        };
        let claim = Claim::new(first.path(), band, format!("{reason} ({})", loaded.origin));
        Some(claim.with_candidates(others.iter().map(|entry| entry.path().to_owned())))
    }
}
