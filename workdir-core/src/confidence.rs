use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How far an answer can be trusted. The set is closed and ordered, so match every band.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// No repo is known, or a gate rejected the one that was.
    None,
    /// A guess.
    Low,
    /// The checkout you stand in, or the one that the session was just working in.
    Medium,
    /// Chosen by the user, or confirmed by a gate.
    High,
}

impl Confidence {
    /// The band's name, as in JSON and on the command line.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The text names no band.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a confidence: use high, medium, low or none")]
pub struct ParseConfidenceError(String);

impl FromStr for Confidence {
    type Err = ParseConfidenceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::None, Self::Low, Self::Medium, Self::High]
            .into_iter()
            .find(|band| band.as_str().eq_ignore_ascii_case(text))
            .ok_or_else(|| ParseConfidenceError(text.to_owned()))
    }
}
