//! Handling an agent's hook payload, and observing its calls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use workdir_core::support::paths;
use workdir_core::{
    Answer, Checkout, Claim, Confidence, Context, Engine, Reading, Request, Signal, Source, Status,
    Step, Warning,
};
use workdir_session::Evidence;
use workdir_session::agents::{Event, Observation, Payload, Reply, Target, ToolCall};

use crate::Workdir;
use crate::remember::write_warning;

/// Whether a hook may stop a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guard {
    /// It only watches.
    #[default]
    Off,
    /// It denies a call that a gate rejects, or that would run outside the repo it was judged for.
    On,
}

/// What came of a hook payload.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handled {
    /// What to tell the agent, if anything.
    pub reply: Option<Reply>,
    /// What went wrong. None of it should stop the agent.
    pub warnings: Vec<Warning>,
}

impl Workdir {
    /// Records what the payload shows, and works out the reply. `base` supplies the environment,
    /// clock and process; the folder and the session come from the payload.
    pub fn hook(&self, base: &Request, payload: &Payload, guard: Guard) -> Handled {
        let request = payload.request(base);
        let mut warnings = self.config.warnings().to_vec();
        let reply = match (payload.event(), payload.call()) {
            (Event::SessionStart | Event::Prompt, _) => self.turn(&request, payload, &mut warnings),
            (Event::BeforeCall, Some(call)) => {
                let denial = (guard == Guard::On)
                    .then(|| self.denial(&request, call, &mut warnings))
                    .flatten();
                if denial.is_none() {
                    warnings.extend(self.record(&request, payload, &call.targets(&request)));
                }
                denial
            }
            (Event::AfterCall, Some(call)) => {
                let targets = call.targets(&request);
                let hint = payload
                    .reports_missing_file()
                    .then(|| self.hint(&request, call, &targets))
                    .flatten();
                warnings.extend(self.record(&request, payload, &targets));
                hint
            }
            _ => None,
        };
        Handled { reply, warnings }
    }

    /// The payload's call with its place: the repo of its own paths, else the answer for its
    /// folder. It records nothing.
    pub fn observe<'a>(&self, base: &Request, payload: &'a Payload) -> Observation<'a> {
        let request = payload.request(base);
        let targets = payload.call().map(|call| call.targets(&request)).unwrap_or_default();
        let context = self.engine.context(&request);
        let answer = match self.first_touched(&targets, &request) {
            Some((checkout, _)) => {
                let engine = Engine::new(self.app.clone(), self.locator.clone())
                    .with_signals([Arc::new(OwnPaths(checkout)) as _]);
                engine.resolve(&engine.context(&request))
            }
            None => self.resolve_in(&context),
        };
        Observation::new(payload, &targets, answer, self.sessions.prompt_number(&context), &request)
    }

    fn first_touched(&self, targets: &[Target], request: &Request) -> Option<(Checkout, bool)> {
        targets.iter().find_map(|target| {
            let checkout =
                self.locator.touched(target.path(), request).filter(Checkout::is_healthy)?;
            Some((checkout, target.is_written()))
        })
    }

    fn record(&self, request: &Request, payload: &Payload, targets: &[Target]) -> Option<Warning> {
        let (checkout, wrote) = self.first_touched(targets, request)?;
        let touch = Evidence::touch(checkout.root(), request.now(), wrote);
        let touch = if payload.by_subagent() { touch.by_subagent() } else { touch };
        let context = self.engine.context(request);
        let outcome = self.sessions.record_call(&context, payload, &touch);
        outcome.err().and_then(write_warning).or_else(|| self.sessions.warning(&context))
    }

    fn turn(
        &self,
        request: &Request,
        payload: &Payload,
        warnings: &mut Vec<Warning>,
    ) -> Option<Reply> {
        let context = self.focus_engine.context(request);
        let focus = self.focus_engine.resolve(&context);
        warnings.extend_from_slice(focus.warnings());
        let is_news =
            self.sessions.record_turn(&context, payload, &focus).unwrap_or_else(|error| {
                warnings.extend(write_warning(error));
                // With no memory of what it said, the hook would repeat itself at every prompt.
                false
            });
        (is_news || payload.event() == Event::SessionStart).then(|| {
            let repos = if context.at_parent() { context.scan().repos() } else { &[] };
            Reply::note(
                &focus,
                request,
                &repos.iter().map(|(root, _)| root.as_path()).collect::<Vec<_>>(),
            )
        })
    }

    fn denial(
        &self,
        request: &Request,
        call: &ToolCall,
        warnings: &mut Vec<Warning>,
    ) -> Option<Reply> {
        let request = request.clone().at(call.cwd().unwrap_or(Path::new(""))).without_guesses();
        let request = request.command(call.command()?);
        let answer = self.engine.resolve(&self.engine.context(&request));
        warnings.extend(
            answer
                .warnings()
                .iter()
                .filter(|warning| warning.code() == "command-unreadable")
                .cloned(),
        );
        let verdict = answer.gate()?;
        let reason = match band_before_gate(&answer) >= Confidence::Medium {
            true => verdict.objection()?,
            false => format!(
                "{}. Change into the repo that the task is about (`workdir repos` lists them), or \
                 create the project first",
                verdict.problem()?
            ),
        };
        Some(Reply::Deny(format!("workdir: {reason}")))
    }

    /// The failed call has itself just touched the repo it ran in, so every repo that the session
    /// has worked in is tried, after its focus.
    fn hint(&self, request: &Request, call: &ToolCall, targets: &[Target]) -> Option<Reply> {
        let cwd = call.cwd()?;
        let request = request.clone().without_guesses();
        let context = self.focus_engine.context(&request);
        let focus = self.focus_engine.resolve(&context);
        let memory = self.sessions.memory(&context);
        let repos: Vec<&Path> = focus
            .at_least(Confidence::Low)
            .into_iter()
            .chain(memory.repos().map(|(repo, _)| repo))
            .collect();
        let missing = targets.iter().filter(|target| target.is_named() && !target.path().exists());
        missing.map(Target::path).find_map(|path| {
            let relative: PathBuf =
                paths::real(path).strip_prefix(paths::real(cwd)).ok()?.to_owned();
            let repo = repos.iter().find(|repo| repo.join(&relative).exists())?;
            Some(Reply::found_elsewhere(path, &repo.join(relative), repo))
        })
    }
}

fn band_before_gate(answer: &Answer) -> Confidence {
    let winner = answer.trace().iter().find(|step| step.status() == Status::Won);
    winner.and_then(Step::confidence).unwrap_or(Confidence::None)
}

/// The checkout that holds a call's own paths.
struct OwnPaths(Checkout);

impl Signal for OwnPaths {
    fn source(&self) -> Source {
        if self.0.vcs() == "git" { Source::GIT } else { Source::VCS }
    }

    fn read(&self, _: &Context<'_>) -> Reading {
        Claim::new(self.0.root(), Confidence::Medium, "the call's own paths are in it").into()
    }
}
