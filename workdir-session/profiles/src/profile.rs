//! The facts that tell one agent from another.

use std::path::PathBuf;

use workdir_core::Request;

/// The facts about one agent.
#[derive(Debug)]
#[non_exhaustive]
pub struct Profile {
    /// Its name on the command line.
    pub name: &'static str,
    /// The names of its process, or of the script that an interpreter runs.
    pub programs: &'static [&'static str],
    /// The npm package's folder, by which its script is known whatever its name.
    pub package: &'static str,
    /// The variable that gives its shells the session's id.
    pub id_variable: Option<&'static str>,
    /// The variable that holds its process id.
    pub(crate) pid_variable: Option<&'static str>,
    /// Arguments under which one process serves several sessions.
    pub server_modes: &'static [&'static str],
    /// Whether its shells run where no other process can be seen.
    pub hides_processes: bool,
    pub(crate) folder: Folder,
    pub(crate) project_folder: &'static str,
    pub(crate) worktrees_folder: Option<&'static str>,
}

/// A folder that a variable can move.
#[derive(Clone, Copy, Debug)]
pub struct Folder {
    /// The variable.
    pub variable: &'static str,
    /// The way from the variable's value to the folder.
    pub below_variable: &'static str,
    /// The way from the home folder to it, when the variable is not set.
    pub below_home: &'static str,
}

impl Folder {
    /// A folder in home, unless `variable` names another.
    pub(crate) const fn new(variable: &'static str, below_home: &'static str) -> Self {
        Self { variable, below_variable: "", below_home }
    }

    /// Where it is for this request.
    pub fn find(&self, request: &Request) -> Option<PathBuf> {
        let (mut folder, below) = match request.path_var(self.variable) {
            Some(named) => (named, self.below_variable),
            None => (request.home()?.to_owned(), self.below_home),
        };
        folder.extend(below.split('/').filter(|part| !part.is_empty()));
        Some(folder)
    }
}
