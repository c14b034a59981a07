//! The manifest gate and the managers that it knows.

use workdir_command::Invocation;
use workdir_core::Request;

use super::call::Call;
use super::{managers, pattern};
use crate::Manager;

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
        Call::read(self, invocation, request).is_some()
    }

    pub(super) fn managers(&self) -> impl Iterator<Item = &Manager> {
        self.added.iter().chain(managers::ALL)
    }
}
