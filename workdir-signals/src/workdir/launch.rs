//! Deciding where a command may be started.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use workdir_core::{
    Answer, Confidence, Decision, Outcome, Request, Severity, Unsure, Verdict, platform,
};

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
    /// Where to start the request's command: in its own folder if that is inside the repo, or if
    /// the command finds its own way there, and else at the repo's root. A mismatch is refused
    /// whatever the `weakest` band accepted.
    pub fn launch(&self, request: &Request, weakest: Confidence) -> Launch {
        let answer = self.resolve(request);
        Launch { folder: self.launch_folder(&answer, request, weakest), answer }
    }

    fn launch_folder(
        &self,
        answer: &Answer,
        request: &Request,
        weakest: Confidence,
    ) -> Result<PathBuf, Refusal> {
        let refusal =
            |answer: &Answer| answer.gate().and_then(Verdict::objection).map(Refusal::Gate);
        let decision = answer.gate().map_or(Decision::Run, Verdict::decision);
        if let Some(refusal) = refusal(answer).filter(|_| decision == Decision::Refuse) {
            return Err(refusal);
        }
        let repo = answer.at_least(weakest)?;
        if decision == Decision::Run {
            let is_match = answer.gate().is_some_and(|verdict| verdict.outcome() == Outcome::Match);
            let is_in_its_worktree = || {
                self.locator.holding(request.cwd(), request).is_some_and(|here| here.main() == repo)
            };
            let stays = is_match || request.cwd().starts_with(repo) || is_in_its_worktree();
            return Ok(if stays { request.cwd() } else { repo }.to_owned());
        }
        // Starting it in the repo is no help if the command then leaves again.
        refusal(&self.resolve(&request.clone().at(repo))).map_or(Ok(repo.to_owned()), Err)
    }

    /// Why a person should think twice before running the request's command where they stand, if
    /// they should. These are the findings for which the guard would stop an agent.
    pub fn caution(&self, request: &Request) -> Option<String> {
        let request = request.clone().without_guesses();
        let verdict = self.detector().review(&self.engine.context(&request));
        let gravest = verdict.findings().iter().rev().max_by_key(|finding| finding.severity())?;
        (gravest.severity() >= Severity::DenyOnce).then(|| gravest.message())
    }
}

/// Hands this process over to a command that runs in `folder`, and which so keeps its stdio,
/// signals and exit code. Where the system cannot do that, as on Windows, this waits and returns
/// the status.
pub fn exec(program: &OsStr, arguments: &[OsString], folder: &Path) -> io::Result<ExitStatus> {
    let is_there = platform::current_dir().is_ok_and(|here| here == folder);
    if !is_there {
        // `Command` would report a missing folder as a missing program.
        std::env::set_current_dir(folder).map_err(|cause| {
            io::Error::other(format!("cannot enter {}: {cause}", folder.display()))
        })?;
    }
    platform::exec(
        platform::command(program).args(arguments).envs((!is_there).then_some(("PWD", folder))),
    )
}
