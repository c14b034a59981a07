//! The signals that answer from a session's state.

mod binding;
mod focus;
mod sticky;
mod write_target;

use std::path::Path;
use std::time::SystemTime;

use workdir_core::time::{age, ago, is_within};
use workdir_core::{Checkout, Claim, Confidence, Context, display};

use crate::Sessions;
use crate::memory::{EvidenceLevel, RepoActivity};

pub(crate) use self::binding::Binding;
pub(crate) use self::focus::Focus;
pub(crate) use self::sticky::Sticky;
pub(crate) use self::write_target::WriteTarget;

impl Sessions {
    /// The claim for the session's latest repo. `others` are the candidates, latest first.
    fn claim_latest<'a>(
        &self,
        latest: &RepoActivity,
        others: impl Iterator<Item = &'a RepoActivity>,
        context: &Context<'_>,
    ) -> Claim {
        let lineage = self.lineage(context);
        let sticky_for = self.options.sticky_for;
        let memory = &lineage.own.repos;
        let mut band = memory.band_with(sticky_for);
        let mut reason = describe(latest, context);
        let written = if band == Confidence::Low {
            memory.competing_write(sticky_for).map(|repo| &repo.path)
        } else {
            None
        };
        if let Some(written) = written {
            reason = format!("{reason}, but it last wrote to {}", display::name(written));
        } else if let Some(caveat) = self.caveat(latest, context) {
            band = Confidence::Low;
            reason += caveat;
        }
        let others = others.map(|other| &other.path).filter(|path| Some(*path) != written);
        let candidates = written.into_iter().chain(others);
        let candidates = candidates.filter(|path| context.request().is_dir(path)).cloned();
        Claim::new(&latest.path, band, reason).with_candidates(candidates)
    }

    /// Why the evidence for `repo` earns only low, as the end of a reason, if it does.
    fn caveat(&self, repo: &RepoActivity, context: &Context<'_>) -> Option<&'static str> {
        if !is_within(repo.at, self.options.sticky_for, context.request().now()) {
            return Some("");
        }
        if repo.left_for_weak {
            return Some(", but has since worked in a weak checkout");
        }
        let lineage = self.lineage(context);
        // A hook knows who asks, but a subagent's shell has its parent's id.
        let subagent = lineage.own.agent.subagent_shell.as_ref();
        if !context.request().is_by_agent() && subagent.is_some_and(|path| path.0 != repo.path) {
            return Some(", but a subagent that works in another checkout may be the one asking");
        }
        // An agent's shell may be unable to write, while its hook can.
        let is_frozen = || {
            lineage.own.agent == Default::default()
                && !self.store(context).is_some_and(|store| store.is_writable())
        };
        (lineage.is_behind || is_frozen()).then_some(", but later moves could not be saved")
    }
}

fn describe(repo: &RepoActivity, context: &Context<'_>) -> String {
    let what = match repo.by {
        EvidenceLevel::Subagent => "a subagent touched it",
        EvidenceLevel::OneCall => "this session looked at it once,",
        EvidenceLevel::TwoCalls => "this session looked at it twice, last",
        EvidenceLevel::Visit => "this session was in it",
        EvidenceLevel::ThreeCalls => "this session has kept using it, last",
        EvidenceLevel::Write => "this session has edited it, and used it",
    };
    format!("{what} {}", when(repo.at, context))
}

fn when(time: SystemTime, context: &Context<'_>) -> String {
    let now = context.request().now();
    if age(time, now).is_none() {
        return "before the clock was set back".to_owned();
    }
    ago(time, now)
}

/// The checkout at `root`, if it is still there and healthy.
fn checkout_at(root: &Path, context: &Context<'_>) -> Option<Checkout> {
    let is_it = |checkout: &Checkout| checkout.root() == root && checkout.is_healthy();
    let here = context.checkout().filter(|here| is_it(here)).cloned();
    here.or_else(|| context.locator().holding(root, context.request()).filter(is_it))
}
