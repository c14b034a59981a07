//! Workspaces: a file further up that takes a project over, lock file and all.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::Value;
use workdir_core::support::files::{self, MIB};
use workdir_core::support::text::without_bom;

use crate::table::Workspace;

impl Workspace {
    /// The file of the nearest workspace that takes in the project in `folder`.
    pub(crate) fn around(self, folder: &Path) -> Option<PathBuf> {
        let name = match self {
            Self::Marked(name, _) => name,
            Self::PackageJson => "package.json",
        };
        folder.ancestors().find_map(|ancestor| {
            let file = ancestor.join(name);
            let bytes = files::read(&file, MIB).ok()?;
            let takes_in = match self {
                Self::Marked(_, marker) => String::from_utf8_lossy(&bytes).contains(marker),
                Self::PackageJson => {
                    ancestor != folder && lists_member(&bytes, folder.strip_prefix(ancestor).ok()?)
                }
            };
            takes_in.then_some(file)
        })
    }
}

fn lists_member(package: &[u8], member: &Path) -> bool {
    let package: Value = serde_json::from_slice(without_bom(package)).unwrap_or_default();
    let workspaces = &package["workspaces"];
    let globs = workspaces.as_array().or(workspaces["packages"].as_array());
    let matches = |glob: &&str| {
        let glob = glob.trim_start_matches('!').trim_start_matches("./").trim_end_matches('/');
        let glob = GlobBuilder::new(glob).literal_separator(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(member))
    };
    let last_match =
        globs.into_iter().flatten().take(256).filter_map(Value::as_str).filter(matches).last();
    last_match.is_some_and(|glob| !glob.starts_with('!'))
}
