use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use workdir_core::{App, Engine, Gate, Locator, Request, Signal, Source};
use workdir_locator::FileSystem;

use crate::chain::{Added, Chain};
use crate::config::Config;
use crate::{ConfigError, Workdir};

/// Sets up a [`Workdir`].
#[derive(Default)]
#[must_use]
pub struct Builder {
    name: Option<String>,
    command: Option<String>,
    home: Option<PathBuf>,
    tolerates_bad_config: bool,
    locator: Option<Arc<dyn Locator>>,
    added: Vec<Added>,
    gates: Vec<Arc<dyn Gate>>,
    #[cfg(feature = "gate")]
    manifest_gate: workdir_gate::ManifestGate,
    #[cfg(feature = "session")]
    processes: Option<Arc<dyn workdir_session::Processes>>,
    #[cfg(feature = "recall-http")]
    recall_http: bool,
}

/// A [`Workdir`] could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The app's name cannot be part of a folder's name and a variable's.
    #[error("`{0}` cannot name an app; use a letter, then letters, digits, - and _")]
    AppName(String),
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
        self.name = Some(name.into());
        self
    }

    /// Names the host's own command, so that remedies say `coily bind web` and not `workdir bind
    /// web`. The host should have the verbs `bind NAME` and `unbind`.
    pub fn command(mut self, command: impl Into<String>) -> Self {
        self.command = Some(command.into());
        self
    }

    /// Keeps the config, the state and the cache in this folder, in place of `~/.coily` or
    /// `$WORKDIR_HOME`.
    pub fn home(mut self, folder: impl Into<PathBuf>) -> Self {
        self.home = Some(folder.into());
        self
    }

    /// Goes on without the bad keys of the config file, and gives a warning in place of an error.
    pub fn tolerate_bad_config(mut self) -> Self {
        self.tolerates_bad_config = true;
        self
    }

    /// Finds checkouts with this locator, in place of the one that reads the disk.
    pub fn locator(mut self, locator: impl Locator + 'static) -> Self {
        self.locator = Some(Arc::new(locator));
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

    /// Adds a gate, after the standard ones.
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

    /// Builds, finding the folder for config and state by this process's environment.
    pub fn build(self) -> Result<Workdir, BuildError> {
        self.build_for(&Request::from_process())
    }

    /// Builds, finding that folder by the request's environment, or by this process's if the
    /// request names none.
    pub fn build_for(mut self, request: &Request) -> Result<Workdir, BuildError> {
        let mut base = request.clone();
        if base.home().is_none() && base.var("WORKDIR_HOME").is_none() && self.home.is_none() {
            base = request.completed_from(&Request::from_process()).into_owned();
        }
        let request = &base;
        let app = self.make_app(request)?;
        let config = if self.tolerates_bad_config {
            Config::load_tolerantly(&app, request)
        } else {
            Config::load(&app, request)?
        };
        let mut options = crate::agent_folders::for_locator();
        options.workspace_roots = config.workspace_roots();
        options.ignore = config.ignore();
        let file_system = Arc::new(FileSystem::new(options));
        let locator = self.locator.take().unwrap_or_else(|| file_system.clone());
        let mut chain = Chain::standard(&config, &file_system);
        for added in std::mem::take(&mut self.added) {
            chain.insert(added)?;
        }
        let engine = self.gated(
            Engine::new(app.clone(), Arc::clone(&locator))
                .with_command_writes(workdir_shell::writes)
                .with_levels(config.levels()),
        );

        #[cfg(feature = "recall")]
        let recall = self.recall(&config);
        #[cfg(feature = "recall")]
        chain.fill(Arc::new(recall.clone()));
        #[cfg(feature = "session")]
        let sessions = self.sessions(&config);
        #[cfg(feature = "session")]
        let engine = {
            chain.fill(sessions.binding_signal());
            engine.with_history(Arc::new(sessions.clone()))
        };
        Ok(Workdir {
            app,
            base,
            config,
            file_system,
            locator,
            engine,
            chain,
            #[cfg(feature = "session")]
            sessions,
            #[cfg(feature = "recall")]
            recall,
        })
    }

    fn make_app(&self, request: &Request) -> Result<App, BuildError> {
        let mut app = self.name.clone().map_or_else(App::default, App::new);
        check_app_name(app.name())?;
        if let Some(command) = &self.command {
            app = app.with_command(command);
        }
        let folder = match &self.home {
            Some(folder) => Some(request.absolute(folder)),
            None => app.folder(request),
        };
        if let Some(folder) = folder {
            app = app.with_folder(folder);
        }
        Ok(app)
    }

    fn gated(&self, engine: Engine) -> Engine {
        #[cfg(not(feature = "gate"))]
        let engine = engine.with_gates([Arc::new(crate::missing_gate::MissingGate) as _]);
        #[cfg(feature = "gate")]
        let engine = {
            let checkout = workdir_checkout::CheckoutGate::default()
                .with_agent_folders(crate::agent_folders::in_checkout())
                .with_agent_homes(crate::agent_folders::for_locator().agent_folders);
            let standard: [Arc<dyn Gate>; 2] =
                [Arc::new(self.manifest_gate.clone()), Arc::new(checkout)];
            engine.with_gates(standard).with_packages(workdir_gate::is_package)
        };
        engine.with_gates(self.gates.clone())
    }

    #[cfg(feature = "session")]
    fn sessions(&self, config: &Config) -> workdir_session::Sessions {
        let sessions = workdir_session::Sessions::new(config.session());
        match &self.processes {
            Some(processes) => sessions.with_processes(Arc::clone(processes)),
            None => sessions,
        }
    }

    #[cfg(feature = "recall")]
    fn recall(&self, config: &Config) -> workdir_recall::Recall {
        let recall = workdir_recall::Recall::new(config.recall());
        #[cfg(feature = "recall-http")]
        let recall = if self.recall_http { recall.with_http() } else { recall };
        recall
    }
}

fn check_app_name(name: &str) -> Result<(), BuildError> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_plain { Ok(()) } else { Err(BuildError::AppName(name.to_owned())) }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("app", &self.name).finish_non_exhaustive()
    }
}
