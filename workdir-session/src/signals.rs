//! The signals that answer from a session's state.

use std::path::Path;

use workdir_core::support::paths::is_under;
use workdir_core::support::text::{age, ago};
use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use crate::Sessions;
use crate::memory::{Grounds, Stay};

pub(crate) struct Binding(pub(crate) Sessions);
pub(crate) struct Sticky(pub(crate) Sessions);
pub(crate) struct Focus(pub(crate) Sessions);

impl Signal for Binding {
    fn source(&self) -> Source {
        Source::BINDING
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let lineage = self.0.lineage(context);
        if let Some(warning) = &lineage.warning {
            context.warn(warning.clone());
        }
        let own = lineage.own.binding.as_ref().map(|path| (path, "bound in this session"));
        let inherited = lineage.inherited.iter().find_map(|state| state.binding.as_ref());
        let inherited =
            inherited.map(|path| (path, "bound in the shell that started this session"));
        let Some((path, reason)) = own.or(inherited) else {
            return Reading::abstain("no repo is bound");
        };
        let claim = if path.0.is_dir() {
            Claim::new(&path.0, Confidence::High, reason)
        } else {
            let reason =
                format!("{} is {reason}, but the folder is gone", context.request().show(&path.0));
            Claim::new(&path.0, Confidence::None, reason)
        };
        claim.pinned().with_remedy("run `workdir unbind`, or bind another repo").into()
    }
}

impl Signal for Sticky {
    fn source(&self) -> Source {
        Source::STICKY
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        if !context.at_parent() {
            return Reading::abstain("the checkout you stand in beats any remembered repo");
        }
        let lineage = self.0.lineage(context);
        let usable =
            |stay: &&Stay| is_under(&stay.path, context.cwd()) && still_there(&stay.path, context);
        let own = &lineage.own.repos.repos;
        if let Some(stay) = own.iter().find(usable) {
            let others =
                own.iter().filter(|other| *other != stay && is_under(&other.path, context.cwd()));
            let others = others.filter(|other| other.path.is_dir()).map(|other| other.path.clone());
            let claim = if own.first() == Some(stay) {
                latest(stay, &self.0, context)
            } else {
                let reason = format!("{}, but has moved on since", history(stay, context));
                Claim::new(&stay.path, Confidence::Low, reason)
            };
            return claim.with_candidates(others).into();
        }
        let inherited = lineage.inherited.iter().flat_map(|state| &state.repos.repos);
        match inherited.filter(|stay| is_fresh(stay, &self.0, context)).find(usable) {
            Some(stay) => {
                let when = ago(stay.at, context.request().now());
                let reason = format!("the shell that started this session worked in it {when}");
                Claim::new(&stay.path, Confidence::Low, reason).into()
            }
            None => Reading::abstain("this session has worked in no repo under this folder"),
        }
    }
}

impl Signal for Focus {
    fn source(&self) -> Source {
        Source::STICKY
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let lineage = self.0.lineage(context);
        let stays = lineage.own.repos.repos.split_first();
        let Some((last, earlier)) = stays.filter(|(last, _)| still_there(&last.path, context))
        else {
            return Sticky(self.0.clone()).read(context);
        };
        let stands_in_it =
            context.checkout().is_some_and(|here| here.is_healthy() && here.root() == last.path);
        if stands_in_it && !earlier.iter().any(|stay| stay.touched) {
            let reason = "this session stands in it, and has touched no other repo";
            return Claim::new(&last.path, Confidence::Medium, reason).into();
        }
        let others = earlier.iter().filter(|stay| stay.path.is_dir()).map(|stay| stay.path.clone());
        latest(last, &self.0, context).with_candidates(others).into()
    }
}

fn latest(stay: &Stay, sessions: &Sessions, context: &Context<'_>) -> Claim {
    let band = if is_fresh(stay, sessions, context) { stay.by.band() } else { Confidence::Low };
    Claim::new(&stay.path, band, history(stay, context))
}

fn history(stay: &Stay, context: &Context<'_>) -> String {
    let what = match stay.by {
        Grounds::Subagent => "a subagent touched it",
        Grounds::OneCall => "this session looked at it once,",
        Grounds::TwoCalls => "this session looked at it twice, last",
        Grounds::Visit => "this session was in it",
        Grounds::ThreeCalls => "this session has kept using it, last",
        Grounds::Write => "this session has edited it, and used it",
    };
    let now = context.request().now();
    let when =
        age(stay.at, now).map_or("before the clock was set back".to_owned(), |_| ago(stay.at, now));
    format!("{what} {when}")
}

fn is_fresh(stay: &Stay, sessions: &Sessions, context: &Context<'_>) -> bool {
    age(stay.at, context.request().now()).is_some_and(|age| age < sessions.options.sticky_for)
}

fn still_there(root: &Path, context: &Context<'_>) -> bool {
    let is_it =
        |checkout: &workdir_core::Checkout| checkout.root() == root && checkout.is_healthy();
    context.checkout().is_some_and(is_it)
        || context.locator().holding(root, context.request()).as_ref().is_some_and(is_it)
}
