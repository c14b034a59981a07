use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{
    Answer, App, Checkout, Claim, Confidence, Context, Finding, Gate, History, Levels, Locator,
    Outcome, Reading, Request, Review, Signal, Source, Status, Step, Subject, Verdict, Warning,
    display, platform,
};

/// The precedence engine.
///
/// 1. The signals are asked in order, and the first that answers wins, whatever its band.
/// 2. If none does, the answer is the folder itself at none, with the repos under it as candidates.
/// 3. If the request has a call, every gate reviews it. A rejection makes the band none. Otherwise
///    a match raises medium to high, if the call runs inside the repo with no warning or finding.
///    A call that runs outside the repo is no evidence for it.
#[derive(Clone)]
pub struct Engine {
    app: App,
    locator: Arc<dyn Locator>,
    history: Option<Arc<dyn History>>,
    is_package: fn(&Path) -> bool,
    pub(crate) command_writes: fn(&Context<'_>) -> Vec<PathBuf>,
    signals: Vec<Arc<dyn Signal>>,
    gates: Vec<Arc<dyn Gate>>,
    levels: Levels,
}

impl Engine {
    /// An engine with no signals or gates.
    pub fn new(app: App, locator: Arc<dyn Locator>) -> Self {
        Self {
            app,
            locator,
            history: None,
            is_package: |_| false,
            command_writes: |_| Vec::new(),
            signals: Vec::new(),
            gates: Vec::new(),
            levels: Levels::default(),
        }
    }

    /// Gives it the session's history, for the working set and for the gates.
    #[must_use]
    pub fn with_history(mut self, history: Arc<dyn History>) -> Self {
        self.history = Some(history);
        self
    }

    /// Says which folders hold a manifest, for [`Answer::package`].
    #[must_use]
    pub fn with_packages(self, is_package: fn(&Path) -> bool) -> Self {
        Self { is_package, ..self }
    }

