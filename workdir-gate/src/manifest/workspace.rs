//! Workspaces: a file further up that takes a project over, lock file and all.

use std::path::{Path, PathBuf};

use serde_json::Value;
use workdir_core::files::{self, MIB};
use workdir_core::glob::Matcher;
use workdir_core::text::without_bom;

use super::table::Workspace;

impl Workspace {
    fn file_name(self) -> &'static str {
        match self {
            Self::Marked(name, _) => name,
            Self::PackageJson => "package.json",
        }
    }

    /// Whether `folder` is the top of such a workspace.
    pub(crate) fn is_root(self, folder: &Path) -> bool {
        match self {
            Self::Marked(name, _) => self.around(folder) == Some(folder.join(name)),
            Self::PackageJson => !read_package(folder)["workspaces"].is_null(),
        }
    }

    /// The file of the nearest workspace that takes in the project in `folder`.
    pub(crate) fn around(self, folder: &Path) -> Option<PathBuf> {
        folder.ancestors().find_map(|ancestor| {
            let file = ancestor.join(self.file_name());
            let bytes = files::read(&file, MIB).ok()?;
            let takes_in = match self {
                Self::Marked(_, marker) => {
                    let mut lines = without_bom(&bytes).split(|&byte| byte == b'\n');
                    lines.any(|line| line.trim_ascii_start().starts_with(marker.as_bytes()))
                }
                Self::PackageJson => {
                    ancestor != folder && lists_member(&bytes, folder.strip_prefix(ancestor).ok()?)
                }
            };
            takes_in.then_some(file)
        })
    }
}

/// The `package.json` in `folder`. One that is missing or does not parse says nothing.
pub(crate) fn read_package(folder: &Path) -> Value {
    parse_package(&files::read(&folder.join("package.json"), MIB).unwrap_or_default())
}

fn parse_package(bytes: &[u8]) -> Value {
    serde_json::from_slice(without_bom(bytes)).unwrap_or_default()
}

fn lists_member(package: &[u8], member: &Path) -> bool {
    let package = parse_package(package);
    let workspaces = &package["workspaces"];
    let globs = workspaces.as_array().or(workspaces["packages"].as_array());
    let matches = |glob: &&str| {
        let glob = glob.trim_start_matches('!').trim_start_matches("./").trim_end_matches('/');
        Matcher::new(glob, true).is_some_and(|glob| glob.is_match(member))
    };
    let last_match =
        globs.into_iter().flatten().take(256).filter_map(Value::as_str).filter(matches).last();
    last_match.is_some_and(|glob| !glob.starts_with('!'))
}
