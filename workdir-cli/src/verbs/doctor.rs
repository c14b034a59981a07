//! `doctor`.

use clap::ValueEnum;
use workdir_signals::display::printable;
use workdir_signals::doctor::{Check, Health, StartUp};
use workdir_signals::{Confidence, Request, Workdir};

use super::Outcome;
use crate::args::Shell;
use crate::failure::{Failure, UNSURE};
use crate::output::{self, band_style, paint};

pub(super) fn run(workdir: &Workdir, request: &Request, json: bool) -> Outcome {
    let mut start_ups = Vec::new();
    for &shell in Shell::value_variants() {
        let Some(path) = (shell.profile().start_up)(request) else { continue };
        let is_default = Shell::of_user(request) == Some(shell);
        start_ups.push(StartUp::new(shell.profile().name, path).default_shell(is_default));
    }
    let checks = workdir.doctor(request, &start_ups);
    if json {
        output::json([&checks])
    } else {
        output::styled(&checks.iter().map(render).collect::<String>())
    }?;
    if checks.iter().any(|check| check.status == Health::Problem) {
        Err(Failure::Exit(UNSURE))
    } else {
        Ok(())
    }
}

fn render(check: &Check) -> String {
    let (word, band) = match check.status {
        Health::Ok => ("ok", Confidence::Medium),
        Health::Problem => ("problem", Confidence::None),
        _ => ("note", Confidence::Low),
    };
    let fix = check.fix.as_ref().map(|fix| format!("{:20}fix: {}\n", "", printable(fix)));
    format!(
        "{} {:<11} {}\n{}",
        paint(band_style(band), format_args!("{word:<7}")),
        check.name,
        printable(&check.detail),
        fix.unwrap_or_default()
    )
}
