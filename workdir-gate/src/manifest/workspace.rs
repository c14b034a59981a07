//! Workspaces: a file further up that takes a project over, lock file and all.

use std::path::{Path, PathBuf};

use serde_json::Value;
use workdir_core::files::{self, MIB};
use workdir_core::glob::Matcher;
use workdir_core::text::{check_toml_size, without_bom};

use super::pattern;
use super::table::Workspace;

impl Workspace {
    fn file_name(self) -> &'static str {
        match self {
            Self::File(name) => name,
            Self::Cargo => "Cargo.toml",
            Self::Uv => "pyproject.toml",
            Self::PackageJson => "package.json",
        }
    }

    /// Whether `folder` is the top of such a workspace.
    pub(crate) fn is_root(self, folder: &Path) -> bool {
        match self {
            Self::PackageJson => !read_package(folder)["workspaces"].is_null(),
            _ => self.around(folder) == Some(folder.join(self.file_name())),
        }
    }

    /// The file of the nearest workspace that takes in the project in `folder`.
    pub(crate) fn around(self, folder: &Path) -> Option<PathBuf> {
        for ancestor in folder.ancestors() {
            let file = ancestor.join(self.file_name());
            let Ok(bytes) = files::read(&file, MIB) else { continue };
            if self.takes_in(&bytes, folder.strip_prefix(ancestor).ok()?) {
                return Some(file);
            }
        }
        None
    }

    /// `member` is relative to the folder of the file that holds `bytes`.
    fn takes_in(self, bytes: &[u8], member: &Path) -> bool {
        let is_top = member.as_os_str().is_empty();
        match self {
            Self::File(_) => true,
            Self::PackageJson => !is_top && lists_member(bytes, member),
            // Cargo claims an unlisted package too, and then refuses to build it.
            Self::Cargo => toml_table(bytes, &["workspace"]).is_some_and(|table| {
                let is_under = |key| {
                    strings(&table, key)
                        .any(|path| member.starts_with(path.trim_start_matches("./")))
                };
                is_top || is_under("members") || !is_under("exclude")
            }),
            Self::Uv => toml_table(bytes, &["tool", "uv", "workspace"]).is_some_and(|table| {
                let is_in = |key| strings(&table, key).any(|glob| matches_member(glob, member));
                is_top || (is_in("members") && !is_in("exclude"))
            }),
        }
    }
}

/// The workspace folder that the Cargo package in `folder` names with `package.workspace`.
pub(crate) fn named_by_package(folder: &Path) -> Option<PathBuf> {
    let bytes = files::read(&folder.join("Cargo.toml"), MIB).ok()?;
    Some(folder.join(toml_table(&bytes, &["package"])?.get("workspace")?.as_str()?))
}

/// The table under these nested keys. A file that does not parse has none.
fn toml_table(bytes: &[u8], keys: &[&str]) -> Option<toml::Table> {
    check_toml_size(bytes).ok()?;
    let mut table: toml::Table = toml::from_slice(without_bom(bytes)).ok()?;
    for key in keys {
        let toml::Value::Table(inner) = table.remove(*key)? else { return None };
        table = inner;
    }
    Some(table)
}

fn strings<'a>(table: &'a toml::Table, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let items = table.get(key).and_then(toml::Value::as_array);
    items.into_iter().flatten().filter_map(toml::Value::as_str)
}

fn matches_member(glob: &str, member: &Path) -> bool {
    let glob = glob.trim_start_matches("./").trim_end_matches('/');
    if pattern::is_literal(glob) {
        return member == Path::new(glob);
    }
    Matcher::new(glob, true).is_some_and(|glob| glob.is_match(member))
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
    let matches = |glob: &&str| matches_member(glob.trim_start_matches('!'), member);
    let last_match = globs.into_iter().flatten().filter_map(Value::as_str).rfind(matches);
    last_match.is_some_and(|glob| !glob.starts_with('!'))
}
