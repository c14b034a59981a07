//! Installing the hooks in agents' settings and in shells' start-up files.
//!
//! A change is first worked out as an [`Edit`], which can be shown or applied. Removing the hooks
//! gives back every byte that the file had before.
//!
//! ```
//! use workdir_core::{App, Request};
//! use workdir_session::Agent;
//! use workdir_setup::{Action, Installer};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let home = workdir_core::paths::real(scratch.path());
//!     let (app, request) = (App::default(), Request::new(&home).with_vars([("HOME", &home)]));
//!
//!     let installer = Installer::new(&app, &request);
//!     let edit = installer.edit_agent(Agent::Claude, Action::Install { guard: Some(true) })?;
//!     assert_eq!(edit.path(), home.join(".claude/settings.json"));
//!     edit.apply()?;
//!     assert!(std::fs::read_to_string(edit.path())?.contains("--guard"));
//!     Ok(())
//! }
//! ```

mod block;
mod check;
mod draft;
mod edit;
mod error;
mod home;
mod hooks;
mod json;
mod owner;
mod stale;
mod trust;

use std::path::{Path, PathBuf};

use workdir_agents::{HookCommand, Hooks, Protocol};
use workdir_core::{App, Request, platform};
use workdir_session::Agent;

pub use self::check::{Check, Health};
pub use self::edit::Edit;
pub use self::error::SetupError;

/// What to do to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Add the hooks, or bring them up to date.
    Install {
        /// Whether they may deny calls. `None` keeps what the file has, and guards a first set-up.
        guard: Option<bool>,
    },
    /// Take the hooks out.
    Remove,
}

/// The binary that the hooks will run, and the app that it acts for.
#[derive(Clone, Debug)]
pub struct Installer<'a> {
    program: PathBuf,
    app: &'a App,
    request: &'a Request,
}

impl<'a> Installer<'a> {
    /// An installer for this very binary.
    ///
    /// It is named in full, because an agent's `PATH` may not be the shell's. A link on the `PATH`
    /// is preferred to its target, which a package manager moves at each upgrade.
    pub fn new(app: &'a App, request: &'a Request) -> Self {
        let own = std::env::current_exe().and_then(|own| platform::canonicalize(&own)).ok();
        let link =
            on_path("workdir", request).find(|program| platform::canonicalize(program).ok() == own);
        Self { program: link.or(own).unwrap_or_else(|| "workdir".into()), app, request }
    }

    /// The binary that the hooks will run.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The agents that have a folder of settings, or a command on the `PATH`.
    pub fn installed_agents(&self) -> impl Iterator<Item = Agent> {
        Agent::ALL.iter().copied().filter(|agent| is_installed(*agent, self.request))
    }

    /// The change to an agent's settings.
    pub fn edit_agent(&self, agent: Agent, action: Action) -> Result<Edit, SetupError> {
        let edit =
            Edit::open(Protocol::of(agent).settings_file(self.request).ok_or(SetupError::NoHome)?)?;
        let hooks = |is_guarded| self.hooks(agent, is_guarded);
        let own = hooks::Own { program: &self.program };
        // A file that cannot be read is refused below.
        let installed =
            edit.read_text(|text| own.commands(text, &hooks(false))).unwrap_or_default();
        if let Some((app, owner)) = self.other_owner(agent, edit.path(), &installed) {
            if action == Action::Remove && app.name() == self.app.name() {
                return Ok(edit);
            }
            let command = format!("{} setup {owner}", app.command());
            return Err(SetupError::Taken { path: edit.path().to_owned(), command });
        }
        edit.with_text(|text| match action {
            Action::Install { guard } => {
                let is_guarded = guard.unwrap_or(installed.is_empty() || has_guard(&installed));
                own.add(text, hooks(is_guarded)).map(Some)
            }
            Action::Remove => text.map_or(Ok(None), |text| own.remove(text, &hooks(false))),
        })
    }

    /// The change to a shell's start-up file. Without `lines`, the block is taken out.
    pub fn edit_start_up(&self, path: PathBuf, lines: Option<&str>) -> Result<Edit, SetupError> {
        let program = workdir_core::paths::last_part(&self.program).to_string_lossy();
        let edit = Edit::open(path)?;
        self.check_block_owner(edit.path(), &block::own_lines(edit.before(), &program))?;
        edit.with_bytes(|bytes| block::edit(bytes, lines, &program))
    }

    /// The lines that load workdir for this app, in the block of a shell's start-up file.
    pub fn start_up_block(&self, path: &Path) -> Option<String> {
        let program = workdir_core::paths::last_part(&self.program).to_string_lossy();
        let block = block::own_lines(Edit::open(path.to_owned()).ok()?.before(), &program);
        self.check_block_owner(path, &block).is_ok().then_some(block)
    }

    /// The words of each of workdir's hooks in an agent's settings.
    pub(crate) fn installed_hooks(&self, agent: Agent) -> Result<Vec<Vec<String>>, SetupError> {
        let Some(path) = Protocol::of(agent).settings_file(self.request) else {
            return Ok(Vec::new());
        };
        let own = hooks::Own { program: &self.program };
        let mut commands =
            Edit::open(path)?.read_text(|text| own.commands(text, &self.hooks(agent, false)))?;
        for program in commands.iter_mut().filter_map(|words| words.first_mut()) {
            if let Some(path) = home::expand(program, self.request) {
                *program = path;
            }
        }
        Ok(commands)
    }

    fn hooks(&self, agent: Agent, is_guarded: bool) -> Hooks {
        let mut hooks = Protocol::of(agent).hooks(&HookCommand {
            program: &self.program,
            app: self.app,
            is_guarded,
        });
        home::contract(&mut hooks, &self.program, self.request);
        hooks
    }

    /// Whether a hook should stay silent, because the agent's own settings will run workdir for the
    /// same event. That is so for a plugin's hook, and for one that another agent has borrowed.
    pub fn is_duplicate(&self, sender: Agent) -> bool {
        let runs = |words: &Vec<String>| {
            words.first().is_some_and(|program| find_program(program, self.request).is_some())
        };
        self.installed_hooks(sender).is_ok_and(|hooks| hooks.iter().any(runs))
    }
}

pub(crate) fn has_guard(commands: &[Vec<String>]) -> bool {
    commands.iter().flatten().any(|word| word == "--guard")
}

pub(crate) fn is_installed(agent: Agent, request: &Request) -> bool {
    agent.folder(request).is_some_and(|folder| folder.is_dir())
        || agent.programs().any(|name| on_path(name, request).next().is_some())
}

/// Each executable of that name in the absolute folders of the request's `PATH`.
pub fn on_path(name: &str, request: &Request) -> impl Iterator<Item = PathBuf> {
    let folders = request.var("PATH").into_iter().flat_map(std::env::split_paths);
    let path = std::env::join_paths(folders.filter(|folder| folder.is_absolute())).ok();
    which::which_in_global(name, path).into_iter().flatten().filter(|program| program.is_absolute())
}

/// The file that a hook's first word runs.
pub(crate) fn find_program(word: &str, request: &Request) -> Option<PathBuf> {
    if !word.contains(['/', '\\']) {
        return on_path(word, request).next();
    }
    let path = request.absolute(word.as_ref());
    path.is_file().then_some(path)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn only_an_executable_on_the_requests_path_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("sh");
        fs::write(&program, "").unwrap();
        let request = Request::new("/").with_vars([("PATH", folder.path())]);
        assert_eq!(on_path("sh", &request).next(), None);
        fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
        assert_eq!(on_path("sh", &request).collect::<Vec<_>>(), [program]);
    }
}
