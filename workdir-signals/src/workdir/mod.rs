//! The facade, with a file for each thing that it does.

#[cfg(feature = "agents")]
mod agents;
#[cfg(feature = "agents")]
mod board;
mod find;
pub(crate) mod launch;
#[cfg(feature = "session")]
pub(crate) mod pin;
mod prompt;
#[cfg(feature = "session")]
mod record;
pub(crate) mod repos;

use std::fmt;
use std::sync::Arc;

use workdir_core::{Answer, App, Context, Engine, Locator, Request};
use workdir_locator::FileSystem;

use crate::Builder;
use crate::chain::Chain;
use crate::config::Config;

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
    /// The request that it was built for, which fills in what later ones leave out.
    pub(crate) base: Request,
    pub(crate) config: Config,
    pub(crate) file_system: Arc<FileSystem>,
    pub(crate) locator: Arc<dyn Locator>,
    /// The engine without its signals, which differ with the question.
    pub(crate) engine: Engine,
    pub(crate) chain: Chain,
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
        let request = &*request.completed_from(&self.base);
        self.resolve_in(&self.engine.context(request))
    }

    /// The same answer, with every signal's view in its [trace](Answer::trace).
    pub fn explain(&self, request: &Request) -> Answer {
        let request = &*request.completed_from(&self.base);
        self.with_config_warnings(self.detector().explain(&self.engine.context(request)))
    }

    /// The app's name.
    pub fn app(&self) -> &App {
        &self.app
    }

    /// The engine that says which repo a command run in a folder belongs to.
    pub(crate) fn detector(&self) -> Engine {
        #[cfg(feature = "session")]
        return self.engine_with(self.sessions.sticky_signal());
        #[cfg(not(feature = "session"))]
        return self.engine.clone().with_signals(self.chain.clone().signals());
    }

    /// The engine with this in the place of the `sticky` signal.
    #[cfg(feature = "session")]
    pub(crate) fn engine_with(&self, sticky: Arc<dyn workdir_core::Signal>) -> Engine {
        let mut chain = self.chain.clone();
        chain.fill(sticky);
        self.engine.clone().with_signals(chain.signals())
    }

    pub(crate) fn resolve_in(&self, context: &Context<'_>) -> Answer {
        self.with_config_warnings(self.detector().resolve(context))
    }

    pub(crate) fn with_config_warnings(&self, answer: Answer) -> Answer {
        answer.with_warnings(self.config.warnings().iter().cloned())
    }
}

impl fmt::Debug for Workdir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workdir")
            .field("app", &self.app)
            .field("config", &self.config)
            .finish_non_exhaustive()
    }
}
