//! The manifest gate: would this package manager find its project inside the repo?

mod advice;
mod arguments;
mod call;
mod case;
mod created;
mod effects;
mod environment;
mod gate;
mod gradle;
mod install;
mod judge;
mod managers;
mod other_copy;
mod pattern;
mod place;
mod search;
mod severity;
mod sharing;
mod suggestion;
mod table;
mod workspace;

use std::path::Path;

use workdir_core::{Gate, Review, Verdict};

pub use self::gate::ManifestGate;
pub use self::table::{Manager, Rule, Search};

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
    let globs = managers::package_files().collect::<Vec<_>>().join(" ").replace("./", "");
    search::file_names(folder)
        .iter()
        .any(|name| pattern::any(&globs, name) && folder.join(name).is_file())
}
