//! The calls that read or add to what a session remembers.

use std::path::Path;

use workdir_core::{Answer, Checkout, Context, Request, Source, Warning};
use workdir_session::{Evidence, Identity, LiveSession, StateError};

use crate::Workdir;

impl Workdir {
    /// [`resolve`](Self::resolve), and also note that the session stands where the request does.
    /// Failing to note it is at most a warning.
    pub fn detect(&self, request: &Request) -> Answer {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        let answer = self.resolve_in(&context);
        let answer = answer.with_warnings(self.hold_pin(&context));
        // At the top of a meta-repo the session is still working in the child that answered.
        let Some(here) = self.visited(&context) else { return answer };
        if answer.source() == Source::STICKY || !self.sessions.is_at_own_folder(&context) {
            return answer;
        }
        let warnings =
            self.record_visits(&context, &[here]).unwrap_or_else(|error| error.to_warning());
        answer.with_warnings(warnings).with_working_set(context.working_set())
    }

    /// Which repo the session is working on, wherever it stands: the override, the pin, the
    /// session's last repo even if the folder is in another, then the rest of the chain.
    pub fn focus(&self, request: &Request) -> Answer {
        let request = &*request.completed_from(&self.base);
        self.with_config_warnings(
            self.engine_with(self.sessions.focus_signal()).resolve(&self.engine.context(request)),
        )
    }

    /// Which session the request belongs to.
    pub fn identity(&self, request: &Request) -> Option<Identity> {
        let request = &*request.completed_from(&self.base);
        self.sessions.identity(&self.engine.context(request))
    }

    /// The name of the program that started the asking process, such as `pwsh`.
    pub fn parent_program(&self, request: &Request) -> Option<String> {
        let request = &*request.completed_from(&self.base);
        self.sessions.parent_program(&self.engine.context(request))
    }

    /// The shells and agents that are running now, latest first.
    pub fn live_sessions(&self, request: &Request) -> Vec<LiveSession> {
        let request = &*request.completed_from(&self.base);
        self.sessions.live(&self.engine.context(request))
    }

    /// Notes, as a shell's prompt does, the folders just `left` and then the one stood in.
    pub fn visit(&self, request: &Request, left: &[&Path]) -> Result<(), StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        self.hold_pin(&context);
        // A prompt shows no warning, so it must not replace a damaged file that may have had a pin.
        if self.sessions.warning(&context).is_some() {
            return Ok(());
        }
        let earlier = left.iter().filter(|folder| folder.has_root());
        let earlier = earlier
            .filter_map(|folder| self.visited(&self.engine.context(&request.clone().at(folder))));
        let checkouts: Vec<_> = earlier.chain(self.visited(&context)).collect();
        if checkouts.is_empty() {
            Ok(())
        } else {
            self.record_visits(&context, &checkouts).map(drop)
        }
    }

    /// Notes one touch, of the repo that holds the first of `paths` to lie in one.
    pub fn touch(
        &self,
        request: &Request,
        paths: &[&Path],
        wrote: bool,
    ) -> Result<Vec<Warning>, StateError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        let touched = |path: &&Path| {
            let checkout = context.touched_by(&request.absolute(path))?;
            (wrote || checkout.is_healthy()).then_some(checkout)
        };
        let Some(checkout) = paths.iter().find_map(touched) else {
            let message =
                "nothing was recorded, because no path is in a healthy checkout and not ignored";
            return Ok(vec![Warning::new(Warning::NOTHING_TOUCHED, message)]);
        };
        let known = self.sessions.remember(&context, std::slice::from_ref(&checkout));
        let evidence = if checkout.is_healthy() {
            Evidence::touch(checkout.root(), request.now(), wrote)
        } else {
            Evidence::weak(checkout.root(), request.now())
        };
        match self.sessions.record(&context, &[evidence]) {
            Err(error) if error.is_lasting() => {
                Ok(vec![Warning::new(Warning::STATE_NOT_SAVED, error.to_string())])
            }
            outcome => {
                outcome.map(|()| self.sessions.warning(&context).into_iter().chain(known).collect())
            }
        }
    }

    fn record_visits(
        &self,
        context: &Context<'_>,
        checkouts: &[Checkout],
    ) -> Result<Option<Warning>, StateError> {
        let known = self.sessions.remember(context, checkouts);
        let now = context.request().now();
        let mut visits = Vec::new();
        for checkout in checkouts {
            if checkout.is_healthy() {
                visits.push(Evidence::visit(checkout.root(), now));
            } else {
                visits.push(Evidence::weak(checkout.root(), now));
            }
        }
        self.sessions.record(context, &visits).map(|()| known)
    }

    /// Keeps the pin alive for the asker, which is never worth more than a warning.
    fn hold_pin(&self, context: &Context<'_>) -> Option<Warning> {
        self.sessions.hold_pin(context).err()?.to_warning()
    }

    fn visited(&self, context: &Context<'_>) -> Option<Checkout> {
        let here = context.checkout()?;
        let is_work = !context.at_parent()
            && !here.has_weakness(Warning::DOTFILES_REPO)
            && !self.file_system.belongs_to_tool(here, context.request());
        is_work.then(|| here.clone())
    }
}