    /// Says what a request's command writes, for [`Review::writes`].
    #[must_use]
    pub fn with_command_writes(self, command_writes: fn(&Context<'_>) -> Vec<PathBuf>) -> Self {
        Self { command_writes, ..self }
    }

    /// Sets the chain of signals.
    #[must_use]
    pub fn with_signals(mut self, signals: impl IntoIterator<Item = Arc<dyn Signal>>) -> Self {
        self.signals = signals.into_iter().collect();
        self
    }

    /// Adds gates.
    #[must_use]
    pub fn with_gates(mut self, gates: impl IntoIterator<Item = Arc<dyn Gate>>) -> Self {
        self.gates.extend(gates);
        self
    }

    /// Sets the user's levels, which change the severity of findings and never an answer's band.
    #[must_use]
    pub fn with_levels(self, levels: Levels) -> Self {
        Self { levels, ..self }
    }

    /// Gives findings the user's levels. Those of the gates have them already.
    pub fn apply_levels(&self, findings: Vec<Finding>) -> Vec<Finding> {
        findings.into_iter().map(|finding| self.levels.apply(finding)).collect()
    }

    fn combine(&self, verdicts: impl Iterator<Item = Verdict>) -> Verdict {
        let mut verdict = Verdict::combine(verdicts);
        verdict.findings = self.apply_levels(verdict.findings);
        verdict
    }

    /// Begins a run. A context remembers what it has read, so make a new one for each run.
    pub fn context<'a>(&'a self, request: &'a Request) -> Context<'a> {
        Context::new(request, &self.app, &*self.locator, self.history.as_deref())
    }

    /// Answers, asking no signal after the one that wins.
    pub fn resolve(&self, context: &Context<'_>) -> Answer {
        self.run(context, Ask::UntilAnswered)
    }

    /// Gives the same answer, but asks every signal, so that the trace is complete.
    pub fn explain(&self, context: &Context<'_>) -> Answer {
        self.run(context, Ask::Everyone)
    }

    /// Gives only the gates' verdict on the request's call, which asks no signal that they do not
    /// need.
    pub fn review(&self, context: &Context<'_>) -> Verdict {
        let review = Review::new(context, self, Ask::UntilAnswered);
        self.combine(self.gates.iter().map(|gate| gate.review(&review)))
    }

    fn run(&self, context: &Context<'_>, ask: Ask) -> Answer {
        if !context.request().has_call() {
            let mut subject = self.ask_signals(context, ask);
            subject.warnings.extend(working_elsewhere(&subject, context));
            return Answer::new(subject, context, self.is_package);
        }
        let review = Review::new(context, self, ask);
        let verdicts: Vec<_> =
            self.gates.iter().map(|gate| (gate.name(), gate.review(&review))).collect();
        let verdict = self.combine(verdicts.iter().map(|(_, verdict)| verdict.clone()));

        let folder = verdict.folder.as_deref().unwrap_or(context.cwd());
        let mut subject = Subject::clone(&review.subject(folder));
        let elsewhere =
            if verdict.names_folder { None } else { working_elsewhere(&subject, context) };
        let warnings: Vec<_> = context.take_warnings().into_iter().chain(elsewhere).collect();
        let is_confirmed = folder.starts_with(&subject.claim.path)
            && warnings.is_empty()
            && verdict.findings().is_empty();
        subject.warnings.extend(warnings);
        let band = match (verdict.outcome(), subject.claim.confidence) {
            (Outcome::Mismatch, _) => Confidence::None,
            (Outcome::Match, Confidence::Medium) if is_confirmed => Confidence::High,
            (_, unchanged) => unchanged,
        };
        Answer::new(subject, &context.moved_to(folder), self.is_package)
            .reviewed(verdict, verdicts, band)
    }

    /// What is wrong with the pin and what to do, if there is a pin that no longer holds.
    pub fn broken_pin(&self, context: &Context<'_>) -> Option<String> {
        let pins = self.pins(&context.moved_to(context.cwd()));
        let Subject { claim, .. } =
            pins.iter().find(|pin| pin.claim.confidence == Confidence::None)?;
        Some(format!("{}; {}", claim.reason, claim.remedy().unwrap_or("pin another repo")))
    }

    /// The pins that can be relied on.
    pub(crate) fn ask_for_pins(&self, context: &Context<'_>) -> Vec<Subject> {
        let mut pins = self.pins(context);
        pins.retain(|pin| pin.claim.confidence >= Confidence::Medium);
        pins
    }

    /// The pin that answers for the context's folder, and then the others.
    fn pins(&self, context: &Context<'_>) -> Vec<Subject> {
        for signal in self.signals.iter().filter(|signal| signal.can_pin()) {
            let Reading::Answer(first) = signal.read(context) else { continue };
            if !first.pinned {
                break;
            }
            let subject = |claim: &Claim| {
                let mut claim = claim.clone().among(first.among.clone());
                let checkout = verify(&mut claim, context);
                Subject {
                    source: signal.source(),
                    claim,
                    checkout,
                    standing_in: None,
                    trace: Vec::new(),
                    warnings: Vec::new(),
                }
            };
            let others = first.among.iter().filter(|other| other.path != first.path);
            return std::iter::once(&first).chain(others).map(subject).collect();
        }
        Vec::new()
    }

    /// What the signals say about the context's folder.
    pub(crate) fn ask_signals(&self, context: &Context<'_>, ask: Ask) -> Subject {
        let Poll { winner, mut trace, mut warnings, may_hide_pin } = self.poll(context, ask);
        let (source, mut claim) = match winner {
            Some(winner) => winner,
            None => {
                let claim = no_repo(context);
                trace.push(Step::answered(Source::CWD, Status::Won, &claim, context.request()));
                warnings.extend(context.take_warnings());
                (Source::CWD, claim)
            }
        };
        let checkout = verify(&mut claim, context);
        if may_hide_pin {
            claim.lower_to(Confidence::Low, "a pin may be in state that cannot be read");
        }
        if claim.confidence > Confidence::Low
            && let Some(checkout) = &checkout
            && let Some(warning) = context.locator().redirection(checkout, context.request())
        {
            claim.lower_to(Confidence::Low, "git's variables name another repo");
            claim.remedy = Some("unset GIT_DIR and GIT_WORK_TREE".to_owned());
            warnings.push(warning);
        }
        let standing_in = if context.at_parent() { None } else { context.checkout().cloned() };
        let mut subject = Subject { source, claim, checkout, standing_in, trace, warnings };
        subject.warnings.extend(conflict(&subject, context.request()));
        subject
    }

    /// Asks the signals in order. Those after the first answer add only to the trace. If that
    /// answer is an unwanted guess, no signal wins.
    fn poll(&self, context: &Context<'_>, ask: Ask) -> Poll {
        let request = context.request();
        let mut poll = Poll::default();
        let mut is_answered = false;
        for signal in &self.signals {
            let is_outranked = is_answered;
            if is_outranked && ask == Ask::UntilAnswered {
                break;
            }
            let source = signal.source();
            let reading = signal.read(context);
            let mut raised = context.take_warnings();
            match reading {
                Reading::Abstain(reason) => {
                    poll.trace.push(Step::silent(source, Status::Abstained, reason));
                }
                Reading::Unavailable(warning) => {
                    poll.trace.push(Step::silent(source, Status::Unavailable, warning.to_string()));
                    poll.may_hide_pin |= signal.can_pin() && !is_outranked;
                    raised.push(warning);
                }
                Reading::Answer(claim) => {
                    is_answered = true;
                    if is_outranked || is_unwanted_guess(&claim, context) {
                        poll.trace.push(Step::answered(
                            source,
                            Status::PassedOver,
                            &claim,
                            request,
                        ));
                    } else {
                        poll.trace.push(Step::answered(source, Status::Won, &claim, request));
                        poll.winner = Some((source, claim));
                    }
                }
            }
            if !is_outranked {
                poll.warnings.append(&mut raised);
            }
        }
        poll
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signals: Vec<_> = self.signals.iter().map(|signal| signal.source()).collect();
        let gates: Vec<_> = self.gates.iter().map(|gate| gate.name()).collect();
        f.debug_struct("Engine")
            .field("signals", &signals)
            .field("gates", &gates)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ask {
    UntilAnswered,
    Everyone,
}

/// What came of asking the signals.
#[derive(Default)]
struct Poll {
    winner: Option<(Source, Claim)>,
    trace: Vec<Step>,
    warnings: Vec<Warning>,
    /// A signal that can pin was unavailable before any answered.
    may_hide_pin: bool,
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
        0 if !context.request().reaches(cwd) => format!("{place} does not answer"),
        0 if !cwd.is_dir() => format!("{place} does not exist"),
        0 => format!("{place} is not in a repo"),
        1 => format!("{place} is not in a repo, but is the parent of one"),
        count => format!("{place} is not in a repo, but is the parent of {count}"),
    };
    Claim::new(cwd, Confidence::None, reason)
        .with_candidates(repos.iter().map(|(root, _)| root.clone()))
}

/// Resolves the claim's symlinks, and gives the checkout that holds it. A claim on a folder that is
/// not there becomes none.
fn verify(claim: &mut Claim, context: &Context<'_>) -> Option<Checkout> {
    let request = context.request();
    let checkout = match context.checkout() {
        Some(here) if here.root() == claim.path => here.clone(),
        _ if claim.confidence == Confidence::None => return None,
        _ if !request.reaches(&request.absolute(&claim.path)) => {
            let why = format!("{} does not answer", request.show(&claim.path));
            claim.lower_to(Confidence::None, &why);
            return None;
        }
        _ => {
            let real = platform::canonicalize(&request.absolute(&claim.path));
            let Some(folder) = real.ok().filter(|path| path.is_dir()) else {
                let why = format!("{} is not a folder", request.show(&claim.path));
                claim.lower_to(Confidence::None, &why);
                return None;
            };
            claim.path = folder;
            context.locator().holding(&claim.path, request)?
        }
    };
    // A pin on what a removed worktree left behind would send git to the main checkout.
    if claim.pinned && checkout.has_weakness(Warning::LEFTOVER_WORKTREE) {
        let why = format!("{} is no longer a worktree", request.show(&claim.path));
        claim.lower_to(Confidence::None, &why);
    }
    Some(checkout)
}

fn conflict(subject: &Subject, request: &Request) -> Option<Warning> {
    let claim = &subject.claim;
    if !claim.pinned || claim.confidence == Confidence::None {
        return None;
    }
    let other = subject.conflict()?;
    let message = format!(
        "you are in {}, but {} is pinned; if that is wrong, {}",
        display::name(other.root()),
        request.show(&claim.path),
        claim.remedy().unwrap_or("remove the pin"),
    );
    Some(Warning::new(Warning::CONFLICT, message))
}

/// The warning for a session that stands in the answer, though its writes went only to others.
fn working_elsewhere(subject: &Subject, context: &Context<'_>) -> Option<Warning> {
    let here = subject.standing_in()?.root();
    if subject.claim.pinned || here != subject.claim.path {
        return None;
    }
    let working_set = context.working_set();
    let is_part_of_here = |path: &Path| {
        let is_submodule =
            || context.working_in(path).is_some_and(|inner| inner.superproject().is_some());
        path == here || (path.starts_with(here) && is_submodule())
    };
    let other = working_set.iter().find(|used| used.wrote_lately() && used.path().is_dir())?;
    if working_set.iter().any(|used| used.wrote() && is_part_of_here(used.path())) {
        return None;
    }
    let message = format!(
        "you are in {}, but this session has been writing to {}; cd there if that is what you mean",
        display::name(here),
        context.request().show(other.path()),
    );
    Some(Warning::new(Warning::WORKING_ELSEWHERE, message))
}
