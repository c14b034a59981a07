//! The calls that read or change what a session remembers.

use std::path::Path;

use workdir_core::support::paths;
use workdir_core::{Answer, Checkout, Context, Locator, Request, Warning};
use workdir_session::{Evidence, Identity, StateError};

use crate::Workdir;
use crate::known::stood_in;

impl Workdir {
    /// [`resolve`](Self::resolve), and also note that the session stands where the request does.
    /// Failing to note it is at most a warning.
    pub fn detect(&self, request: &Request) -> Answer {
        let context = self.engine.context(request);
        let answer = self.resolve_in(&context);
        let visit = visit_of(&context);
        let outcome = visit.map_or(Ok(()), |visit| self.sessions.record(&context, &[visit]));
        answer.with_warnings(outcome.err().and_then(write_warning))
    }

    /// Which repo the session is working on, wherever it stands: the override, the binding, the
    /// session's last repo even if the folder is in another, then the rest of the chain.
    pub fn focus(&self, request: &Request) -> Answer {
        self.with_config_warnings(self.focus_engine.resolve(&self.focus_engine.context(request)))
    }

    /// Which session the request belongs to.
    pub fn identity(&self, request: &Request) -> Option<Identity> {
        self.sessions.identity(&self.engine.context(request))
    }

    /// Notes, as a shell's prompt does, the folders just `left` and then the one stood in.
    pub fn visit(&self, request: &Request, left: &[&Path]) -> Result<(), StateError> {
        let context = self.engine.context(request);
        let earlier = left.iter().filter(|folder| folder.is_absolute());
        let earlier = earlier
            .filter_map(|folder| visit_of(&self.engine.context(&request.clone().at(folder))));
        let visits: Vec<_> = earlier.chain(visit_of(&context)).collect();
        if visits.is_empty() { Ok(()) } else { self.sessions.record(&context, &visits) }
    }

    /// Notes one touch, of the repo that holds the first of `paths` to lie in one.
    pub fn touch(
        &self,
        request: &Request,
        paths: &[&Path],
        wrote: bool,
    ) -> Result<Vec<Warning>, StateError> {
        let touched = |path: &&Path| {
            self.locator.touched(&request.absolute(path), request).filter(Checkout::is_healthy)
        };
        let Some(checkout) = paths.iter().find_map(touched) else {
            let message =
                "nothing was recorded, because no path is in a healthy checkout and not ignored";
            return Ok(vec![Warning::new("nothing-touched", message)]);
        };
        let context = self.engine.context(request);
        match self
            .sessions
            .record(&context, &[Evidence::touch(checkout.root(), request.now(), wrote)])
        {
            Err(error) if is_lasting(&error) => Ok(vec![not_saved(&error)]),
            outcome => outcome.map(|()| self.sessions.warning(&context).into_iter().collect()),
        }
    }

    /// Pins the folder `repo`, as [`find`](Self::find) gives it, until [`unbind`](Self::unbind) or
    /// the end of the session.
    pub fn bind(&self, request: &Request, repo: &Path) -> Result<Vec<Warning>, StateError> {
        let (context, repo) = (self.engine.context(request), paths::real(&request.absolute(repo)));
        self.sessions.bind(&context, &repo)?;
        let mut warnings = self.binding_warnings(&context);
        if self.locator.holding(&repo, request).is_none() {
            let message = format!(
                "{} is not in a checkout; run `workdir unbind` if you did not mean it",
                request.show(&repo)
            );
            warnings.push(Warning::new("not-a-checkout", message));
        }
        Ok(warnings)
    }

    /// Drops the binding, and any that the session inherited.
    pub fn unbind(&self, request: &Request) -> Result<Vec<Warning>, StateError> {
        let context = self.engine.context(request);
        self.sessions.unbind(&context)?;
        Ok(self.binding_warnings(&context))
    }

    fn binding_warnings(&self, context: &Context<'_>) -> Vec<Warning> {
        let name = self.app.override_variable();
        let outranked = context.request().var(&name).map(|_| {
            Warning::new(
                "outranked",
                format!("${name} is set and outranks any binding; unset {name}"),
            )
        });
        let others = self.config.warnings().iter().cloned().chain(self.sessions.warning(context));
        others.chain(outranked).collect()
    }
}

fn visit_of(context: &Context<'_>) -> Option<Evidence> {
    Some(Evidence::visit(stood_in(context)?, context.request().now()))
}

/// A session that can keep no state would otherwise be warned on every call, and a newer file has
/// its own warning.
pub(crate) fn write_warning(error: StateError) -> Option<Warning> {
    (!is_lasting(&error)).then(|| not_saved(&error))
}

/// Whether every write in this session would fail in the same way.
fn is_lasting(error: &StateError) -> bool {
    error.is_stateless() || matches!(error, StateError::Newer { .. })
}

fn not_saved(error: &StateError) -> Warning {
    Warning::new("state-not-saved", error.to_string())
}
