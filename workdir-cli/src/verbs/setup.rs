//! `setup`.

use std::path::Path;

use clap::ValueEnum;
use workdir_signals::agents::{Agent, Protocol};
use workdir_signals::setup::{Action, Edit, Installer, SetupError, is_same_file};
use workdir_signals::{App, Request};

use super::Outcome;
use crate::args::{Setup, Shell};
use crate::failure::{FAULT, Failure};
use crate::output;
use crate::shells::Extras;
use crate::shells::theme::Theme;

pub(super) fn run(app: &App, request: &Request, args: &Setup) -> Outcome {
    let job = Job { installer: Installer::new(app, request), app, request, args };
    let (shells, agents): (Vec<_>, Vec<_>) = match &args.name {
        Some(name) => {
            (Shell::named(name).into_iter().collect(), name.parse().into_iter().collect())
        }
        None if args.remove => (Shell::value_variants().to_vec(), Agent::ALL.to_vec()),
        None => (job.shells_in_use(), job.installer.installed_agents().collect()),
    };
    if args.name.is_none() && !args.remove && Shell::of_user(request).is_none() {
        output::note(
            "$SHELL names no shell that workdir knows; name yours, as in `workdir setup bash`",
        );
    }
    let adds_segment = !shells.is_empty() && !args.remove && !args.print && !args.no_prompt;
    let shells = shells
        .into_iter()
        .map(|shell| (job.edit_shell(shell), Some("open a new terminal to use it")));
    let agents =
        agents.into_iter().map(|agent| (job.edit_agent(agent), Protocol::of(agent).advice()));
    // One file that cannot be used does not hold up the others.
    let outcomes: Vec<_> =
        shells.chain(agents).map(|(edit, advice)| job.finish(&edit?, advice)).collect();
    for outcome in &outcomes {
        if let Err(failure) = outcome {
            failure.report();
        }
    }
    if args.name.is_none()
        && args.remove
        && outcomes.iter().all(|changed| matches!(changed, Ok(false)))
    {
        output::note("there are no workdir hooks to remove");
    }
    if adds_segment && let Some(theme) = Theme::hiding_segment(app, request) {
        output::note(&format!("{}; {}", theme.problem(), theme.remedy(request)));
    }
    if outcomes.iter().any(Result::is_err) { Err(Failure::Exit(FAULT)) } else { Ok(()) }
}

struct Job<'a> {
    installer: Installer<'a>,
    app: &'a App,
    request: &'a Request,
    args: &'a Setup,
}

/// What a flag and its opposite say, if either is given.
fn choice(on: bool, off: bool) -> Option<bool> {
    (on || off).then_some(on)
}

impl Job<'_> {
    /// The user's own shell, and each that was set up before.
    fn shells_in_use(&self) -> Vec<Shell> {
        let own = Shell::of_user(self.request);
        let is_used =
            |shell: &Shell| own == Some(*shell) || shell.has_block(&self.installer, self.request);
        Shell::value_variants().iter().copied().filter(is_used).collect()
    }

    fn edit_agent(&self, agent: Agent) -> Result<Edit, SetupError> {
        let install = Action::Install { guard: choice(self.args.guard, self.args.no_guard) };
        self.installer.edit_agent(agent, if self.args.remove { Action::Remove } else { install })
    }

    fn edit_shell(&self, shell: Shell) -> Result<Edit, SetupError> {
        let args = self.args;
        let profile = shell.profile();
        let path = (profile.start_up)(self.request).ok_or(SetupError::NoHome)?;
        let block = self.installer.start_up_block(&path).unwrap_or_default();
        let old = Extras::in_block(&block, shell).unwrap_or(Extras { guard: false, prompt: true });
        let extras = Extras {
            guard: choice(args.guard, args.no_guard).unwrap_or(old.guard)
                && profile.guard.is_some(),
            prompt: choice(args.prompt, args.no_prompt).unwrap_or(old.prompt),
        };
        let mut lines = String::new();
        for &each in Shell::value_variants() {
            if each == shell {
                if !args.remove {
                    lines += &shell.block(self.installer.program(), self.app, extras);
                }
            } else if let Some(kept) = Extras::in_block(&block, each)
                && self.reads(each, &path)
            {
                lines += &each.block(self.installer.program(), self.app, kept);
            }
        }
        self.installer.edit_start_up(path, if lines.is_empty() { None } else { Some(&lines) })
    }

    /// Whether `path` is the shell's start-up file. bash and zsh may have the same one.
    fn reads(&self, shell: Shell, path: &Path) -> bool {
        (shell.profile().start_up)(self.request).is_some_and(|own| is_same_file(&own, path))
    }

    /// Prints or applies the edit, and returns whether it is a change.
    fn finish(&self, edit: &Edit, advice: Option<&str>) -> Result<bool, Failure> {
        let args = self.args;
        let file = self.request.show(edit.path());
        if args.name.is_none() && args.remove && !edit.is_change() {
            return Ok(false);
        }
        if args.print {
            let heading =
                if args.name.is_none() { format!("==> {file} <==\n") } else { String::new() };
            let text = edit.result().strip_prefix("\u{feff}".as_bytes()).unwrap_or(edit.result());
            output::print(|out| out.write_all(&[heading.as_bytes(), text].concat()))?;
            return Ok(edit.is_change());
        }
        edit.apply()?;
        let what = match (args.remove, edit.is_change()) {
            (false, true) => "wrote the hooks to",
            (false, false) => "the hooks are already in",
            (true, true) => "removed the hooks from",
            (true, false) => "there are no workdir hooks in",
        };
        match advice {
            Some(advice) if !args.remove => output::note(&format!("{what} {file}; {advice}")),
            _ => output::note(&format!("{what} {file}")),
        }
        Ok(edit.is_change())
    }
}
