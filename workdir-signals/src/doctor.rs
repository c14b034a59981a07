//! Checks an installation for the failures that would otherwise be silent.

use workdir_core::{Confidence, Context, Request, platform};
use workdir_session::Agent;
use workdir_setup::Installer;
pub use workdir_setup::{Check, Health};

use crate::Workdir;

impl Workdir {
    /// Runs every check. Build with [`tolerate_bad_config`](crate::Builder::tolerate_bad_config),
    /// so that a bad config is one of the problems. `shells` is what the caller found by starting
    /// the user's shells, and is listed before the agents.
    pub fn doctor(&self, request: &Request, shells: &[Check]) -> Vec<Check> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        let mut checks: Vec<_> = self
            .config
            .warnings()
            .iter()
            .map(|warning| Check::of_warning("config", warning))
            .collect();
        if checks.is_empty() {
            checks.push(Check::ok("config", "it has no mistakes"));
        }
        checks.extend(self.check_roots(request));
        checks.extend(self.check_state(&context));
        checks.extend_from_slice(shells);
        let installer = Installer::new(&self.app, request);
        for &agent in Agent::ALL {
            checks
                .extend(installer.check_agent(agent, self.sessions.last_hook_run(&context, agent)));
            checks.extend(installer.check_guard(agent));
        }
        #[cfg(feature = "recall")]
        checks.extend(self.check_recall(request));
        checks
    }

    fn check_roots(&self, request: &Request) -> Vec<Check> {
        let mut checks = Vec::new();
        if !self.config.names_roots() {
            return checks;
        }
        for root in self.file_system.workspace_roots(request) {
            let shown = request.show(&root);
            if root.is_dir() {
                checks.push(Check::ok("roots", format!("{shown} exists")));
            } else {
                let fix = "correct `workspace_roots` in the config";
                checks.push(Check::problem("roots", format!("{shown} is not a folder"), fix));
            }
        }
        checks
    }

    fn check_state(&self, context: &Context<'_>) -> Vec<Check> {
        let request = context.request();
        let Some(folder) = self.app.folder(request) else {
            return vec![Check::problem(
                "state",
                "there is no folder for it",
                "set HOME or WORKDIR_HOME",
            )];
        };
        let blocked = [folder.join("session"), folder.clone()].into_iter().find_map(|path| {
            let nearest = path.ancestors().find(|path| path.exists())?;
            (!nearest.is_dir() || !platform::is_writable(nearest)).then(|| request.show(nearest))
        });
        let mut checks = vec![match blocked {
            Some(path) => Check::problem(
                "state",
                format!("cannot write in {path}"),
                "make it a folder that you can write, or set WORKDIR_HOME to one",
            ),
            None => Check::ok("state", format!("it is kept in {}", request.show(&folder))),
        }];
        let warnings = [self.sessions.warning(context), self.sessions.known_checkouts(context).1];
        checks.extend(warnings.iter().flatten().map(|warning| Check::of_warning("state", warning)));
        let answer = self.resolve(&request.clone().without_searches());
        if answer.is_pinned() && answer.confidence() == Confidence::None {
            checks.push(Check::problem("pin", answer.reason(), answer.remedy()));
        }
        checks
    }

    /// The registry is asked only at a parent, which home always is.
    #[cfg(feature = "recall")]
    fn check_recall(&self, request: &Request) -> Option<Check> {
        let request = request.clone().at(request.home()?);
        match self.recall.registry(&self.engine.context(&request)) {
            (_, Some(warning)) => Some(Check::of_warning("recall", &warning)),
            (registry, None) => {
                Some(Check::ok("recall", format!("it lists {} repos", registry?.entries().len())))
            }
        }
    }
}
