//! Deciding where a command may be started.

use std::path::{Path, PathBuf};

use workdir_command::{Conduct, Invocation, Shift};
use workdir_core::{
    Answer, Checkout, Confidence, Context, Finding, Outcome, Request, Severity, Unsure, Verdict,
    Warning, display, paths,
};
use workdir_shell::invocations;

use crate::Workdir;

/// Whether a command may start, and in which folder.
#[derive(Debug)]
pub struct Launch {
    answer: Answer,
    folder: Result<PathBuf, Refusal>,
}

/// Why a command must not be started.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The repo is not known well enough.
    #[error(transparent)]
    Unsure(#[from] Unsure),
    /// A gate objects, with this message.
    #[error("{0}")]
    Gate(String),
    /// The caller stands outside the repo, and the command cannot safely be moved there.
    #[error("not moving this command to {}, because {obstacle}. To run it there, with its paths starting there, first: {}",
        display::name(.repo), cd_line(.repo))]
    CannotMove {
        /// The repo that it would have moved to.
        repo: PathBuf,
        /// What forbids the move.
        obstacle: Obstacle,
    },
}

/// What keeps a command from being moved to the repo. Each message is a clause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// The caller stands in this other checkout, and the command may do more than read.
    #[error("you are in another checkout, {}, and it may do more than read", display::name(.0))]
    OtherCheckout(PathBuf),
    /// The command writes, deletes or discards, and the repo is not surely pinned.
    #[error("it writes or deletes files, and that repo is not pinned with high confidence")]
    NotPinned,
    /// A relative word names this, which exists where the caller stands.
    #[error("it names {}; if you mean that path, run the command here without moving it", shown(.0))]
    NamesHere(PathBuf),
    /// After the move, a relative word would lead here, out of the repo.
    #[error("a relative path would then lead out of the repo, to {}", shown(.0))]
    LeavesRepo(PathBuf),
    /// The command, or a path that it writes, cannot be worked out.
    #[error("what it would write cannot be worked out")]
    Unreadable,
}

fn shown(path: &Path) -> String {
    display::show(path, None)
}

fn cd_line(repo: &Path) -> String {
    format!("cd {}", workdir_core::quoting::quote_posix(&repo.to_string_lossy()))
}

impl Launch {
    /// The folder to start in.
    pub fn folder(&self) -> Result<&Path, &Refusal> {
        self.folder.as_deref()
    }

    /// The answer behind it, with its warnings.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }
}

impl Workdir {
    /// Where to start the request's command. It stays in its own folder if that is inside the repo,
    /// or if it finds its own way there. Otherwise it moves to the top of the repo, or is refused:
    ///
    /// | The command | From a parent | From another checkout |
    /// |---|---|---|
    /// | Is known only to read | Moves | Moves |
    /// | Is a package manager | Moves | Refused |
    /// | Writes, deletes or discards | Moves only to a pinned repo | Refused |
    /// | Is anything else | Moves | Refused |
    ///
    /// The last two kinds are refused if a relative word other than `.` names something where the
    /// caller stands, or would lead out of the repo. Whatever the guard would stop is refused too,
    /// whatever the `weakest` band accepted.
    pub fn launch(&self, request: &Request, weakest: Confidence) -> Launch {
        let request = &*request.completed_from(&self.base);
        let here = self.engine.context(request);
        let answer = self.resolve_in(&here);
        Launch { folder: self.launch_folder(&answer, &here, weakest), answer }
    }

    fn launch_folder(
        &self,
        answer: &Answer,
        here: &Context<'_>,
        weakest: Confidence,
    ) -> Result<PathBuf, Refusal> {
        // A mismatch where the caller stands says nothing of the command once it has moved.
        if answer.confidence().max(answer.confidence_before_gates()) < weakest {
            if answer.gate().is_some_and(|verdict| verdict.outcome() == Outcome::Mismatch) {
                passes_gates(answer)?;
            }
            answer.at_least(weakest)?;
        }
        let repo = answer.at_least(Confidence::None)?;
        if stays(answer, here, repo) {
            passes_gates(answer)?;
            self.spares_others_work(here)?;
            return Ok(here.cwd().to_owned());
        }
        let moved = here.request().clone().at(repo);
        let there = self.engine.context(&moved);
        if let Some(obstacle) = obstacle(answer, here, &there) {
            return Err(Refusal::CannotMove { repo: repo.to_owned(), obstacle });
        }
        passes_gates(&self.resolve_in(&there))?;
        self.spares_others_work(&there)?;
        Ok(repo.to_owned())
    }

    fn spares_others_work(&self, context: &Context<'_>) -> Result<(), Refusal> {
        match what_stops(&self.others_work(context)) {
            Some(message) => Err(Refusal::Gate(message)),
            None => Ok(()),
        }
    }

    /// No gate finds these, because they may need git to be started.
    #[cfg(feature = "session")]
    fn others_work(&self, context: &Context<'_>) -> Vec<Finding> {
        self.engine.apply_levels(workdir_work::review(&self.sessions, context))
    }

    #[cfg(not(feature = "session"))]
    fn others_work(&self, _: &Context<'_>) -> Vec<Finding> {
        Vec::new()
    }

