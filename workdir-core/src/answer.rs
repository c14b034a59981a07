use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::support::paths;
use crate::{Checkout, Claim, Confidence, Outcome, Request, Source, Subject, Verdict, Warning};

/// Which repo, by which signal, and how sure. It serialises to the CLI's JSON.
#[derive(Clone, Debug)]
#[must_use]
pub struct Answer {
    pub(crate) subject: Subject,
    confidence: Confidence,
    verdict: Option<Verdict>,
}

impl Answer {
    pub(crate) fn new(mut subject: Subject) -> Self {
        let warnings = std::mem::take(&mut subject.warnings);
        Self { confidence: subject.claim.confidence, subject, verdict: None }
            .with_warnings(warnings)
    }

    pub(crate) fn reviewed(self, verdict: Verdict, confidence: Confidence) -> Self {
        Self { confidence, verdict: Some(verdict), ..self }
    }

    /// Adds warnings from outside the run, leaving out any that it has already.
    pub fn with_warnings(mut self, warnings: impl IntoIterator<Item = Warning>) -> Self {
        for warning in warnings {
            if !self.subject.warnings.contains(&warning) {
                self.subject.warnings.push(warning);
            }
        }
        self
    }

    /// The repo's path, if the band is `weakest` or better.
    pub fn at_least(&self, weakest: Confidence) -> Result<&Path, Unsure> {
        if self.confidence >= weakest {
            return Ok(&self.subject.claim.path);
        }
        let rejection = self.rejection().and_then(Verdict::problem);
        Err(Unsure(Box::new(Doubt {
            guess: self.subject.claim.path.clone(),
            confidence: self.confidence,
            wanted: weakest,
            reason: rejection.unwrap_or(self.reason()).to_owned(),
            remedy: self.remedy().to_owned(),
        })))
    }

    /// The checkout that holds the path, if there is one and the band is `weakest` or better.
    pub fn checkout_at_least(&self, weakest: Confidence) -> Result<Option<&Checkout>, Unsure> {
        self.at_least(weakest).map(|_| self.subject.checkout())
    }

    /// The band.
    pub fn confidence(&self) -> Confidence {
        self.confidence
    }

    /// The signal that answered.
    pub fn source(&self) -> Source {
        self.subject.source
    }

    /// That signal's reason, for people.
    pub fn reason(&self) -> &str {
        &self.subject.claim.reason
    }

    /// What to do if the answer is too weak or wrong.
    pub fn remedy(&self) -> &str {
        let fix = self.rejection().and_then(Verdict::fix);
        fix.or(self.subject.claim.remedy())
            .unwrap_or("cd into the repo, or pin it with `workdir bind NAME`")
    }

    /// Other repos that it could be, likeliest first.
    pub fn candidates(&self) -> &[PathBuf] {
        &self.subject.claim.candidates
    }

    /// What went wrong on the way.
    pub fn warnings(&self) -> &[Warning] {
        &self.subject.warnings
    }

    /// The gates' verdict, if the request had a command.
    pub fn gate(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// What each signal that was asked said, in order.
    pub fn trace(&self) -> &[Step] {
        &self.subject.trace
    }

    fn rejection(&self) -> Option<&Verdict> {
        self.gate().filter(|verdict| verdict.outcome() == Outcome::Mismatch)
    }
}

/// The answer is weaker than its consumer accepts.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}; {}", .0.summary(), .0.remedy)]
pub struct Unsure(Box<Doubt>);

#[derive(Clone, Debug)]
struct Doubt {
    guess: PathBuf,
    confidence: Confidence,
    wanted: Confidence,
    reason: String,
    remedy: String,
}

impl Doubt {
    fn summary(&self) -> String {
        let Self { confidence, wanted, reason, .. } = self;
        if *confidence == Confidence::None {
            return reason.clone();
        }
        let guess = paths::show(&self.guess, None);
        format!("the best guess is {guess} ({confidence}, and {wanted} is needed): {reason}")
    }
}

impl Unsure {
    /// The path that was not good enough.
    pub fn guess(&self) -> &Path {
        &self.0.guess
    }

    /// The band that it had.
    pub fn confidence(&self) -> Confidence {
        self.0.confidence
    }

    /// Why it had that band.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The guess, its band and the reason, in one clause.
    pub fn summary(&self) -> String {
        self.0.summary()
    }

    /// What to do.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }
}

/// What one signal said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    source: Source,
    status: Status,
    confidence: Option<Confidence>,
    detail: String,
}

/// A signal's part in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Its answer is the answer.
    Won,
    /// It answered, but an earlier signal had, or the request wanted no guesses.
    PassedOver,
    /// It had nothing to say.
    Abstained,
    /// It could not look.
    Unavailable,
}

impl Step {
    pub(crate) fn silent(source: Source, status: Status, detail: String) -> Self {
        Self { source, status, confidence: None, detail }
    }

    pub(crate) fn answered(
        source: Source,
        status: Status,
        claim: &Claim,
        request: &Request,
    ) -> Self {
        let detail = match claim.confidence {
            Confidence::None => claim.reason.clone(),
            _ => format!("{}: {}", request.show(&claim.path), claim.reason),
        };
        Self { source, status, confidence: Some(claim.confidence), detail }
    }

    /// The signal.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Its part in the run.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The band that it claimed, before any gate.
    pub fn confidence(&self) -> Option<Confidence> {
        self.confidence
    }

    /// What it said and why, for people.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}
