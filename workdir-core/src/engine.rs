use std::sync::Arc;

use crate::request::Command;
use crate::support::paths;
use crate::{
    Answer, App, Checkout, Claim, Confidence, Context, Gate, Invocation, Locator, Outcome, Reading,
    Request, Review, Signal, Source, Status, Step, Subject, Verdict, Warning,
};

/// The precedence engine.
///
/// 1. The signals are asked in order, and the first that answers wins, whatever its band.
/// 2. If none does, the answer is the folder itself at none, with the repos under it as candidates.
/// 3. If the request has a command, the gates review it. The first rejection decides and makes the
///    band none. Failing that, the first match makes medium high, if the call already runs inside
///    the repo: a manifest makes no remembered or guessed repo surer.
#[derive(Clone)]
pub struct Engine {
    app: App,
    locator: Arc<dyn Locator>,
    signals: Vec<Arc<dyn Signal>>,
    gates: Vec<Arc<dyn Gate>>,
}

impl Engine {
    /// An engine with no signals or gates.
    pub fn new(app: App, locator: Arc<dyn Locator>) -> Self {
        Self { app, locator, signals: Vec::new(), gates: Vec::new() }
    }

    /// Adds signals to the end of the chain.
    #[must_use]
    pub fn with_signals(mut self, signals: impl IntoIterator<Item = Arc<dyn Signal>>) -> Self {
        self.signals.extend(signals);
        self
    }

    /// Adds gates.
    #[must_use]
    pub fn with_gates(mut self, gates: impl IntoIterator<Item = Arc<dyn Gate>>) -> Self {
        self.gates.extend(gates);
        self
    }

    /// Begins a run. A context remembers what it has read, so make a new one for each run.
    pub fn context<'a>(&'a self, request: &'a Request) -> Context<'a> {
        Context::new(request, &self.app, &*self.locator)
    }

    /// Answers, asking no signal after the one that wins.
    pub fn resolve(&self, context: &Context<'_>) -> Answer {
        self.run(context, Ask::UntilAnswered)
    }

    /// Gives the same answer, but asks every signal, so that the trace is complete.
    pub fn explain(&self, context: &Context<'_>) -> Answer {
        self.run(context, Ask::Everyone)
    }

    fn run(&self, context: &Context<'_>, ask: Ask) -> Answer {
        let Some(command) = &context.request().command else {
            return Answer::new(self.ask_signals(context, ask));
        };
        let invocations = read(command, context);
        let ask = |context: &Context<'_>| self.ask_signals(context, ask);
        let review = Review::new(context, &invocations, &ask);
        let verdict = self.ask_gates(&review);

        let folder = verdict.folder.as_deref().unwrap_or(context.cwd());
        let mut subject = Subject::clone(&review.subject(folder));
        subject.warnings.extend(context.take_warnings());
        let runs_inside = folder.starts_with(&subject.claim.path);
        let band = match (verdict.outcome(), subject.claim.confidence) {
            (Outcome::Mismatch, _) => Confidence::None,
            (Outcome::Match, Confidence::Medium) if runs_inside => Confidence::High,
            (_, unchanged) => unchanged,
        };
        Answer::new(subject).reviewed(verdict, band)
    }

    fn ask_gates(&self, review: &Review<'_>) -> Verdict {
        let mut best: Option<Verdict> = None;
        for verdict in self.gates.iter().map(|gate| gate.review(review)) {
            match (verdict.outcome(), best.as_ref().map(Verdict::outcome)) {
                (Outcome::Mismatch, _) => return verdict,
                (_, None) | (Outcome::Match, Some(Outcome::Exempt)) => best = Some(verdict),
                _ => {}
            }
        }
        best.unwrap_or_else(Verdict::exempt)
    }

