mod json;
mod trace;
mod unsure;

use std::path::{Path, PathBuf};

pub use self::trace::{Status, Step};
pub use self::unsure::Unsure;
use self::unsure::UnsureInner;
use crate::{
    App, Checkout, Confidence, Context, Finding, Source, Subject, UsedCheckout, Verdict, Warning,
};

/// Which repo, by which signal, and how sure. It serialises to the CLI's JSON.
#[derive(Clone, Debug)]
#[must_use]
pub struct Answer {
    subject: Subject,
    confidence: Confidence,
    verdict: Option<Verdict>,
    verdicts: Vec<(&'static str, Verdict)>,
    working_set: Vec<UsedCheckout>,
    folder: PathBuf,
    is_package: fn(&Path) -> bool,
    default_remedy: String,
}

fn default_remedy(app: &App) -> String {
    format!("cd into the repo, or pin it with `{} bind NAME`", app.command())
}

impl Answer {
    pub(crate) fn new(
        mut subject: Subject,
        context: &Context<'_>,
        is_package: fn(&Path) -> bool,
    ) -> Self {
        let warnings = std::mem::take(&mut subject.warnings);
        let answer = Self {
            confidence: subject.claim.confidence,
            subject,
            verdict: None,
            verdicts: Vec::new(),
            working_set: context.working_set(),
            folder: context.cwd().to_owned(),
            is_package,
            default_remedy: default_remedy(context.app()),
        };
        answer.with_warnings(warnings)
    }

    pub(crate) fn reviewed(
        self,
        verdict: Verdict,
        verdicts: Vec<(&'static str, Verdict)>,
        confidence: Confidence,
    ) -> Self {
        Self { confidence, verdict: Some(verdict), verdicts, ..self }
    }

    /// Replaces the working set, for a caller that has just recorded more of it.
    pub fn with_working_set(self, working_set: Vec<UsedCheckout>) -> Self {
        Self { working_set, ..self }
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
        let rejection = self.rejection().map(Finding::problem);
        Err(Unsure(Box::new(UnsureInner {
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

    /// The band that the winning signal gave, before any gate changed it.
    pub fn confidence_before_gates(&self) -> Confidence {
        self.subject.claim.confidence
    }

    /// Whether the answer is the user's own choice.
    pub fn is_pinned(&self) -> bool {
        self.subject.claim.pinned
    }

    /// Every pinned folder, in the user's order. There are none unless the answer is pinned.
    pub fn pins(&self) -> Vec<&Path> {
        self.subject.claim.pins()
    }

    /// The nearest folder with a manifest, from the folder asked about up to the checkout's top.
    /// There is none when that folder is outside the answer.
    pub fn package(&self) -> Option<&Path> {
        let top = self.subject.checkout().map_or(&*self.subject.claim.path, Checkout::root);
        if self.subject.claim.confidence == Confidence::None || self.subject.conflict().is_some() {
            return None;
        }
        let mut folders = self.folder.ancestors().take_while(|folder| folder.starts_with(top));
        folders.find(|folder| (self.is_package)(folder))
    }

    /// The checkouts that the session has used and that still exist, latest first.
    pub fn working_set(&self) -> impl Iterator<Item = &UsedCheckout> {
        self.working_set.iter().filter(|used| used.path().is_dir())
    }

    /// How far the answer can be trusted.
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
        let fix = self.rejection().and_then(Finding::fix);
        fix.or(self.subject.claim.remedy()).unwrap_or(&self.default_remedy)
    }

    /// Other repos that it could be, likeliest first.
    pub fn candidates(&self) -> &[PathBuf] {
        &self.subject.claim.candidates
    }

    /// What went wrong on the way.
    pub fn warnings(&self) -> &[Warning] {
        &self.subject.warnings
    }

    /// The gates' combined verdict, if the request had a call.
    pub fn gate(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// Each gate's name and its own verdict, in order.
    pub fn verdicts(&self) -> &[(&'static str, Verdict)] {
        &self.verdicts
    }

    /// What each signal that was asked said, in order.
    pub fn trace(&self) -> &[Step] {
        &self.subject.trace
    }

    fn rejection(&self) -> Option<&Finding> {
        self.gate()?.objection()
    }
}
