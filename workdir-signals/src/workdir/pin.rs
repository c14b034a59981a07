//! Pinning a repo.

use std::path::Path;

use workdir_core::support::paths;
use workdir_core::{Context, Request, Warning};
use workdir_session::StateError;

use crate::Workdir;

impl Workdir {
    /// Pins the folder `repo`, as [`find`](Self::find) gives it, until [`unbind`](Self::unbind) or
    /// the end of the session.
    pub fn bind(&self, request: &Request, repo: &Path) -> Result<Vec<Warning>, StateError> {
        let (context, repo) = (self.engine.context(request), paths::real(&request.absolute(repo)));
        self.sessions.bind(&context, &repo)?;
        let mut warnings = self.pin_warnings(&context);
        warnings.extend(match self.locator.holding(&repo, request) {
            Some(checkout) => {
                checkout.is_healthy().then(|| self.remember(&context, &[checkout])).flatten()
            }
            None => {
                let (repo, command) = (request.show(&repo), self.app.command());
                let message = format!(
                    "{repo} is not in a checkout; run `{command} unbind` if you did not mean it"
                );
                Some(Warning::new(Warning::NOT_A_CHECKOUT, message))
            }
        });
        Ok(warnings)
    }

    /// Drops the pin, and any that the session inherited.
    pub fn unbind(&self, request: &Request) -> Result<Vec<Warning>, StateError> {
        let context = self.engine.context(request);
        self.sessions.unbind(&context)?;
        Ok(self.pin_warnings(&context))
    }

    fn pin_warnings(&self, context: &Context<'_>) -> Vec<Warning> {
        let name = self.app.override_variable();
        let outranked =
            context.request().var(&name).filter(|_| context.shared_environment().is_none());
        let outranked = outranked.map(|_| {
            Warning::new(
                Warning::OUTRANKED,
                format!("${name} is set and outranks any pin; unset {name}"),
            )
        });
        let others = self.config.warnings().iter().cloned().chain(self.sessions.warning(context));
        others.chain(outranked).collect()
    }
}
