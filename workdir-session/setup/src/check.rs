//! Checks an installation for the failures that would otherwise be silent.

use std::time::SystemTime;

use serde::Serialize;
use walkdir::WalkDir;
use workdir_agents::{Protocol, TranscriptFile};
use workdir_core::time::ago;
use workdir_core::{Request, Warning};
use workdir_session::Agent;

use crate::{Installer, find_program, has_guard, is_installed};

/// Bounds the search for a session that the hooks should have seen.
const MAX_ENTRIES: usize = 20_000;

/// How one check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Health {
    /// All is well.
    Ok,
    /// Nothing is broken, but there is something to know.
    Note,
    /// Something does not work.
    Problem,
}

/// What was checked and what was found. It serialises to an item of `doctor --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// `config`, `roots`, `state`, `pin`, `recall`, `prompt`, or the name of a shell or an agent.
    pub name: String,
    /// How it came out.
    pub status: Health,
    /// What was found, for people.
    pub detail: String,
    /// What to do. Every problem has one.
    pub fix: Option<String>,
}

impl Check {
    fn new(name: &str, status: Health, detail: impl Into<String>, fix: Option<String>) -> Self {
        Self { name: name.to_owned(), status, detail: detail.into(), fix }
    }

    /// A check that passed.
    pub fn ok(name: &str, detail: impl Into<String>) -> Self {
        Self::new(name, Health::Ok, detail, None)
    }

    /// A check that found nothing broken, but something to know.
    pub fn note(name: &str, detail: impl Into<String>, fix: Option<String>) -> Self {
        Self::new(name, Health::Note, detail, fix)
    }

    /// A check that failed.
    pub fn problem(name: &str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(name, Health::Problem, detail, Some(fix.into()))
    }

    /// A check that failed with this warning.
    pub fn of_warning(name: &str, warning: &Warning) -> Self {
        Self::problem(name, warning.problem(), warning.remedy().unwrap_or("correct that"))
    }
}

impl Installer<'_> {
    /// Whether an agent has the hooks and runs them. `last_run` is when they last saw a session.
    pub fn check_agent(&self, agent: Agent, last_run: Option<SystemTime>) -> Option<Check> {
        let request = self.request;
        let name = agent.name();
        let path = Protocol::of(agent).settings_file(request)?;
        let fix = format!("run `{} setup {name}`", self.app.command());
        let file = request.show(&path);
        let hooks = match self.installed_hooks(agent) {
            Ok(hooks) => hooks,
            Err(error) => {
                return Some(Check::problem(name, error.problem(), error.remedy()));
            }
        };
        if let Some((app, owner)) = self.other_owner(agent, &path, &hooks) {
            let detail = format!("{file} holds the hooks of `{} setup {owner}`", app.command());
            return Some(Check::note(name, detail, None));
        }
        if hooks.is_empty() {
            if !is_installed(agent, request) {
                return None;
            }
            let detail =
                format!("{file} has no workdir hooks, which is right if you use the plugin");
            return Some(Check::note(name, detail, Some(fix)));
        }
        if let Some(program) = hooks
            .iter()
            .filter_map(|words| words.first())
            .find(|program| !program.starts_with('$') && find_program(program, request).is_none())
        {
            return Some(Check::problem(
                name,
                format!("the hooks in {file} run {program}, which does not exist"),
                fix,
            ));
        }
        let guard = if has_guard(&hooks) { "with the guard" } else { "without the guard" };
        let installed = path.metadata().and_then(|metadata| metadata.modified()).ok()?;
        let advice = Protocol::of(agent).advice().map(str::to_owned);
        if last_run.is_none() && has_session_since(agent, installed, request) {
            let detail = format!("the hooks in {file} have never run, though {name} has");
            let restart = || format!("restart {name}, and check that its hooks are turned on");
            return Some(Check::problem(name, detail, advice.unwrap_or_else(restart)));
        }
        if let Some(stale) = self.check_stale(agent, &path, &hooks) {
            return Some(stale);
        }
        let start = format!("the hooks are in {file}, {guard}, and");
        Some(match last_run.map(|time| ago(time, request.now())) {
            Some(ago) => Check::ok(name, format!("{start} last saw a session {ago}")),
            None => Check::note(name, format!("{start} have never run"), advice),
        })
    }

    /// The note for an agent whose hooks are installed without the guard.
    pub fn check_guard(&self, agent: Agent) -> Option<Check> {
        let hooks = self.installed_hooks(agent).ok()?;
        if hooks.is_empty() || has_guard(&hooks) || !Protocol::of(agent).can_be_guarded() {
            return None;
        }
        let detail = "the guard is off, so a call in the wrong place gets a note and still runs";
        let fix = format!("run `{} setup {agent} --guard`", self.app.command());
        Some(Check::note(agent.name(), detail, Some(fix)))
    }
}

fn has_session_since(agent: Agent, time: SystemTime, request: &Request) -> bool {
    let places = Protocol::of(agent).transcript_places(request);
    let entries =
        places.iter().rev().flat_map(|place| WalkDir::new(place).follow_root_links(false));
    for entry in entries.take(MAX_ENTRIES).flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        // A session that was already open when the hooks were added does not run them.
        let is_later =
            metadata.created().or(metadata.modified()).is_ok_and(|started| started > time);
        if is_later && TranscriptFile::named(&entry.file_name().to_string_lossy()).is_some() {
            return true;
        }
    }
    false
}
