//! `explain`.

use std::io;

use anstyle::Style;
use serde::Serialize;
use workdir_signals::session::Identity;
use workdir_signals::support::paths::name;
use workdir_signals::support::text::printable;
use workdir_signals::{Answer, Confidence, Request, Status, Step, Verdict, Workdir};

use super::{Outcome, answer};
use crate::args::Detect;
use crate::output::{self, BOLD, DIM, Palette, band_style};

const CANDIDATES_SHOWN: usize = 10;

#[derive(Serialize)]
struct Explanation<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    session: Option<&'a Identity>,
    trace: &'a [Step],
}

pub(super) fn run(workdir: &Workdir, request: &Request, args: &Detect) -> Outcome {
    let request = answer::with_command(request, args);
    let (answer, identity) = (workdir.explain(&request), workdir.identity(&request));
    if args.show.json {
        output::json([&Explanation {
            answer: &answer,
            session: identity.as_ref(),
            trace: answer.trace(),
        }])?;
    } else {
        let text = render(&answer, identity.as_ref(), &request, Palette::of(&io::stdout()));
        output::print(|out| out.write_all(text.as_bytes()))?;
    }
    answer::enforce_explicit_min(&answer, &args.show)
}

fn render(
    answer: &Answer,
    identity: Option<&Identity>,
    request: &Request,
    palette: Palette,
) -> String {
    let field = |label: &str, value: &str| {
        format!("{} {}\n", palette.paint(BOLD, format_args!("{label:<8}")), printable(value))
    };
    let mut text = field("folder", &request.show(request.cwd()));
    let session =
        identity.map(|identity| format!("{}, from {}", identity.key(), identity.origin()));
    text += &field("session", session.as_deref().unwrap_or("none; name one with WORKDIR_SESSION"));
    text.push('\n');
    text.extend(answer.trace().iter().map(|step| step_line(step, palette)));
    text.push('\n');
    if let Some(verdict) = answer.gate() {
        text += &field("gate", &gate_line(verdict, request));
    }
    let place =
        answer.at_least(Confidence::Low).map_or("no repo".to_owned(), |path| request.show(path));
    text += &field("answer", &format!("{place} ({}, {})", answer.source(), answer.confidence()));
    if !answer.candidates().is_empty() {
        let mut names: Vec<_> =
            answer.candidates().iter().take(CANDIDATES_SHOWN).map(|path| name(path)).collect();
        names.extend((answer.candidates().len() > CANDIDATES_SHOWN).then(|| "…".to_owned()));
        text += &field("could be", &names.join(", "));
    }
    text.extend(answer.warnings().iter().map(|warning| field("warning", warning.message())));
    let fix = (answer.confidence() < Confidence::Medium).then(|| answer.remedy());
    text.extend(fix.or(answer.gate().and_then(Verdict::fix)).map(|fix| field("fix", fix)));
    text
}

fn step_line(step: &Step, palette: Palette) -> String {
    let said = match (step.confidence(), step.status()) {
        (Some(band), _) => palette.paint(band_style(band), format_args!("{band:<6}")),
        (None, Status::Unavailable) => palette.paint(band_style(Confidence::None), "failed"),
        (None, _) => palette.paint(DIM, "-     "),
    };
    let (mark, style, aside) = match step.status() {
        Status::Won => (">", BOLD, ""),
        Status::PassedOver => (" ", Style::new(), " (outranked)"),
        _ => (" ", DIM, ""),
    };
    let source = palette.paint(style, format_args!("{mark} {:<9}", step.source()));
    format!(
        "{source}  {said}  {}\n",
        palette.paint(style, format_args!("{}{aside}", printable(step.detail())))
    )
}

fn gate_line(verdict: &Verdict, request: &Request) -> String {
    let manager = verdict.manager().unwrap_or("it");
    let uses = verdict
        .manifest()
        .map(|manifest| format!("{manager} would use {}", request.show(manifest)));
    let exempt = || match verdict.manager() {
        Some(manager) => format!("this {manager} call needs no project, or cannot be worked out"),
        None => "no package manager is called".to_owned(),
    };
    format!(
        "{}: {}",
        verdict.outcome(),
        verdict.problem().map(str::to_owned).or(uses).unwrap_or_else(exempt)
    )
}
