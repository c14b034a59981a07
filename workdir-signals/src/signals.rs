//! The signals that need only the file system.

use std::sync::Arc;
use std::time::Duration;

use workdir_core::support::paths;
use workdir_core::support::text::{age, ago, count, show_word};
use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

use crate::locator::FileSystem;

/// The override variable.
pub(crate) struct Override;

impl Signal for Override {
    fn source(&self) -> Source {
        Source::ENV
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let (request, name) = (context.request(), context.app().override_variable());
        let Some(path) = request.path_var(&name).map(|path| paths::real(&path)) else {
            return Reading::abstain(format!("${name} is not set"));
        };
        // A mistyped override must never fall through to a guess.
        let (band, reason) = match path.is_absolute() && path.is_dir() {
            true => (Confidence::High, format!("${name} names it")),
            false => (
                Confidence::None,
                format!("${name} names {}, which is not a folder", request.show(&path)),
            ),
        };
        Claim::new(path, band, reason)
            .pinned()
            .with_remedy(format!("unset or change {name}"))
            .into()
    }
}

/// The nearest checkout, as `git` when it is git's and as `vcs` when it is not.
pub(crate) struct Nearest(pub(crate) Source);

impl Signal for Nearest {
    fn source(&self) -> Source {
        self.0
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let Some(checkout) = context.checkout() else {
            return Reading::abstain("this folder is in no checkout");
        };
        let (root, vcs) = (checkout.root(), checkout.vcs());
        if (vcs == "git") != (self.0 == Source::GIT) {
            return Reading::abstain(format!("the nearest checkout is kept by {vcs}"));
        }
        let Some(weakness) = checkout.weakness() else {
            return Claim::new(
                root,
                Confidence::Medium,
                format!("it is the nearest {vcs} checkout"),
            )
            .into();
        };
        context.warn(weakness.clone());
        let reason = format!("it is the nearest {vcs} checkout, but a weak one");
        Claim::new(root, Confidence::Low, reason)
            .with_remedy("see the warning, or pin it with `workdir bind PATH`")
            .into()
    }
}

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
        let (scan, now) = (context.scan(), context.request().now());
        let Some(((root, changed), others)) = scan.repos().split_first() else {
            return Reading::abstain("there is no repo under this folder");
        };
        let is_fresh = age(*changed, now).is_some_and(|age| age < self.within);
        let is_clear = others
            .first()
            .is_none_or(|(_, next)| age(*next, *changed) > Some(Duration::from_mins(1)));
        let reason = if others.is_empty() && !scan.is_cut_short() {
            "it is the only repo under this folder".to_owned()
        } else if is_fresh && is_clear {
            format!(
                "it changed {}, well after any other repo under this folder",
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
            .with_remedy(format!("cd into the repo, or pin it with `workdir bind {name}`"))
            .with_candidates(others.iter().map(|(root, _)| root.clone()))
            .into()
    }
}

/// The first folder under a workspace root.
pub(crate) struct Workspace(pub(crate) Arc<FileSystem>);

impl Signal for Workspace {
    fn source(&self) -> Source {
        Source::WORKSPACE
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let (cwd, request) = (context.cwd(), context.request());
        let roots = self.0.workspace_roots(request).map(|root| paths::real(&root));
        let nearest =
            roots.filter(|root| cwd.starts_with(root)).max_by_key(|root| root.as_os_str().len());
        let project = nearest
            .as_ref()
            .and_then(|root| cwd.ancestors().find(|folder| folder.parent() == Some(root)));
        match nearest.as_ref().zip(project.filter(|project| project.is_dir())) {
            Some((root, project)) => {
                let reason = format!(
                    "it is the first folder under the workspace root {}",
                    request.show(root)
                );
                Claim::new(project, Confidence::Low, reason).into()
            }
            None => Reading::abstain("this folder is not below a workspace root"),
        }
    }
}
