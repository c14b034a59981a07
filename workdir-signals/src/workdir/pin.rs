//! Pinning a repo.

use std::path::Path;

use workdir_core::{Context, Request, Warning, paths};
use workdir_session::StateError;

use crate::Workdir;

impl Workdir {
    /// Pins the folder `repo`, as [`find`](Self::find) gives it, until [`unbind`](Self::unbind) or
    /// the end of the session.
    pub fn bind(&self, request: &Request, repo: &Path) -> Result<Vec<Warning>, StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        let repo = paths::real(&request.absolute(repo));
        if let Some(variable) = self.outranking_variable(&context) {
            return Err(StateError::Outranked { variable });
        }
        self.sessions.bind(&context, &repo)?;
        let mut warnings = self.config.warnings().to_vec();
        match self.locator.holding(&repo, request) {
            Some(checkout) if checkout.is_healthy() => {
                warnings.extend(self.sessions.remember(&context, &[checkout]))
            }
            Some(_) => {}
            None => {
                let repo = request.show(&repo);
                let command = self.app.command();
                let message = format!(
                    "{repo} is not in a checkout; run `{command} unbind` if you did not mean it"
                );
                warnings.push(Warning::new(Warning::NOT_A_CHECKOUT, message));
            }
        }
        Ok(warnings)
    }

    /// Drops the pin, and any that the session inherited.
    pub fn unbind(&self, request: &Request) -> Result<Vec<Warning>, StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        self.sessions.unbind(&context)?;
        let mut warnings = self.config.warnings().to_vec();
        if let Some(name) = self.outranking_variable(&context) {
            let message = format!("${name} is still set, and pins its repo; unset {name}");
            warnings.push(Warning::new(Warning::OUTRANKED, message));
        }
        Ok(warnings)
    }

    /// The override variable's name, if it is in force.
    fn outranking_variable(&self, context: &Context<'_>) -> Option<String> {
        let name = self.app.override_variable();
        let is_set = context.request().var(&name).is_some();
        (is_set && context.shared_environment().is_none()).then_some(name)
    }
}
