//! Which Python environment would a call use?

use std::path::{Path, PathBuf};

use workdir_command::{Invocation, Word};
use workdir_core::Request;

use super::call::Call;
use super::table::{Flag, Workspace};

/// What the earlier calls of a command have done about environments.
#[derive(Default)]
pub(crate) struct Environments {
    active: Active,
    /// The one that `uv venv` has made.
    made: Option<PathBuf>,
}

#[derive(Default)]
enum Active {
    /// The variables say which.
    #[default]
    Inherited,
    Sourced(PathBuf),
    Unknown,
}

impl Environments {
    /// Notes what one invocation does. `call` is its reading as a package manager, if it is one.
    pub(crate) fn follow(&mut self, invocation: &Invocation, call: Option<&Call<'_>>) {
        let Some(program) = invocation.program() else { return };
        let first = invocation.arguments().first();
        match (program, first.and_then(Word::as_str)) {
            ("source" | ".", Some(script)) if Path::new(script).ends_with("activate") => {
                let folder = invocation.absolute(script).and_then(|script| above_bin(&script));
                self.active = folder.map_or(Active::Unknown, Active::Sourced);
            }
            ("source" | ".", None)
            | ("deactivate" | "workon", _)
            | ("conda" | "mamba" | "micromamba", Some("activate" | "deactivate")) => {
                self.active = Active::Unknown;
            }
            _ if call.is_some_and(|call| call.is_one_of("venv")) => {
                self.made = invocation.absolute(".venv");
            }
            _ => {}
        }
    }

    /// The environment that the invocation runs in or installs into, if that can be told.
    pub(crate) fn used_by(
        &self,
        invocation: &Invocation,
        call: Option<&Call<'_>>,
        request: &Request,
    ) -> Option<PathBuf> {
        let active = || self.active(invocation, request);
        let Some(call) = call else { return of_program(invocation).or_else(active) };
        let local = || invocation.absolute(".venv").filter(|folder| folder.is_dir());
        match call.manager.name {
            "uv" if call.is_one_of("pip") => {
                of_flag(call).or_else(active).or_else(|| self.made.clone()).or_else(local)
            }
            "uv" if call.arguments.has_flag(&[Flag::Set("--active")]) => {
                active().or_else(|| of_uv_project(call, request))
            }
            "uv" => of_uv_project(call, request),
            "poetry" | "pdm" => active().or_else(local),
            "pip" => of_flag(call)
                .or_else(|| of_program(invocation))
                .or_else(active)
                .or_else(|| self.made.clone()),
            _ => None,
        }
    }

    fn active(&self, invocation: &Invocation, request: &Request) -> Option<PathBuf> {
        match &self.active {
            Active::Inherited => {
                let names = ["VIRTUAL_ENV", "CONDA_PREFIX"];
                let value = names.iter().find_map(|name| invocation.var(name, request))?;
                invocation.absolute(value.as_os_str()?)
            }
            Active::Sourced(folder) => Some(folder.clone()),
            Active::Unknown => None,
        }
    }
}

/// The environment of uv's project commands, which pay no heed to an active one.
pub(crate) fn of_uv_project(call: &Call<'_>, request: &Request) -> Option<PathBuf> {
    let start = call.lookup(call.invocation.folder()?, 0)?.folder;
    let project = start.ancestors().find(|folder| folder.join("pyproject.toml").is_file())?;
    let workspace = Workspace::Uv.around(project);
    let root = workspace.as_deref().and_then(Path::parent).unwrap_or(project);
    match call.invocation.var("UV_PROJECT_ENVIRONMENT", request) {
        Some(value) => call.invocation.absolute(root.join(value.as_os_str()?)),
        None => Some(root.join(".venv")),
    }
}

/// The folders that hold an environment's packages.
pub(crate) fn site_packages(environment: &Path) -> Vec<PathBuf> {
    let lib = environment.join("lib");
    let versions = std::fs::read_dir(lib).into_iter().flatten().flatten().map(|entry| entry.path());
    let folders = versions.chain([environment.join("Lib")]);
    folders.map(|folder| folder.join("site-packages")).filter(|folder| folder.is_dir()).collect()
}

/// A program that is named by its path uses the environment that it lies in, whichever is active.
fn of_program(invocation: &Invocation) -> Option<PathBuf> {
    let program =
        invocation.words().first().filter(|word| word.as_str() != invocation.program())?;
    above_bin(&invocation.absolute(program.as_os_str()?)?)
}

/// `--python` takes an environment, its interpreter, or a version.
fn of_flag(call: &Call<'_>) -> Option<PathBuf> {
    let (_, value) =
        call.arguments.flags.iter().rfind(|(name, _)| name == "--python" || name == "-p")?;
    let value = Path::new(value.as_ref()?.as_os_str()?);
    let path = call.invocation.absolute(value)?;
    if value.parent().is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("Scripts")) {
        return above_bin(&path);
    }
    let is_version = value.to_string_lossy().starts_with(|first: char| first.is_ascii_digit());
    if is_version { None } else { Some(path) }
}

fn above_bin(file: &Path) -> Option<PathBuf> {
    Some(file.parent()?.parent()?.to_owned())
}
