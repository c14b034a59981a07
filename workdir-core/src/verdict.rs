use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// What a gate made of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// The command belongs in the repo.
    Match,
    /// It does not. The answer's band becomes none.
    Mismatch,
    /// The gate has no view.
    Exempt,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Match => "match",
            Self::Mismatch => "mismatch",
            Self::Exempt => "exempt",
        })
    }
}

/// A gate's [`Outcome`] with its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    outcome: Outcome,
    manager: Option<&'static str>,
    manifest: Option<PathBuf>,
    pub(crate) folder: Option<PathBuf>,
    run_in: Option<PathBuf>,
    problem: Option<String>,
    fix: Option<String>,
}

impl Verdict {
    /// The gate has no view.
    pub fn exempt() -> Self {
        Self {
            outcome: Outcome::Exempt,
            manager: None,
            manifest: None,
            folder: None,
            run_in: None,
            problem: None,
            fix: None,
        }
    }

    /// The command belongs in the repo.
    pub fn confirm() -> Self {
        Self { outcome: Outcome::Match, ..Self::exempt() }
    }

    /// The command does not belong in the repo, because of `problem`.
    pub fn reject(problem: impl Into<String>) -> Self {
        Self { outcome: Outcome::Mismatch, ..Self::exempt() }.with_problem(problem)
    }

    /// Names the tool that was judged.
    #[must_use]
    pub fn with_manager(mut self, manager: &'static str) -> Self {
        self.manager = Some(manager);
        self
    }

    /// Names the manifest that the tool would use.
    #[must_use]
    pub fn with_manifest(mut self, manifest: impl Into<PathBuf>) -> Self {
        self.manifest = Some(manifest.into());
        self
    }

    /// Says that the command moves to `folder`, so that the answer is the one for that folder.
    #[must_use]
    pub fn resolved_from(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Names the folder that the call was judged to run in.
    #[must_use]
    pub fn with_run_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.run_in = Some(folder.into());
        self
    }

    /// Says why the command must not run as it stands. A match has a problem when it holds
    /// only if the command is started somewhere else.
    #[must_use]
    pub fn with_problem(mut self, problem: impl Into<String>) -> Self {
        self.problem = Some(problem.into());
        self
    }

    /// Says what to do about the problem.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// The outcome.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The tool that was judged.
    pub fn manager(&self) -> Option<&'static str> {
        self.manager
    }

    /// The manifest that the tool would use.
    pub fn manifest(&self) -> Option<&Path> {
        self.manifest.as_deref()
    }

    /// The folder that the call was judged to run in.
    pub fn run_in(&self) -> Option<&Path> {
        self.run_in.as_deref()
    }

    /// Why the command must not run as it stands; see [`with_problem`](Self::with_problem).
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    /// What to do about the problem.
    pub fn fix(&self) -> Option<&str> {
        self.fix.as_deref()
    }

    /// The problem and the fix in one line, whatever the outcome.
    pub fn objection(&self) -> Option<String> {
        let problem = self.problem()?;
        Some(self.fix().map_or_else(|| problem.to_owned(), |fix| format!("{problem}. {fix}")))
    }

    /// The [objection](Self::objection) of a mismatch.
    pub fn message(&self) -> Option<String> {
        self.objection().filter(|_| self.outcome == Outcome::Mismatch)
    }
}