    fn ask_signals(&self, context: &Context<'_>, ask: Ask) -> Subject {
        let (mut winner, mut trace, mut warnings) = (None, Vec::new(), Vec::new());
        let mut answered = false;
        for signal in &self.signals {
            let (source, outranked) = (signal.source(), answered);
            if outranked && ask == Ask::UntilAnswered {
                break;
            }
            let reading = signal.read(context);
            answered |= matches!(reading, Reading::Answer(_));
            let mut raised = context.take_warnings();
            trace.push(match reading {
                Reading::Abstain(reason) => Step::silent(source, Status::Abstained, reason),
                Reading::Unavailable(warning) => {
                    let step = Step::silent(source, Status::Unavailable, warning.to_string());
                    raised.push(warning);
                    step
                }
                Reading::Answer(claim) if outranked || is_unwanted_guess(&claim, context) => {
                    Step::answered(source, Status::PassedOver, &claim, context.request())
                }
                Reading::Answer(claim) => {
                    let step = Step::answered(source, Status::Won, &claim, context.request());
                    winner = Some((source, claim));
                    step
                }
            });
            if !outranked {
                warnings.append(&mut raised);
            }
        }
        let (source, claim) = winner.unwrap_or_else(|| {
            let claim = no_repo(context);
            trace.push(Step::answered(Source::CWD, Status::Won, &claim, context.request()));
            warnings.extend(context.take_warnings());
            (Source::CWD, claim)
        });
        let checkout = checkout_of(&claim, context);
        let standing_in = context.checkout().filter(|_| !context.at_parent()).cloned();
        let mut subject = Subject { source, claim, checkout, standing_in, trace, warnings };
        subject.warnings.extend(conflict(&subject, context.request()));
        subject
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    UntilAnswered,
    Everyone,
}

fn read(command: &Command, context: &Context<'_>) -> Vec<Invocation> {
    let request = context.request();
    #[cfg(feature = "shell")]
    {
        let script = match command {
            Command::Words(words) => crate::shell::read_words(words, request.cwd(), request),
            Command::Text(text) => crate::shell::read(text, request.cwd(), request),
        };
        script.map(crate::shell::Script::into_invocations).unwrap_or_else(|error| {
            let message = format!("the command was not checked, because {error}");
            context.warn(Warning::new("command-unreadable", message));
            Vec::new()
        })
    }
    #[cfg(not(feature = "shell"))]
    {
        let Command::Words(words) = command;
        vec![Invocation::new(request.cwd(), words)]
    }
}

fn is_unwanted_guess(claim: &Claim, context: &Context<'_>) -> bool {
    !context.request().allows_guesses()
        && claim.confidence == Confidence::Low
        && !context.cwd().starts_with(&claim.path)
}

fn no_repo(context: &Context<'_>) -> Claim {
    let cwd = context.cwd();
    let repos = context.scan().repos();
    let place = context.request().show(cwd);
    let reason = match repos.len() {
        0 if !cwd.is_absolute() => "the current folder is not known".to_owned(),
        0 if !cwd.is_dir() => format!("{place} does not exist"),
        0 => format!("{place} is not in a repo"),
        1 => format!("{place} is not in a repo, but is the parent of one"),
        count => format!("{place} is not in a repo, but is the parent of {count}"),
    };
    Claim::new(cwd, Confidence::None, reason)
        .with_candidates(repos.iter().map(|(root, _)| root.clone()))
}

fn checkout_of(claim: &Claim, context: &Context<'_>) -> Option<Checkout> {
    match context.checkout() {
        Some(here) if here.root() == claim.path => Some(here.clone()),
        _ if claim.confidence == Confidence::None => None,
        _ => context.locator().holding(&claim.path, context.request()),
    }
}

fn conflict(subject: &Subject, request: &Request) -> Option<Warning> {
    let claim = &subject.claim;
    let other =
        subject.conflict().filter(|_| claim.pinned && claim.confidence > Confidence::None)?;
    let message = format!(
        "you are in {}, but {} is pinned; if that is wrong, {}",
        paths::name(other.root()),
        request.show(&claim.path),
        claim.remedy().unwrap_or("remove the pin"),
    );
    Some(Warning::new("conflict", message))
}
