//! Setting a pin, keeping it alive, and telling whether it still holds.

use std::path::Path;

use workdir_core::time::to_millis;
use workdir_core::{Checkout, Context, Warning};

use crate::identity::Identity;
use crate::store::{Durability, ExactPath, PinnedCheckout, State};
use crate::{Sessions, StateError};

const MAX_HOLDERS: usize = 16;

impl Sessions {
    /// Pins `repo`, an absolute path. The pin is on disk when this returns.
    pub fn bind(&self, context: &Context<'_>, repo: &Path) -> Result<(), StateError> {
        let checkout = checkout_at(repo, context).map(|checkout| PinnedCheckout {
            path: ExactPath(repo.to_owned()),
            created: created(&checkout),
        });
        let holder = Identity::nearest_process(context.request(), &*self.processes);
        self.update(context, Durability::Synced, |state, _| {
            state.binding = Some(ExactPath(repo.to_owned()));
            state.pinned_checkouts = checkout.iter().cloned().collect();
            state.holders = holder.iter().cloned().collect();
        })
    }

    /// Drops the pin, and stops inheriting from the shells above.
    pub fn unbind(&self, context: &Context<'_>) -> Result<(), StateError> {
        let outcome = self.update(context, Durability::Synced, |state, identity| {
            let has_shells = identity.shells.as_ref().is_some_and(|shells| !shells.is_empty());
            state.detached |= has_shells || !state.agent.shells.is_empty();
            state.binding = None;
            state.pinned_checkouts.clear();
            state.holders.clear();
        });
        match outcome {
            Err(StateError::NoHome | StateError::NoSession) => Ok(()),
            other => other,
        }
    }

    /// Notes that the asking shell or agent uses the pin, which then lasts as long as that lives.
    pub fn hold_pin(&self, context: &Context<'_>) -> Result<(), StateError> {
        let lineage = self.lineage(context);
        let Some((owner, state)) = lineage.pin_owner() else { return Ok(()) };
        let (Some(store), Some(identity)) = (self.store(context), self.identity(context)) else {
            return Ok(());
        };
        let owner = owner.unwrap_or(&identity.key);
        let Some(holder) = Identity::nearest_process(context.request(), &*self.processes) else {
            return Ok(());
        };
        if holder == *owner || state.holders.contains(&holder) {
            return Ok(());
        }
        store.update(owner, Some(true), Durability::Synced, |state| {
            state.holders.retain(|key| key.is_alive(&*self.processes) != Some(false));
            state.holders.insert(0, holder);
            state.holders.truncate(MAX_HOLDERS);
        })?;
        Ok(())
    }
}

impl State {
    /// Why the pin on `path` no longer holds, as a clause, if it does not.
    pub(crate) fn pin_fault(&self, path: &Path, context: &Context<'_>) -> Option<&'static str> {
        if !path.is_dir() {
            return Some("the folder is gone");
        }
        let pinned = self.pinned_checkouts.iter().find(|pinned| pinned.path.0 == path)?;
        let Some(checkout) = checkout_at(path, context) else {
            return Some("the folder is no longer a checkout");
        };
        match (pinned.created, created(&checkout)) {
            (Some(then), Some(now)) if then != now => Some("another checkout has taken its place"),
            _ => None,
        }
    }
}

fn checkout_at(root: &Path, context: &Context<'_>) -> Option<Checkout> {
    let checkout = context.locator().holding(root, context.request())?;
    let is_whole = checkout.root() == root && !checkout.has_weakness(Warning::BROKEN_GIT_FILE);
    is_whole.then_some(checkout)
}

/// When its `.git` or the like was made, on a file system that records this.
fn created(checkout: &Checkout) -> Option<u64> {
    let marker = checkout.root().join(format!(".{}", checkout.vcs()));
    marker.symlink_metadata().ok()?.created().ok().map(to_millis)
}
