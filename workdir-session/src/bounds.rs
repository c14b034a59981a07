//! A session's [`Home`], held against the disk.

use std::path::{Path, PathBuf};

use workdir_core::{Bounds, Context, paths};

use crate::{HomeEvent, Sessions};

impl Sessions {
    /// Where the session was put, if the context's folder is the first sign of it.
    pub fn arrival(&self, context: &Context<'_>) -> HomeEvent {
        let here = worktree_at(context);
        let lineage = self.lineage(context);
        let is_new_subagent =
            context.request().subagent().is_some() && lineage.own.agent.home == Default::default();
        if !is_new_subagent {
            return HomeEvent::Put(here);
        }
        let parent = lineage.inherited.first().map(|(_, state)| state.agent.home.clone());
        let parent = parent.unwrap_or_default();
        match &here {
            Some(worktree) if !parent.is_standing_in(worktree) => HomeEvent::Put(here),
            _ => HomeEvent::Forked(Box::new(parent)),
        }
    }

    /// That the session starts in the context's folder, if that is known.
    pub fn start(&self, context: &Context<'_>) -> Option<HomeEvent> {
        let folder = context.cwd();
        if !folder.is_absolute() {
            return None;
        }
        // A folder that the user has told us to ignore is never stored.
        let is_ignored = context.locator().ignores(folder, context.request());
        Some(HomeEvent::Started(if is_ignored { None } else { Some(folder.to_owned()) }))
    }

    /// That the session stands in the context's folder.
    pub fn sighting(&self, context: &Context<'_>) -> HomeEvent {
        HomeEvent::Stood(worktree_at(context))
    }

    pub(crate) fn find_bounds(&self, context: &Context<'_>) -> Bounds {
        let mut home = self.lineage(context).own.agent.home.clone();
        if !home.is_put() {
            home.apply(&self.arrival(context));
        }
        let mut bounds = Bounds::default();
        for root in home.homes(context.cwd()) {
            let Some(checkout) = context.locator().holding(root, context.request()) else {
                continue;
            };
            // A removed worktree is home only while the session stands in its folder.
            let is_home = if checkout.root() == root {
                checkout.is_worktree()
            } else {
                context.cwd().starts_with(root)
            };
            if is_home {
                bounds.homes.push((root.to_owned(), checkout));
            }
        }
        bounds.own = home.own().map(Path::to_owned).collect();
        bounds.added = home.added().map(Path::to_owned).collect();
        bounds.opened = home.opened().map(Path::to_owned).collect();
        bounds.roams = home.roams;
        bounds.start = home.start().map(Path::to_owned);
        bounds
    }

    pub(crate) fn has_left_worktree(&self, context: &Context<'_>, root: &Path) -> bool {
        let lineage = self.lineage(context);
        let mut own = lineage.own.agent.home.own();
        own.any(|own| context.cwd().starts_with(own) && paths::is_under(own, root))
    }
}

/// The worktree that the folder is in, or that it is in a submodule of.
fn worktree_at(context: &Context<'_>) -> Option<PathBuf> {
    let chain = context.with_superprojects(context.checkout()?);
    let worktree = chain.iter().find(|checkout| checkout.is_worktree())?;
    // A folder that the user has told us to ignore is never stored.
    Some(context.touched_by(worktree.root())?.root().to_owned())
}
