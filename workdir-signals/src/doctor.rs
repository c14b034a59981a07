//! Checks an installation for the failures that would otherwise be silent.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;
use workdir_core::support::files::{self, MIB};
use workdir_core::support::time::ago;
use workdir_core::{Confidence, Context, Request, Warning, platform, shell};
use workdir_session::agents::{Agent, TranscriptFile};

use crate::Workdir;
use crate::setup::{Installer, find_program, has_guard, is_installed};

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
    /// `config`, `roots`, `state`, `pin`, `recall`, or the name of a shell or an agent.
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

    fn ok(name: &str, detail: impl Into<String>) -> Self {
        Self::new(name, Health::Ok, detail, None)
    }

    fn problem(name: &str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(name, Health::Problem, detail, Some(fix.into()))
    }

    /// A warning ends with its remedy, after a semicolon.
    fn of_warning(name: &str, warning: &Warning) -> Self {
        let (detail, fix) =
            warning.message().rsplit_once("; ").unwrap_or((warning.message(), "correct that"));
        Self::problem(name, detail, fix)
    }
}

/// A shell's start-up file.
#[derive(Clone, Copy, Debug)]
pub struct StartUp<'a> {
    /// The shell's name, as `setup` takes it.
    pub shell: &'a str,
    /// The file.
    pub path: &'a Path,
    /// Whether this is the user's own shell, which should have the hook.
    pub is_default: bool,
}

