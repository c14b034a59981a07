use std::cmp::Reverse;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{Finding, Severity};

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
    pub(crate) findings: Vec<Finding>,
    pub(crate) names_folder: bool,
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
            findings: Vec::new(),
            names_folder: false,
        }
    }

    /// The command belongs in the repo.
    pub fn confirm() -> Self {
        Self { outcome: Outcome::Match, ..Self::exempt() }
    }

    /// The command does not belong in the repo, because of `problem`.
    pub fn reject(problem: impl Into<String>) -> Self {
        Self::refuse(Finding::new("objection", Severity::Deny, problem))
    }

    /// The command does not belong in the repo, because of this finding.
    pub fn refuse(finding: Finding) -> Self {
        Self { outcome: Outcome::Mismatch, ..Self::exempt() }.with_finding(finding)
    }

    /// Says what to do about its last finding, in a sentence without its full stop.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        if let Some(finding) = self.findings.pop() {
            self.findings.push(finding.with_fix(fix));
        }
        self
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

    /// Says whether the call names the folder that it works in, as `npm --prefix web test` does.
    #[must_use]
    pub fn with_named_folder(mut self, is_named: bool) -> Self {
        self.names_folder = is_named;
        self
    }

    /// Adds a finding, which leaves the outcome as it is. A match that has one does not raise the
    /// band.
    #[must_use]
    pub fn with_finding(mut self, finding: Finding) -> Self {
        self.findings.push(finding);
        self
    }

    /// One verdict for several. It is the gravest mismatch, else the first match, else the first
    /// that names a tool, and it keeps the findings of all.
    pub fn combine(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let mut verdicts: Vec<_> = verdicts.into_iter().collect();
        // Of equals, `min_by_key` takes the first.
        let best = (0..verdicts.len()).min_by_key(|&index| Reverse(verdicts[index].rank()));
        let Some(best) = best else { return Self::exempt() };
        let mut combined = verdicts.remove(best);
        for other in verdicts {
            if combined.folder.is_none() {
                combined.names_folder |= other.names_folder;
            }
            combined.findings.extend(other.findings);
        }
        combined
    }

    fn rank(&self) -> (u8, Option<Severity>) {
        match self.outcome {
            Outcome::Mismatch => (3, self.findings.iter().map(Finding::severity).max()),
            Outcome::Match => (2, None),
            Outcome::Exempt => (u8::from(self.manager.is_some()), None),
        }
    }

    /// All that the gate has to say, each with what a guard should do about it.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether the call belongs in the repo.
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

    /// The finding that makes it a mismatch, if it is one.
    pub fn objection(&self) -> Option<&Finding> {
        if self.outcome == Outcome::Mismatch { self.findings.first() } else { None }
    }

    /// The problem and the fix of a mismatch, in one line.
    pub fn message(&self) -> Option<String> {
        self.objection().map(Finding::message)
    }
}
