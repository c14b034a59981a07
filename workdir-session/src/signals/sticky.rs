use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use workdir_core::paths::{self, is_under};
use workdir_core::time::is_within;
use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use super::{checkout_at, describe, when};
use crate::Sessions;
use crate::memory::{EvidenceLevel, RepoActivity};

/// Bounds the search of a parent for symlinks.
const MAX_ENTRIES: usize = 1000;

/// At a parent, the repo under it that the session worked in last.
pub(crate) struct Sticky(pub(crate) Sessions);

impl Signal for Sticky {
    fn source(&self) -> Source {
        Source::STICKY
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        if !context.at_parent() {
            let abstain =
                || Reading::abstain("the checkout you stand in beats any remembered repo");
            return self.child_of_meta_repo(context).map_or_else(abstain, Reading::from);
        }
        let lineage = self.0.lineage(context);
        let cwd = context.cwd();
        let links = LazyCell::new(|| link_targets(context));
        let is_linked = |path: &Path| {
            context.request().real(&cwd.join(paths::last_part(path))) == path
                || links.iter().any(|target| target == path)
        };
        let is_below = |path: &Path| is_under(path, cwd) || (path != cwd && is_linked(path));
        let usable = |repo: &&RepoActivity| {
            is_below(&repo.path) && checkout_at(&repo.path, context).is_some()
        };

        let own = &lineage.own.repos.repos;
        if let Some(repo) = own.iter().find(usable) {
            let others = own.iter().filter(|other| *other != repo && is_under(&other.path, cwd));
            if own.first() != Some(repo) {
                let reason = format!("{}, but has moved on since", describe(repo, context));
                let others = others.map(|other| other.path.clone());
                let others = others.filter(|path| context.request().is_dir(path));
                return Claim::new(&repo.path, Confidence::Low, reason)
                    .with_candidates(others)
                    .into();
            }
            return self
                .unrecorded_visit(own, context)
                .unwrap_or_else(|| self.0.claim_latest(repo, others, context))
                .into();
        }
        let is_fresh = |repo: &&RepoActivity| {
            is_within(repo.at, self.0.options.sticky_for, context.request().now())
        };
        match lineage
            .inherited
            .iter()
            .flat_map(|(_, state)| &state.repos.repos)
            .filter(is_fresh)
            .find(usable)
        {
            Some(repo) => {
                let reason = format!(
                    "the shell that started this session worked in it {}",
                    when(repo.at, context)
                );
                Claim::new(&repo.path, Confidence::Low, reason).into()
            }
            None => Reading::abstain("this session has worked in no repo under this folder"),
        }
    }
}

impl Sticky {
    /// At the top of a checkout that holds other projects, the one that was written to last.
    fn child_of_meta_repo(&self, context: &Context<'_>) -> Option<Claim> {
        let top = context.checkout().filter(|top| top.root() == context.cwd())?;
        let lineage = self.0.lineage(context);
        let written = lineage.own.repos.last_written(|repo| repo.path.starts_with(top.root()))?;
        checkout_at(&written.path, context).filter(|child| child.is_separate_from(top))?;
        let reason = format!(
            "it is inside this repo, and the session wrote to it {}",
            when(written.wrote_at()?, context)
        );
        let claim = match self.0.caveat(written, context) {
            Some(caveat) => Claim::new(&written.path, Confidence::Low, reason + caveat),
            None => Claim::new(&written.path, Confidence::Medium, reason),
        };
        Some(claim.with_candidates([top.root().to_owned()]))
    }

    /// In `cd web; cd ..; workdir` no prompt comes between, so only `$OLDPWD` shows the visit.
    /// The variable may also be inherited and old, so it earns low.
    fn unrecorded_visit(&self, memory: &[RepoActivity], context: &Context<'_>) -> Option<Claim> {
        let request = context.request();
        let latest = memory.first()?;
        let left = request.path_var("OLDPWD")?;
        // It says nothing to a caller that asks about another folder than its own.
        let is_elsewhere = || {
            request.shell_pid().is_some()
                || request
                    .path_var("PWD")
                    .is_some_and(|own| !paths::is_same_file(&own, context.cwd()))
        };
        if left == latest.path || context.is_agent() || is_elsewhere() {
            return None;
        }
        let left = context.working_in(&left).filter(|left| left.root() != latest.path)?;
        // `$OLDPWD` is newer than any recorded visit, but it may be older than a recorded touch.
        let is_later =
            latest.by == EvidenceLevel::Visit || memory.iter().all(|repo| repo.path != left.root());
        if !is_later || !is_under(left.root(), context.cwd()) {
            return None;
        }
        let claim = Claim::new(
            left.root(),
            Confidence::Low,
            "this shell has just left it, and no prompt has recorded that",
        );
        Some(claim.with_candidates([latest.path.clone()]))
    }
}

/// Where the symlinks in the folder lead.
fn link_targets(context: &Context<'_>) -> Vec<PathBuf> {
    if !context.request().allows_searches() {
        return Vec::new();
    }
    let Ok(entries) = context.cwd().read_dir() else { return Vec::new() };
    let entries = entries.flatten().take(MAX_ENTRIES);
    let links = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
    links.map(|link| context.request().real(&link.path())).collect()
}
