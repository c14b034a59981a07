//! The manifest gate: would this package manager find its project inside the repo?

mod advice;
mod arguments;
mod call;
mod created;
mod install;
mod judge;
mod managers;
mod pattern;
mod place;
mod search;
mod severity;
mod suggestion;
mod table;
mod workspace;

use std::path::Path;

use workdir_command::Invocation;
use workdir_core::{Gate, Request, Review, Verdict};

pub use self::table::{Manager, Rule, Search};

/// Judges each package-manager call in a command from the folder that it would run in.
///
/// The first mismatch decides, else the first match. A call that needs no project, or that cannot
/// be worked out, is exempt.
#[derive(Clone, Debug, Default)]
pub struct ManifestGate {
    added: Vec<Manager>,
}

impl ManifestGate {
    /// Adds a manager, which takes the place of any built-in one for the same program.
    #[must_use]
    pub fn with_manager(mut self, manager: Manager) -> Self {
        self.added.insert(0, manager);
        self
    }

    /// The names that its managers run under, apart from those that are patterns.
    pub fn programs(&self) -> impl Iterator<Item = &'static str> {
        let names = self.managers().flat_map(|manager| manager.program_globs().iter().copied());
        names.filter(|name| pattern::is_literal(name))
    }

    /// Whether this is a call of one of its managers.
    pub fn is_manager(&self, invocation: &Invocation, request: &Request) -> bool {
        call::Call::read(self, invocation, request).is_some()
    }

    fn managers(&self) -> impl Iterator<Item = &Manager> {
        self.added.iter().chain(managers::ALL)
    }
}

impl Gate for ManifestGate {
    fn review(&self, review: &Review<'_>) -> Verdict {
        judge::judge(self, review)
    }

    fn name(&self) -> &'static str {
        "manifest"
    }
}

/// Whether `folder` holds the manifest of one of the built-in managers.
pub fn is_package(folder: &Path) -> bool {
    let globs: Vec<_> = managers::ALL.iter().map(|manager| manager.manifests).collect();
    let globs = globs.join(" ").replace("./", "") + " requirements.txt Pipfile";
    search::file_names(folder)
        .iter()
        .any(|name| pattern::any(&globs, name) && folder.join(name).is_file())
}
