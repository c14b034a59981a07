//! Everything that ends a run badly, with its exit code.

use std::io::{self, ErrorKind};

use workdir_signals::agents::PayloadError;
use workdir_signals::board::LogError;
use workdir_signals::session::StateError;
use workdir_signals::setup::SetupError;
use workdir_signals::view::QueryError;
use workdir_signals::{BuildError, FindError, Refusal, Unsure};

use crate::output;

pub(crate) const UNSURE: u8 = 1;
pub(crate) const USAGE: u8 = 2;
pub(crate) const FAULT: u8 = 3;
pub(crate) const REFUSED: u8 = 125;
const NOT_RUNNABLE: u8 = 126;
const NOT_FOUND: u8 = 127;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Unsure(#[from] Unsure),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Payload(#[from] PayloadError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    State(#[from] StateError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Log(#[from] LogError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot run {program}: {cause}")]
    CannotStart { program: String, cause: io::Error },
    /// All has been said, and only the code is left to give.
    #[error("exit code {0}")]
    Exit(u8),
}

impl Failure {
    pub(crate) fn code(&self) -> u8 {
        match self {
            Self::Exit(code) => *code,
            Self::Unsure(_) => UNSURE,
            Self::Refused(_) => REFUSED,
            Self::Usage(_) | Self::Find(_) | Self::Payload(_) | Self::Query(_) => USAGE,
            Self::State(
                StateError::Outranked { .. }
                | StateError::UnknownId { .. }
                | StateError::AmbiguousId { .. },
            )
            | Self::Build(BuildError::AppName(_)) => USAGE,
            Self::Build(_) | Self::State(_) | Self::Setup(_) | Self::Log(_) | Self::Output(_) => {
                FAULT
            }
            Self::CannotStart { cause, .. } if cause.kind() == ErrorKind::NotFound => NOT_FOUND,
            Self::CannotStart { .. } => NOT_RUNNABLE,
        }
    }

    pub(crate) fn report(&self) {
        match self {
            Self::Unsure(unsure) | Self::Refused(Refusal::Unsure(unsure)) => {
                output::error(&unsure.summary(), Some(unsure.remedy()));
            }
            Self::Exit(_) => {}
            Self::Find(listing) => output::error_listing(&listing.to_string()),
            _ => output::error(&self.to_string(), None),
        }
    }
}
