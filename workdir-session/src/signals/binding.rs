use std::path::Path;

use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use crate::Sessions;
use crate::identity::SessionKind;

/// The repos pinned in this session, or else in a shell above it.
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
        let origin = match owner {
            None => "pinned in this session",
            Some(_) => "pinned in the shell that started this session",
        };
        let paths: Vec<_> = state.pins().collect();
        let is_doubtful = paths.iter().all(|path| self.may_be_anothers(path, context));
        let show = |path: &Path| context.request().show(path);
        let claim = |path: &Path| {
            let claim = if let Some(fault) = state.pin_fault(path, context) {
                Claim::new(
                    path,
                    Confidence::None,
                    format!("{} is {origin}, but {fault}", show(path)),
                )
            } else if is_doubtful {
                let reason = "it is pinned in a process session that unrelated jobs may share";
                let remedy = "give this job a session of its own with WORKDIR_SESSION";
                return Claim::new(path, Confidence::Low, reason).pinned().with_remedy(remedy);
            } else if paths.len() > 1 {
                let others: Vec<_> =
                    paths.iter().filter(|other| **other != path).map(|other| show(other)).collect();
                Claim::new(path, Confidence::High, format!("{origin}, with {}", others.join(", ")))
            } else {
                Claim::new(path, Confidence::High, origin)
            };
            let command = context.app().command();
            claim.pinned().with_remedy(format!("run `{command} unbind`, or bind another repo"))
        };
        match chosen(&paths, context) {
            None => Reading::abstain("no repo is pinned"),
            Some(path) if paths.len() == 1 => claim(path).into(),
            Some(path) => claim(path).among(paths.iter().map(|path| claim(path))).into(),
        }
    }
}

/// The innermost pin that the asker stands in, or stands in a worktree of, or else the first.
fn chosen<'a>(pins: &[&'a Path], context: &Context<'_>) -> Option<&'a Path> {
    if let [only] = pins {
        return Some(only);
    }
    let holding = |folder: &Path| {
        let above = pins.iter().filter(|pin| folder.starts_with(pin));
        above.max_by_key(|pin| pin.as_os_str().len())
    };
    holding(context.cwd()).or_else(|| holding(context.checkout()?.main())).or(pins.first()).copied()
}

impl Binding {
    /// Whether the asker is known only by its process leader, and stands in another checkout.
    fn may_be_anothers(&self, pinned: &Path, context: &Context<'_>) -> bool {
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
