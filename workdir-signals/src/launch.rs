//! Deciding where a command may be started.

use std::path::{Path, PathBuf};

use workdir_core::{Answer, Confidence, Outcome, Request, Unsure, Verdict};

use crate::Workdir;

/// Leave to start a command, or the reason that there is none.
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
        if let Some(message) = answer.gate().and_then(Verdict::message) {
            return Err(Refusal::Gate(message));
        }
        let repo = answer.at_least(weakest)?;
        let is_match = answer.gate().is_some_and(|verdict| verdict.outcome() == Outcome::Match);
        if answer.gate().and_then(Verdict::problem).is_none() {
            let stays = is_match || request.cwd().starts_with(repo);
            return Ok(if stays { request.cwd() } else { repo }.to_owned());
        }
        // Starting it in the repo is no help if the command then leaves again.
        match self.resolve(&request.clone().at(repo)).gate().and_then(Verdict::objection) {
            Some(message) => Err(Refusal::Gate(message)),
            None => Ok(repo.to_owned()),
        }
    }
}
