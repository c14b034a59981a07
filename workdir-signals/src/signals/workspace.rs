use std::sync::Arc;

use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source, paths};
use workdir_locator::FileSystem;

/// The first folder under a workspace root.
pub(crate) struct Workspace(pub(crate) Arc<FileSystem>);

impl Signal for Workspace {
    fn source(&self) -> Source {
        Source::WORKSPACE
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let cwd = context.cwd();
        let request = context.request();
        let roots = self.0.workspace_roots(request).map(|root| paths::real(&root));
        let nearest =
            roots.filter(|root| cwd.starts_with(root)).max_by_key(|root| root.as_os_str().len());
        let project = nearest
            .as_ref()
            .and_then(|root| cwd.ancestors().find(|folder| folder.parent() == Some(root)));
        match nearest.as_ref().zip(project.filter(|project| project.is_dir())) {
            Some(_) if !context.scan().repos().is_empty() => {
                Reading::abstain("this folder is itself a parent of repos")
            }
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
