use serde::Serialize;

use crate::{Claim, Confidence, Request, Source};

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

    /// The signal that was asked.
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
