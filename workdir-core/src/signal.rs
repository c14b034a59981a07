use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{Confidence, Context, Warning};

/// One kind of evidence about where a session is working.
pub trait Signal: Send + Sync {
    /// The name that answers from this signal carry.
    fn source(&self) -> Source;

    /// Looks at the evidence. It must be quick, start no process and write no session state.
    fn read(&self, context: &Context<'_>) -> Reading;

    /// Whether it ever gives a [pinned](Claim::pinned) answer. A gate that needs only the pin asks
    /// only such signals. While one is [unavailable](Reading::Unavailable), a pin may be hidden, so
    /// the answer of any later signal is at most low.
    fn can_pin(&self) -> bool {
        false
    }
}

/// A signal's name. The set is open: make your own with [`Source::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Source(&'static str);

impl Source {
    /// The override variable.
    pub const ENV: Self = Self("env");
    /// The repo that the session pinned.
    pub const BINDING: Self = Self("binding");
    /// The repo that the session worked in last.
    pub const STICKY: Self = Self("sticky");
    /// repo-recall's registry.
    pub const RECALL: Self = Self("recall");
    /// The nearest checkout, when it is git's.
    pub const GIT: Self = Self("git");
    /// The nearest checkout, when it is jj's, Mercurial's or Sapling's.
    pub const VCS: Self = Self("vcs");
    /// The repo under the folder that changed last.
    pub const RECENT: Self = Self("recent");
    /// The first folder under a workspace root.
    pub const WORKSPACE: Self = Self("workspace");
    /// The folder itself, when no signal answered.
    pub const CWD: Self = Self("cwd");

    /// A name for a signal of your own.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// The name.
    pub const fn as_str(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

/// What a signal has to say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reading {
    /// An answer, which ends the chain even if its band is none.
    Answer(Claim),
    /// The signal has nothing to say here, for this reason.
    Abstain(String),
    /// The signal could not look. The chain goes on, with this warning.
    Unavailable(Warning),
}

impl Reading {
    /// Abstains for a reason that reads as a clause, such as "no file is open".
    pub fn abstain(reason: impl Into<String>) -> Self {
        Self::Abstain(reason.into())
    }
}

impl From<Claim> for Reading {
    fn from(claim: Claim) -> Self {
        Self::Answer(claim)
    }
}

/// A signal's answer, before any gate has reviewed it.
#[derive(Clone, Debug)]
pub struct Claim {
    pub(crate) path: PathBuf,
    pub(crate) confidence: Confidence,
    pub(crate) reason: String,
    pub(crate) remedy: Option<String>,
    pub(crate) candidates: Vec<PathBuf>,
    pub(crate) pinned: bool,
    /// All that is pinned, this one included, if that is more than one folder.
    pub(crate) among: Vec<Claim>,
}

impl Claim {
    /// Claims the folder `path`. The engine resolves its symlinks, and lowers the band to none if
    /// there is no such folder.
    pub fn new(
        path: impl Into<PathBuf>,
        confidence: Confidence,
        reason: impl Into<String>,
    ) -> Self {
        let path = path.into();
        let reason = reason.into();
        Self {
            path,
            confidence,
            reason,
            remedy: None,
            candidates: Vec::new(),
            pinned: false,
            among: Vec::new(),
        }
    }

    /// Says what to do if this answer is too weak or, for a pinned one, wrong.
    #[must_use]
    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    /// Lists other repos that it could be, likeliest first.
    #[must_use]
    pub fn with_candidates(mut self, candidates: impl IntoIterator<Item = PathBuf>) -> Self {
        self.candidates = candidates.into_iter().collect();
        self
    }

    /// Marks the user's own choice, which holds in every folder. It earns a `conflict` warning
    /// when it points away from the checkout that the user stands in.
    #[must_use]
    pub fn pinned(mut self) -> Self {
        self.pinned = true;
        self
    }

    /// Says that it is one of several pins. `pins` has a claim for each, this one included.
    #[must_use]
    pub fn among(mut self, pins: impl IntoIterator<Item = Claim>) -> Self {
        self.among = pins.into_iter().collect();
        self
    }

    /// Every pinned folder, in the user's order. There are none unless the claim is pinned.
    pub fn pins(&self) -> Vec<&Path> {
        if self.pinned && self.among.is_empty() {
            return vec![self.path()];
        }
        self.among.iter().map(Self::path).collect()
    }

    /// Lowers the band if it is above `band`, and adds `why` to the reason.
    pub(crate) fn lower_to(&mut self, band: Confidence, why: &str) {
        if self.confidence > band {
            self.confidence = band;
            self.reason = format!("{}, but {why}", self.reason);
        }
    }

    /// The folder claimed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The band claimed.
    pub fn confidence(&self) -> Confidence {
        self.confidence
    }

    /// The remedy, if the signal gave one.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }

    /// Whether it is the user's own choice.
    pub fn is_pinned(&self) -> bool {
        self.pinned
    }
}
