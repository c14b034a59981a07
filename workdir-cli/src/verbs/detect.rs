//! `detect`, and `focus`, which prints in the same way.

use workdir_signals::display::last_part;
use workdir_signals::{Answer, Confidence, Request, Workdir};

use super::Outcome;
use crate::args::{Detect, Show};
use crate::failure::{Failure, UNSURE};
use crate::output;

/// `moved` says that `-C` named the folder. The session is not in it, so no visit is recorded.
pub(super) fn run(workdir: &Workdir, request: &Request, args: &Detect, moved: bool) -> Outcome {
    let request = with_command(request, args);
    let answer =
        if args.no_record || moved { workdir.resolve(&request) } else { workdir.detect(&request) };
    print(&answer, &args.show)
}

pub(super) fn with_command(request: &Request, args: &Detect) -> Request {
    match &args.command {
        Some(text) => request.clone().command(text),
        None if args.words.is_empty() => request.clone(),
        None => request.clone().argv(&args.words),
    }
}

pub(super) fn print(answer: &Answer, show: &Show) -> Outcome {
    if show.json {
        output::json([answer])?;
        return enforce_explicit_min(answer, show);
    }
    output::warnings(answer.warnings());
    let path = answer.at_least(show.min.unwrap_or(Confidence::Medium))?;
    let text = if show.name { last_part(path) } else { path.as_os_str() };
    Ok(output::lines([text.as_encoded_bytes()])?)
}

/// Output that shows the band needs no default minimum, so only `--min` sets one.
pub(super) fn enforce_explicit_min(answer: &Answer, show: &Show) -> Outcome {
    let weakest = show.min.unwrap_or(Confidence::None);
    let path = answer.at_least(weakest)?;
    if show.json && answer.confidence().for_text(path) < weakest {
        return Err(Failure::Exit(UNSURE));
    }
    Ok(())
}
