use std::sync::Arc;

use workdir_core::{App, Engine, Gate, Request, Signal, Source};

use crate::locator::FileSystem;
use crate::signals::{Nearest, Override, Recent, Workspace};
use crate::{Config, ConfigError, Workdir};

/// Sets up a [`Workdir`].
#[derive(Default)]
#[must_use]
pub struct Builder {
    app: App,
    config: Option<Config>,
    added: Vec<Added>,
    gates: Vec<Arc<dyn Gate>>,
    #[cfg(feature = "gate")]
    manifest_gate: workdir_gate::ManifestGate,
    #[cfg(feature = "session")]
    processes: Option<Arc<dyn workdir_session::Processes>>,
    #[cfg(feature = "recall-http")]
    recall_http: bool,
}

struct Added {
    anchor: Source,
    offset: usize,
    signal: Arc<dyn Signal>,
}

/// A place in the chain. It stays, empty, when its family is compiled out, so that a signal
/// placed beside it lands in the same spot under any features.
type Slot = (Source, Option<Arc<dyn Signal>>);

/// A [`Workdir`] could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The config file is bad.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// A signal was placed beside one that is not in the chain.
    #[error("no signal is named `{0}`; add it first, or place yours beside a standard one")]
    UnknownSource(Source),
}

impl Builder {
    /// Names the host program: `ward` gives `~/.ward/` and `WARD_PRIMARY_DIR`.
    pub fn app(mut self, name: impl Into<String>) -> Self {
        self.app = App::new(name);
        self
    }

    /// Uses this config and reads no file.
    pub fn config(mut self, config: Config) -> Self {
        self.config = Some(config);
        self
    }

    /// Adds a signal that outranks `anchor`. Before [`Source::CWD`] is the end of the chain.
    pub fn signal_before(mut self, anchor: Source, signal: impl Signal + 'static) -> Self {
        self.added.push(Added { anchor, offset: 0, signal: Arc::new(signal) });
        self
    }

    /// Adds a signal that is asked just after `anchor`.
    pub fn signal_after(mut self, anchor: Source, signal: impl Signal + 'static) -> Self {
        self.added.push(Added { anchor, offset: 1, signal: Arc::new(signal) });
        self
    }

    /// Adds a gate, after the manifest gate.
    pub fn gate(mut self, gate: impl Gate + 'static) -> Self {
        self.gates.push(Arc::new(gate));
        self
    }

    /// Teaches the manifest gate another package manager.
    #[cfg(feature = "gate")]
    pub fn manager(mut self, manager: workdir_gate::Manager) -> Self {
        self.manifest_gate = self.manifest_gate.with_manager(manager);
        self
    }

    /// Uses another process table than the system's to tell sessions apart.
    #[cfg(feature = "session")]
    pub fn processes(mut self, processes: impl workdir_session::Processes + 'static) -> Self {
        self.processes = Some(Arc::new(processes));
        self
    }

    /// Lets the recall signal use HTTP, when the user has set a URL.
    #[cfg(feature = "recall-http")]
    pub fn recall_http(mut self) -> Self {
        self.recall_http = true;
        self
    }

    /// Builds, finding the config file by this process's environment.
    pub fn build(self) -> Result<Workdir, BuildError> {
        self.build_for(&Request::from_process())
    }

    /// Builds, finding the config file by the request's environment.
    pub fn build_for(mut self, request: &Request) -> Result<Workdir, BuildError> {
        let config = self.config.take().map_or_else(|| Config::load(&self.app, request), Ok)?;
        let locator = Arc::new(FileSystem::new(&config));
        let mut slots: Vec<Slot> = vec![
            (Source::ENV, Some(Arc::new(Override))),
            (Source::BINDING, None),
            (Source::STICKY, None),
            (Source::RECALL, None),
            (Source::GIT, Some(Arc::new(Nearest(Source::GIT)))),
            (Source::VCS, Some(Arc::new(Nearest(Source::VCS)))),
            (Source::RECENT, Some(Arc::new(Recent { within: config.sticky_for() }))),
            (Source::WORKSPACE, Some(Arc::new(Workspace(Arc::clone(&locator))))),
            (Source::CWD, None),
        ];
        for Added { anchor, offset, signal } in self.added {
            let index = slots
                .iter()
                .position(|slot| slot.0 == anchor)
                .ok_or(BuildError::UnknownSource(anchor))?;
            slots.insert(index + offset, (signal.source(), Some(signal)));
        }
        #[cfg(feature = "gate")]
        self.gates.insert(0, Arc::new(self.manifest_gate));
        let engine = |families: &[Arc<dyn Signal>]| {
            let family = |source| families.iter().find(|signal| signal.source() == source).cloned();
            let signals = slots
                .iter()
                .filter_map(|(source, signal)| signal.clone().or_else(|| family(*source)));
            Engine::new(self.app.clone(), locator.clone())
                .with_signals(signals)
                .with_gates(self.gates.clone())
        };

        #[cfg(feature = "session")]
        let sessions = {
            let sessions = workdir_session::Sessions::new(config.session());
            self.processes.into_iter().fold(sessions, workdir_session::Sessions::with_processes)
        };
        #[cfg(feature = "recall")]
        let recall = workdir_recall::Recall::new(config.recall());
        #[cfg(feature = "recall-http")]
        let recall = if self.recall_http { recall.with_http() } else { recall };
        let chain = |#[cfg(feature = "session")] sticky| {
            engine(&[
                #[cfg(feature = "session")]
                sessions.binding_signal(),
                #[cfg(feature = "session")]
                sticky,
                #[cfg(feature = "recall")]
                Arc::new(recall.clone()),
            ])
        };
        Ok(Workdir {
            #[cfg(not(feature = "session"))]
            engine: chain(),
            #[cfg(feature = "session")]
            engine: chain(sessions.sticky_signal()),
            #[cfg(feature = "session")]
            focus_engine: chain(sessions.focus_signal()),
            #[cfg(feature = "session")]
            sessions,
            #[cfg(feature = "recall")]
            recall,
            app: self.app,
            locator,
            config,
        })
    }
}
