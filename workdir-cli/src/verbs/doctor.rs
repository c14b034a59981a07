//! `doctor`.

use clap::ValueEnum;
use workdir_signals::display::printable;
use workdir_signals::doctor::{Check, Health};
use workdir_signals::setup::Installer;
use workdir_signals::{App, Confidence, Request, Workdir};

use super::Outcome;
use crate::args::Shell;
use crate::failure::{Failure, UNSURE};
use crate::output::{self, band_style, paint};
use crate::shells::probe::{self, ProbeError};
use crate::shells::theme::Theme;

pub(super) fn run(workdir: &Workdir, request: &Request, json: bool) -> Outcome {
    let shells = Shell::value_variants().iter();
    let shells: Vec<_> = shells.filter_map(|&shell| ask(shell, workdir.app(), request)).collect();
    let mut checks = workdir.doctor(request, &shells);
    if let Some(theme) = Theme::hiding_segment(workdir.app(), request) {
        checks.push(Check::note("prompt", theme.problem(), Some(theme.remedy(request))));
    }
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

/// Whether a new shell has the hook. Only the user's own, or one that was set up, must have it.
fn ask(shell: Shell, app: &App, request: &Request) -> Option<Check> {
    let profile = shell.profile();
    let path = (profile.start_up)(request)?;
    let is_expected = Shell::of_user(request) == Some(shell)
        || shell.has_block(&Installer::new(app, request), request);
    if !is_expected && !path.exists() {
        return None;
    }
    let (name, file) = (profile.name, request.show(&path));
    match probe::ask(shell, profile.probe.as_terminal, profile.probe.hook_test, request) {
        Ok(answer) if answer == "0" => {
            let ok = || Check::ok(name, format!("a new {name} loads the prompt hook"));
            Some(ask_login_bash(shell, request).unwrap_or_else(ok))
        }
        _ if !is_expected => None,
        Ok(_) => Some(Check::problem(
            name,
            format!("a new {name} does not load the prompt hook"),
            format!(
                "run `{} setup {name}`, and see that nothing in {file} skips or replaces the hook",
                app.command()
            ),
        )),
        Err(ProbeError::NotInstalled) => None,
        Err(error) => {
            let detail = format!("cannot tell whether {name} loads the prompt hook: {error}");
            Some(Check::note(name, detail, Some("try `wcd` in a new terminal".to_owned())))
        }
    }
}

/// The note for a bash that lacks the hook as a login shell, which reads another file.
fn ask_login_bash(shell: Shell, request: &Request) -> Option<Check> {
    let script = shell.profile().probe.hook_test;
    if shell != Shell::Bash || probe::ask(shell, &["-l", "-i"], script, request).ok()? == "0" {
        return None;
    }
    let detail = "a new bash loads the prompt hook, but not as a login shell, as under ssh or tmux";
    let file = request.show(&crate::shells::bash::login_file(request.home()?));
    // Other shells read `.profile` too.
    let fix = format!("add `if [ -n \"$BASH_VERSION\" ]; then . ~/.bashrc; fi` to {file}");
    Some(Check::note("bash", detail, Some(fix)))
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
