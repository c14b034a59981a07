use std::sync::Arc;

use workdir_core::{Answer, App, Context, Engine, Request};

use crate::locator::FileSystem;
use crate::{Builder, Config};

/// The standard chain. The first signal that answers wins:
///
/// 1. `env`: the override variable.
/// 2. `binding`: the repo pinned in this session, or in the shell that started it.
/// 3. `sticky`: at a parent, the repo under it that the session worked in last.
/// 4. `recall`: repo-recall's longest prefix, or at a parent its most recently active repo.
/// 5. `git`, `vcs`: the nearest checkout.
/// 6. `recent`: at a parent, the only repo under it, or the one that clearly changed last.
/// 7. `workspace`: the first folder under a workspace root.
/// 8. `cwd`: no repo.
///
/// "At a parent" means in no checkout, or in the home folder or a workspace root.
#[derive(Clone)]
pub struct Workdir {
    pub(crate) app: App,
    pub(crate) config: Config,
    pub(crate) locator: Arc<FileSystem>,
    pub(crate) engine: Engine,
    #[cfg(feature = "session")]
    pub(crate) focus_engine: Engine,
    #[cfg(feature = "session")]
    pub(crate) sessions: workdir_session::Sessions,
    #[cfg(feature = "recall")]
    pub(crate) recall: workdir_recall::Recall,
}

impl Workdir {
    /// Starts from the standard chain and the user's config file.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Which repo a command run in the request's folder belongs to. It writes no session state,
    /// starts no process and never fails: what went wrong is among the answer's warnings.
    pub fn resolve(&self, request: &Request) -> Answer {
        self.resolve_in(&self.engine.context(request))
    }

    /// The same answer, with every signal's view in its [trace](Answer::trace).
    pub fn explain(&self, request: &Request) -> Answer {
        self.with_config_warnings(self.engine.explain(&self.engine.context(request)))
    }

    /// The app's name.
    pub fn app(&self) -> &App {
        &self.app
    }

    pub(crate) fn resolve_in(&self, context: &Context<'_>) -> Answer {
        self.with_config_warnings(self.engine.resolve(context))
    }

    pub(crate) fn with_config_warnings(&self, answer: Answer) -> Answer {
        answer.with_warnings(self.config.warnings().iter().cloned())
    }
}
