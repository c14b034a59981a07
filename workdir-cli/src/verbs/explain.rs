//! `explain`.

use std::ffi::OsStr;

use anstyle::Style;
use serde::Serialize;
use workdir_signals::display::{name, printable};
use workdir_signals::session::Identity;
use workdir_signals::{Answer, Confidence, Request, Status, Step, Verdict, Warning, Workdir};

use super::{Outcome, detect};
use crate::args::Detect;
use crate::output::{self, BOLD, DIM, band_style, paint};

const CANDIDATES_SHOWN: usize = 10;

#[derive(Serialize)]
struct Explanation<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    session: Option<&'a Identity>,
    trace: &'a [Step],
    gates: Vec<GateView>,
}

#[derive(Serialize)]
struct GateView {
    name: &'static str,
    outcome: workdir_signals::Outcome,
    findings: Vec<Warning>,
}

fn gate_view((name, verdict): &(&'static str, Verdict)) -> GateView {
    let findings =
        verdict.findings().iter().map(|finding| Warning::new(finding.code(), finding.message()));
    GateView { name, outcome: verdict.outcome(), findings: findings.collect() }
}

pub(super) fn run(workdir: &Workdir, request: &Request, args: &Detect) -> Outcome {
    let request = detect::with_command(request, args);
    let answer = workdir.explain(&request);
    let identity = workdir.identity(&request);
    if let Some(start) = request.session().and_then(OsStr::to_str) {
        note_longer_id(start, workdir, &request);
    }
    if args.show.json {
        output::json([&Explanation {
            answer: &answer,
            session: identity.as_ref(),
            trace: answer.trace(),
            gates: answer.verdicts().iter().map(gate_view).collect(),
        }])?;
    } else {
        output::styled(&render(&answer, identity.as_ref(), &request))?;
    }
    detect::enforce_explicit_min(&answer, &args.show)
}

/// `status` shows only the start of an id, which names another session here.
fn note_longer_id(start: &str, workdir: &Workdir, request: &Request) {
    let live = workdir.live_sessions(request);
    if live.iter().all(|session| session.id != start)
        && let Some(session) = live.iter().find(|session| session.id.starts_with(start))
    {
        output::note(&format!("--session takes a whole id; did you mean `{}`?", session.id));
    }
}

fn render(answer: &Answer, identity: Option<&Identity>, request: &Request) -> String {
    let field = |label: &str, value: &str| {
        format!("{} {}\n", paint(BOLD, format_args!("{label:<8}")), printable(value))
    };
    let mut text = field("folder", &request.show(request.cwd()));
    let session =
        identity.map(|identity| format!("{}, from {}", identity.key(), identity.origin()));
    text += &field("session", session.as_deref().unwrap_or("none; name one with WORKDIR_SESSION"));
    text.push('\n');
    text.extend(answer.trace().iter().map(step_line));
    text.push('\n');
    for (name, verdict) in answer.verdicts() {
        text += &field(
            "gate",
            &format!("{name}: {}, {}", verdict.outcome(), gate_reason(verdict, request)),
        );
    }
    let place =
        answer.at_least(Confidence::Low).map_or("no repo".to_owned(), |path| request.show(path));
    text += &field("answer", &format!("{place} ({}, {})", answer.source(), answer.confidence()));
    if !answer.candidates().is_empty() {
        let mut names: Vec<_> =
            answer.candidates().iter().take(CANDIDATES_SHOWN).map(|path| name(path)).collect();
        if answer.candidates().len() > CANDIDATES_SHOWN {
            names.push("…".to_owned());
        }
        text += &field("could be", &names.join(", "));
    }
    text.extend(answer.warnings().iter().map(|warning| field("warning", warning.message())));
    if answer.confidence() < Confidence::Medium {
        text += &field("fix", answer.remedy());
    }
    text
}

fn step_line(step: &Step) -> String {
    let said = match (step.confidence(), step.status()) {
        (Some(band), _) => paint(band_style(band), format_args!("{band:<6}")),
        (None, Status::Unavailable) => paint(band_style(Confidence::None), "failed"),
        (None, _) => paint(DIM, "-     "),
    };
    let (mark, style, aside) = match step.status() {
        Status::Won => (">", BOLD, ""),
        Status::PassedOver => (" ", Style::new(), " (outranked)"),
        _ => (" ", DIM, ""),
    };
    let source = paint(style, format_args!("{mark} {:<9}", step.source()));
    format!(
        "{source}  {said}  {}\n",
        paint(style, format_args!("{}{aside}", printable(step.detail())))
    )
}

fn gate_reason(verdict: &Verdict, request: &Request) -> String {
    if let Some(objection) = verdict.objection() {
        return objection.problem().to_owned();
    }
    if let Some(finding) = verdict.findings().first() {
        return finding.message();
    }
    match (verdict.manager(), verdict.manifest()) {
        (manager, Some(manifest)) => {
            format!("{} would use {}", manager.unwrap_or("it"), request.show(manifest))
        }
        (Some(manager), None) => {
            format!("this {manager} call needs no project, or cannot be worked out")
        }
        (None, None) => "it finds nothing to object to".to_owned(),
    }
}
