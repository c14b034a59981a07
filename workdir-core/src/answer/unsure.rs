use std::path::{Path, PathBuf};

use crate::{Confidence, display};

/// The answer is weaker than its consumer accepts.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}; {}", .0.summary(), .0.remedy)]
pub struct Unsure(pub(super) Box<UnsureInner>);

#[derive(Clone, Debug)]
pub(super) struct UnsureInner {
    pub(super) guess: PathBuf,
    pub(super) confidence: Confidence,
    pub(super) wanted: Confidence,
    pub(super) reason: String,
    pub(super) remedy: String,
}

impl UnsureInner {
    fn summary(&self) -> String {
        let Self { confidence, wanted, reason, .. } = self;
        if *confidence == Confidence::None {
            return reason.clone();
        }
        let guess = display::show(&self.guess, None);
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