impl Workdir {
    /// Runs every check. Build with [`tolerate_bad_config`](crate::Builder::tolerate_bad_config),
    /// so that a bad config is one of the problems.
    pub fn doctor(&self, request: &Request, start_ups: &[StartUp<'_>]) -> Vec<Check> {
        let context = self.engine.context(request);
        let mut checks: Vec<_> = self
            .config
            .warnings()
            .iter()
            .map(|warning| Check::of_warning("config", warning))
            .collect();
        checks.extend(checks.is_empty().then(|| Check::ok("config", "it has no mistakes")));
        checks.extend(self.check_roots(request));
        checks.extend(self.check_state(&context));
        checks.extend(start_ups.iter().filter_map(|start_up| self.check_shell(start_up, request)));
        let installer = Installer::new(&self.app, request);
        for &agent in Agent::ALL {
            checks.extend(self.check_agent(agent, &installer, &context));
            checks.extend(self.check_guard(agent, &installer));
        }
        #[cfg(feature = "recall")]
        checks.extend(self.check_recall(request));
        checks
    }

    fn check_roots(&self, request: &Request) -> Vec<Check> {
        let roots = self.file_system.workspace_roots(request).filter(|_| self.config.names_roots());
        let check = |root: std::path::PathBuf| match root.is_dir() {
            true => Check::ok("roots", format!("{} exists", request.show(&root))),
            false => Check::problem(
                "roots",
                format!("{} is not a folder", request.show(&root)),
                "correct `workspace_roots` in the config",
            ),
        };
        roots.map(check).collect()
    }

    fn check_state(&self, context: &Context<'_>) -> Vec<Check> {
        let request = context.request();
        let Some(folder) = self.app.folder(request) else {
            return vec![Check::problem(
                "state",
                "there is no folder for it",
                "set HOME or WORKDIR_HOME",
            )];
        };
        let blocked = [folder.join("session"), folder.clone()].into_iter().find_map(|path| {
            let nearest = path.ancestors().find(|path| path.exists())?;
            (!nearest.is_dir() || !platform::is_writable(nearest)).then(|| request.show(nearest))
        });
        let mut checks = vec![match blocked {
            Some(path) => Check::problem(
                "state",
                format!("cannot write in {path}"),
                "make it a folder that you can write, or set WORKDIR_HOME to one",
            ),
            None => Check::ok("state", format!("it is kept in {}", request.show(&folder))),
        }];
        let warnings = [self.sessions.warning(context), self.sessions.known_checkouts(context).1];
        checks.extend(warnings.iter().flatten().map(|warning| Check::of_warning("state", warning)));
        let answer = self.resolve(&request.clone().without_searches());
        let is_broken = answer.is_pinned() && answer.confidence() == Confidence::None;
        checks.extend(is_broken.then(|| Check::problem("pin", answer.reason(), answer.remedy())));
        checks
    }

    fn check_shell(&self, start_up: &StartUp<'_>, request: &Request) -> Option<Check> {
        let (name, file) = (start_up.shell, request.show(start_up.path));
        let fix = format!("run `{} setup {name}`", self.app.command());
        let bytes = files::read(start_up.path, 16 * MIB).unwrap_or_default();
        let Some(program) = String::from_utf8_lossy(&bytes)
            .lines()
            .find_map(|line| init_program(line, name, request))
        else {
            return start_up.is_default.then(|| {
                Check::problem(name, format!("{file} does not load the prompt hook"), fix)
            });
        };
        Some(match find_program(&program, request) {
            Some(_) => Check::ok(name, format!("{file} loads the prompt hook")),
            None => {
                Check::problem(name, format!("{file} runs {program}, which does not exist"), fix)
            }
        })
    }

    fn check_agent(
        &self,
        agent: Agent,
        installer: &Installer<'_>,
        context: &Context<'_>,
    ) -> Option<Check> {
        let (request, name) = (context.request(), agent.name());
        let (path, fix) =
            (agent.settings_file(request)?, format!("run `{} setup {name}`", self.app.command()));
        let (file, last_run) = (request.show(&path), self.sessions.last_hook_run(context, agent));
        let hooks = match installer.installed_hooks(agent) {
            Ok(hooks) => hooks,
            Err(error) => {
                return Some(Check::of_warning(name, &Warning::new("", error.to_string())));
            }
        };
        if hooks.is_empty() {
            let detail =
                format!("{file} has no workdir hooks, which is right if you use the plugin");
            return is_installed(agent, request)
                .then(|| Check::new(name, Health::Note, detail, Some(fix)));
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
        let advice = agent.advice().map(str::to_owned);
        Some(match last_run {
            Some(time) => Check::ok(
                name,
                format!(
                    "the hooks are in {file}, {guard}, and last saw a session {}",
                    ago(time, request.now())
                ),
            ),
            None if has_session_since(agent, installed, request) => {
                let fix = advice.unwrap_or_else(|| {
                    format!("restart {name}, and check that its hooks are turned on")
                });
                Check::problem(
                    name,
                    format!("the hooks in {file} have never run, though {name} has"),
                    fix,
                )
            }
            None => Check::new(
                name,
                Health::Note,
                format!("the hooks are in {file}, {guard}, and have never run"),
                advice,
            ),
        })
    }

    fn check_guard(&self, agent: Agent, installer: &Installer<'_>) -> Option<Check> {
        let hooks = installer.installed_hooks(agent).ok()?;
        if hooks.is_empty() || has_guard(&hooks) || !agent.can_be_guarded() {
            return None;
        }
        let detail = "the guard is off, so a call in the wrong place gets a note and still runs";
        let fix = format!("run `{} setup {agent} --guard`", self.app.command());
        Some(Check::new(agent.name(), Health::Note, detail, Some(fix)))
    }

    /// The registry is asked only at a parent, which home always is.
    #[cfg(feature = "recall")]
    fn check_recall(&self, request: &Request) -> Option<Check> {
        let request = request.clone().at(request.home()?);
        match self.recall.registry(&self.engine.context(&request)) {
            (_, Some(warning)) => Some(Check::of_warning("recall", &warning)),
            (registry, None) => {
                Some(Check::ok("recall", format!("it lists {} repos", registry?.entries().len())))
            }
        }
    }
}

/// The program that a line runs `init` with, in any shell's way of loading its output.
fn init_program(line: &str, shell: &str, request: &Request) -> Option<String> {
    let line = line
        .trim()
        .strip_prefix("# made by:")
        .or(Some(line.trim()).filter(|line| !line.starts_with('#')))?;
    let (start, _) = line.split_once(&format!(" init {shell}"))?;
    let start = ["\"$(", "(& ", "; and "]
        .iter()
        .fold(start, |start, opening| start.split_once(opening).map_or(start, |(_, rest)| rest));
    let script = shell::read_past(start, Path::new(""), request).ok()?;
    let program = script.invocations().last()?.words().first()?.as_str()?;
    program.contains("workdir").then(|| program.to_owned())
}

fn has_session_since(agent: Agent, time: SystemTime, request: &Request) -> bool {
    let mut pending = agent.transcript_places(request);
    for _ in 0..MAX_ENTRIES {
        let Some(path) = pending.pop() else { break };
        let Ok(metadata) = path.symlink_metadata() else { continue };
        // A session that was already open when the hooks were added does not run them.
        let is_later =
            metadata.created().or(metadata.modified()).is_ok_and(|started| started > time);
        if is_later && TranscriptFile::named(&path.to_string_lossy()).is_some() {
            return true;
        }
        pending.extend(
            metadata
                .is_dir()
                .then(|| fs::read_dir(path).ok())
                .flatten()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path()),
        );
    }
    false
}
