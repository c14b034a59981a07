use std::path::{Path, PathBuf};

use crate::hash::fingerprint;

/// What a guard should do about a [`Finding`], mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing: the call is often a good one.
    Quiet,
    /// Say so, and let the call run.
    Note,
    /// Deny the call, unless the agent repeats it.
    Stop,
    /// Put the question to the person. Where that cannot be done, it is the same as `Stop`.
    Ask,
    /// Deny the call.
    Deny,
}

/// One thing that a gate has to say about a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    code: &'static str,
    severity: Severity,
    problem: String,
    fix: Option<String>,
    /// The fix, followed by the shell line that carries it out.
    fix_with_command: Option<String>,
    run_from: Option<PathBuf>,
    topic: Option<u64>,
    place: Option<PathBuf>,
    file: Option<PathBuf>,
    fenced: Option<PathBuf>,
}

impl Finding {
    /// A package manager would find no project, or one outside the repo.
    pub const NO_MANIFEST: &str = "no-manifest";
    /// A change would land in another checkout than the pinned one.
    pub const OUTSIDE_PIN: &str = "outside-pin";
    /// A write would leave the worktree for another checkout of the same project.
    pub const OTHER_CHECKOUT: &str = "other-checkout";
    /// A build or a test would run on another checkout's copy of the project.
    pub const RUNS_ELSEWHERE: &str = "runs-elsewhere";
    /// A call would discard edits that another session has not committed.
    pub const OTHERS_WORK: &str = "others-work";
    /// A relative path does not exist here, but does from another folder.
    pub const WRONG_SUBFOLDER: &str = "wrong-subfolder";
    /// A commit would be made in one checkout, though the edits are in another.
    pub const COMMIT_ELSEWHERE: &str = "commit-elsewhere";
    /// An agent would change a pin that the person made for it.
    pub const LIFTS_PIN: &str = "lifts-pin";

    /// A finding whose `problem` is a sentence without its full stop.
    pub fn new(code: &'static str, severity: Severity, problem: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            problem: problem.into(),
            fix: None,
            fix_with_command: None,
            run_from: None,
            topic: None,
            place: None,
            file: None,
            fenced: None,
        }
    }

    /// Says what to do, in a sentence without its full stop.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self.fix_with_command = None;
        self
    }

    /// Adds a shell line that carries out the fix. It must be safe to paste.
    #[must_use]
    pub fn with_command(mut self, command: Option<String>) -> Self {
        self.fix_with_command = match (&self.fix, command) {
            (Some(fix), Some(command)) => Some(format!("{fix}: {command}")),
            _ => None,
        };
        self
    }

    /// Says that the fix's shell line is the same command, started in `folder`.
    #[must_use]
    pub fn with_run_from(self, folder: &Path) -> Self {
        Self { run_from: Some(folder.to_owned()), ..self }
    }

    /// The folder from which the command can run as written. Only a fix with a shell line has one.
    pub fn run_from(&self) -> Option<&Path> {
        self.fix_with_command.as_ref().and(self.run_from.as_deref())
    }

    /// Changes what a guard should do.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Says that it is about `detail` in `place`. Findings on one topic are said once, and an agent
    /// that insists on one is not stopped for the others.
    #[must_use]
    pub fn about(mut self, place: &Path, detail: &str) -> Self {
        let parts = [self.code.as_bytes(), place.as_os_str().as_encoded_bytes(), detail.as_bytes()];
        self.topic = Some(fingerprint(&parts.join(&0)));
        self.place = Some(place.to_owned());
        self
    }

    /// Says that it is about a write to `file`. An agent that insists may then write that file.
    #[must_use]
    pub fn with_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// Says that it no longer applies once an agent has opened `checkout`, by insisting on two of
    /// its files.
    #[must_use]
    pub fn with_fenced(self, checkout: &Path) -> Self {
        Self { fenced: Some(checkout.to_owned()), ..self }
    }

    /// The place that it is [about](Self::about), if it has one.
    pub fn place(&self) -> Option<&Path> {
        self.place.as_deref()
    }

    /// The file that would be written, if it is about one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The checkout whose opening would waive it, if any would.
    pub fn fenced(&self) -> Option<&Path> {
        self.fenced.as_deref()
    }

    /// A stable name for its kind.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// What a guard should do.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// What to do, ending with the shell line if there is one.
    pub fn fix(&self) -> Option<&str> {
        self.fix_with_command.as_deref().or(self.fix.as_deref())
    }

    /// The problem and the fix in one line.
    pub fn message(&self) -> String {
        self.fix().map_or_else(|| self.problem.clone(), |fix| format!("{}. {fix}", self.problem))
    }

    /// A number that is equal for findings on one [topic](Self::about).
    pub fn topic(&self) -> u64 {
        self.topic.unwrap_or_else(|| fingerprint(self.problem.as_bytes()))
    }
}
