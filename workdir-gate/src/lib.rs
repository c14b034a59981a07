//! The manifest gate: would this package manager find its project inside the repo?
//!
//! Each [`Manager`] is a short table, and one algorithm reads them all. To add one:
//!
//! ```
//! use workdir_gate::{Manager, ManifestGate, Redirect, Rule, Search};
//!
//! const CABAL: Manager = Manager::new("cabal", "*.cabal cabal.project", Search::Up)
//!     .redirects(&[Redirect::start("--project-dir")])
//!     .rules(&[Rule::creates("init"), Rule::needs("build, test, run")]);
//!
//! let gate = ManifestGate::default().with_manager(CABAL);
//! ```

mod advice;
mod arguments;
mod call;
mod judge;
mod managers;
mod pattern;
mod search;
mod table;
mod workspace;

use workdir_core::{Gate, Review, Verdict};

pub use table::{Manager, Redirect, Rule, Search};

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

    fn managers(&self) -> impl Iterator<Item = &Manager> {
        self.added.iter().chain(managers::ALL)
    }
}

impl Gate for ManifestGate {
    fn review(&self, review: &Review<'_>) -> Verdict {
        judge::judge(self, review)
    }
}