    /// Why a person should think twice before running the request's command where they stand, if
    /// they should. These are the findings for which the guard would stop an agent.
    pub fn caution(&self, request: &Request) -> Option<Finding> {
        let request = &*request.completed_from(&self.base);
        let request = request.clone().without_guesses();
        let context = self.engine.context(&request);
        let mut findings = self.others_work(&context);
        findings.extend_from_slice(self.detector().review(&context).findings());
        gravest_stop(&findings).cloned()
    }
}

/// The message of the gravest finding for which the guard would stop a call.
fn what_stops(findings: &[Finding]) -> Option<String> {
    gravest_stop(findings).map(Finding::message)
}

fn gravest_stop(findings: &[Finding]) -> Option<&Finding> {
    let stops = findings.iter().filter(|finding| finding.severity() >= Severity::Stop);
    stops.rev().max_by_key(|finding| finding.severity())
}

fn passes_gates(answer: &Answer) -> Result<(), Refusal> {
    let Some(verdict) = answer.gate() else { return Ok(()) };
    let objection = verdict.objection().or(misplaced(verdict)).map(Finding::message);
    match objection.or(what_stops(verdict.findings())) {
        Some(message) => Err(Refusal::Gate(message)),
        None => Ok(()),
    }
}

/// The finding that a package manager would not reach the repo's manifest from where it starts.
fn misplaced(verdict: &Verdict) -> Option<&Finding> {
    verdict.findings().iter().find(|finding| finding.code() == Finding::NO_MANIFEST)
}

/// Whether the caller is in the repo or one of its worktrees, or the command goes there by itself.
fn stays(answer: &Answer, here: &Context<'_>, repo: &Path) -> bool {
    let holding = |folder: &Path| here.locator().holding(folder, here.request());
    let is_its_worktree = |checkout: Checkout| {
        holding(repo).is_some_and(|main| main.root() == repo && checkout.is_worktree_of(&main))
    };
    let is_in_repo =
        |folder: &Path| folder.starts_with(repo) || holding(folder).is_some_and(is_its_worktree);
    let finds_its_project = answer
        .gate()
        .is_some_and(|verdict| verdict.outcome() == Outcome::Match && misplaced(verdict).is_none());
    let calls = invocations(here);
    let mut folders = calls.iter().filter_map(|call| call.effects().folder);
    is_in_repo(here.cwd())
        || finds_its_project
        || folders.any(|folder| is_in_repo(&paths::real(&folder)))
}

/// What forbids moving the command from `here` to the repo, which is `there`.
fn obstacle(answer: &Answer, here: &Context<'_>, there: &Context<'_>) -> Option<Obstacle> {
    if answer.warnings().iter().any(|warning| warning.code() == Warning::COMMAND_UNREADABLE) {
        return Some(Obstacle::Unreadable);
    }
    // What a call does may depend on its folder: `git checkout a` discards where `a` is a file.
    let (calls_here, calls_there) = (invocations(here), invocations(there));
    let calls = calls_here.iter().chain(calls_there.iter());
    let conducts: Vec<_> = calls.map(|call| (call, call.conduct())).collect();
    let gravest = conducts.iter().map(|(_, conduct)| *conduct).max()?;
    if gravest == Conduct::Reads {
        return None;
    }
    if let Some(other) = other_checkout(here, there) {
        return Some(Obstacle::OtherCheckout(other));
    }
    let only_manages = conducts.iter().all(|(call, conduct)| match conduct {
        Conduct::Reads => true,
        Conduct::Unknown => is_manager(call, here.request()),
        _ => false,
    });
    if only_manages {
        return None;
    }
    if gravest == Conduct::Unreadable {
        return Some(Obstacle::Unreadable);
    }
    let is_pinned = answer.is_pinned() && answer.confidence_before_gates() >= Confidence::Medium;
    if gravest == Conduct::Writes && !is_pinned {
        return Some(Obstacle::NotPinned);
    }
    let shift = workdir_command::shift(&calls_here, &calls_there, here.cwd(), there.cwd())?;
    Some(match shift {
        Shift::NamesHere(path) => Obstacle::NamesHere(path),
        Shift::LeavesRepo(path) => Obstacle::LeavesRepo(path),
        Shift::Unknown => Obstacle::Unreadable,
    })
}

/// The checkout that the caller stands in, unless the caller is at a parent of the repo.
fn other_checkout(here: &Context<'_>, there: &Context<'_>) -> Option<PathBuf> {
    let locator = here.locator();
    let request = here.request();
    let own = locator.holding(here.cwd(), request)?;
    if locator.is_parent(here.cwd(), request) {
        return None;
    }
    let is_above = there.cwd().starts_with(here.cwd());
    let is_other = match locator.holding(there.cwd(), request) {
        // A pin may name one folder of a checkout, and a worktree may lie inside its main one.
        Some(target) if target.shares_project_with(&own) => target.root() != own.root(),
        _ => !is_above,
    };
    is_other.then(|| own.root().to_owned())
}

#[cfg(feature = "gate")]
fn is_manager(call: &Invocation, request: &Request) -> bool {
    workdir_gate::ManifestGate::default().is_manager(call, request)
}

#[cfg(not(feature = "gate"))]
fn is_manager(_: &Invocation, _: &Request) -> bool {
    false
}
