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
    problem: Option<String>,
    fix: Option<String>,
    findings: Vec<Finding>,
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
            problem: None,
            fix: None,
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

    /// Adds a finding that is also the verdict's problem and fix.
    #[must_use]
    pub fn with_objection(mut self, finding: Finding) -> Self {
        (self.problem, self.fix) = (Some(finding.problem().to_owned()), finding.fix());
        self.with_finding(finding)
    }

    /// The call does not belong in the repo, because of this finding.
    pub fn refuse(finding: Finding) -> Self {
        Self { outcome: Outcome::Mismatch, ..Self::exempt() }.with_objection(finding)
    }

    /// One verdict for several: the gravest mismatch, else the first match, else the first that
    /// names a tool. It keeps the findings of all, and the gravest objection.
    pub fn combine(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let verdicts: Vec<_> = verdicts.into_iter().map(Self::with_problem_as_finding).collect();
        let gravity = |verdict: &Self| {
            let gravest = verdict.findings.iter().map(Finding::severity).max();
            gravest.filter(|_| verdict.problem.is_some())
        };
        // Of equals, `max_by_key` takes the last.
        let objector = verdicts
            .iter()
            .rev()
            .max_by_key(|verdict| (verdict.outcome == Outcome::Mismatch, gravity(verdict)));
        let first = |fits: fn(&&Self) -> bool| verdicts.iter().find(fits);
        let leader = (objector.filter(|verdict| verdict.outcome == Outcome::Mismatch))
            .or(first(|verdict| verdict.outcome == Outcome::Match))
            .or(first(|verdict| verdict.manager.is_some()))
            .or(verdicts.first());
        let names_folder = match leader {
            Some(leader) if leader.folder.is_some() => leader.names_folder,
            _ => verdicts.iter().any(|verdict| verdict.names_folder),
        };
        Self {
            names_folder,
            problem: objector.and_then(|verdict| verdict.problem.clone()),
            fix: objector.and_then(|verdict| verdict.fix.clone()),
            findings: verdicts.iter().flat_map(|verdict| verdict.findings.clone()).collect(),
            ..leader.cloned().unwrap_or_else(Self::exempt)
        }
    }

    fn with_problem_as_finding(self) -> Self {
        match self.problem().filter(|_| self.findings.is_empty()) {
            Some(problem) => {
                let finding = Finding::new("objection", Severity::Deny, problem);
                let finding = self.fix.iter().fold(finding, Finding::with_fix);
                self.with_finding(finding)
            }
            None => self,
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
