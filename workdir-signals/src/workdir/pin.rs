//! Pinning a repo.

use std::path::{Path, PathBuf};

use workdir_core::quoting::quote_posix;
use workdir_core::{Context, Request, Warning, paths};
use workdir_session::{BindOptions, StateError};

use crate::Workdir;

/// What a session has pinned, after [`Workdir::bind_all`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bound {
    /// All its pinned folders, with those that were kept.
    pub pins: Vec<PathBuf>,
    /// What the person may not have meant.
    pub warnings: Vec<Warning>,
}

impl Workdir {
    /// Pins the folder `repo`, as [`find`](Self::find) gives it, until [`unbind`](Self::unbind) or
    /// the end of the session.
    pub fn bind(&self, request: &Request, repo: &Path) -> Result<Vec<Warning>, StateError> {
        Ok(self.bind_all(request, &[repo.to_owned()], &BindOptions::default())?.warnings)
    }

    /// Pins several folders. The answer is the one that the session stands in, or else the first.
    pub fn bind_all(
        &self,
        request: &Request,
        repos: &[PathBuf],
        options: &BindOptions,
    ) -> Result<Bound, StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        let repos: Vec<_> = repos.iter().map(|repo| paths::real(&request.absolute(repo))).collect();
        // The asker's variables say nothing of another session's.
        if options.to.is_none()
            && let Some(variable) = self.outranking_variable(&context)
        {
            return Err(StateError::Outranked { variable });
        }
        let verb = if options.add { "bind --add" } else { "bind" };
        let pins = self
            .sessions
            .bind_all(&context, &repos, options)
            .map_err(|error| self.advise(error, &context, verb, options.to.as_deref(), &repos))?;
        let mut warnings = self.config.warnings().to_vec();
        if options.add && pins.iter().all(|pin| repos.contains(pin)) {
            let problem =
                "no other repo is pinned, so the session may now change only what you named";
            let warning = Warning::new(Warning::NOTHING_KEPT, problem);
            warnings.push(warning.with_remedy("add each repo that it works in"));
        }
        for repo in &repos {
            match self.locator.holding(repo, request) {
                Some(checkout) if checkout.is_healthy() => {
                    warnings.extend(self.sessions.remember(&context, &[checkout]))
                }
                Some(_) => {}
                None => {
                    let repo = request.show(repo);
                    let command = self.app.command();
                    let to = if options.to.is_some() { " --to ID" } else { "" };
                    let message = format!(
                        "{repo} is not in a checkout; run `{command} unbind{to}` if you did not \
                         mean it"
                    );
                    warnings.push(Warning::new(Warning::NOT_A_CHECKOUT, message));
                }
            }
        }
        Ok(Bound { pins, warnings })
    }

    /// Drops the pin of the live session whose id starts with `id`, and any that it inherited.
    pub fn unbind_session(&self, request: &Request, id: &str) -> Result<Vec<Warning>, StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        self.sessions
            .unbind_session(&context, id)
            .map_err(|error| self.advise(error, &context, "unbind", Some(id), &[]))?;
        Ok(self.config.warnings().to_vec())
    }

    /// Drops the pin, and any that the session inherited.
    pub fn unbind(&self, request: &Request) -> Result<Vec<Warning>, StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        self.sessions
            .unbind(&context)
            .map_err(|error| self.advise(error, &context, "unbind", None, &[]))?;
        let mut warnings = self.config.warnings().to_vec();
        if let Some(name) = self.outranking_variable(&context) {
            let message = format!("${name} is still set, and pins its repo; unset {name}");
            warnings.push(Warning::new(Warning::OUTRANKED, message));
        }
        Ok(warnings)
    }

    /// Gives an agent the line with which its user can make the change that failed.
    fn advise(
        &self,
        error: StateError,
        context: &Context<'_>,
        verb: &str,
        to: Option<&str>,
        repos: &[PathBuf],
    ) -> StateError {
        if !context.is_agent() {
            return error;
        }
        let Some(identity) = self.sessions.identity(context) else { return error };
        let id = quote_posix(to.unwrap_or(identity.key()));
        let mut command = format!("{} {verb} --to {id}", self.app.command());
        for repo in repos {
            command.push(' ');
            command.push_str(&quote_posix(&repo.to_string_lossy()));
        }
        error.for_agent(command)
    }

    /// The override variable's name, if it is in force.
    fn outranking_variable(&self, context: &Context<'_>) -> Option<String> {
        let name = self.app.override_variable();
        let is_set = context.request().var(&name).is_some();
        (is_set && context.shared_environment().is_none()).then_some(name)
    }
}
