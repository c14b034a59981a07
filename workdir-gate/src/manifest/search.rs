//! Looking for a manifest as a manager would, on disk and among files that the command makes.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use workdir_core::paths;

use super::created::CreatedFiles;
use super::{gradle, pattern};
use crate::Search;

const MAX_ENTRIES: usize = 4096;
const MAX_FOLDERS: usize = 200;
const MAX_DEPTH: usize = 4;
const NO_PROJECTS_BELOW: &[&str] =
    &["node_modules", "target", "vendor", "venv", "dist", "build", "__pycache__"];

/// One place that a call would look.
#[derive(Clone)]
pub(crate) struct Lookup {
    pub(crate) folder: PathBuf,
    /// The one file that will do, when the call names it.
    pub(crate) file: Option<PathBuf>,
    /// The file is only read: naming it does not move the call to its folder.
    pub(crate) is_input: bool,
    /// The call takes from this place, and changes nothing there.
    pub(crate) only_reads: bool,
    search: Search,
    manifests: &'static str,
    stops_at: Option<&'static str>,
}

#[derive(Clone)]
pub(crate) enum Outcome {
    Manifest(PathBuf),
    /// A manifest that an earlier call in the command makes.
    Created(PathBuf),
    /// A folder such as `node_modules` ended the search.
    Stop(PathBuf),
    Nothing,
}

impl Lookup {
    pub(crate) fn new(
        folder: PathBuf,
        search: Search,
        manifests: &'static str,
        stops_at: Option<&'static str>,
    ) -> Self {
        Self { folder, file: None, is_input: false, only_reads: false, search, manifests, stops_at }
    }

    pub(crate) fn file(path: &Path) -> Self {
        let folder = paths::real(path.parent().unwrap_or(path));
        let file = Some(folder.join(paths::last_part(path)));
        Self { file, ..Self::new(folder, Search::Here, "", None) }
    }

    pub(crate) fn into_input(self) -> Self {
        Self { is_input: true, ..self }
    }

    /// The same, without leaving its folder.
    pub(crate) fn narrowed(self) -> Self {
        Self { search: Search::Here, ..self }
    }

    pub(crate) fn find(&self, created: &CreatedFiles) -> Outcome {
        if let Some(file) = &self.file {
            let name = paths::last_part(file).to_string_lossy();
            if file.is_file() {
                return Outcome::Manifest(file.clone());
            }
            if created.files_in(&self.folder).any(|created| pattern::matches(&created, &name)) {
                return Outcome::Created(file.clone());
            }
            return Outcome::Nothing;
        }
        if !self.folder.is_dir() && !created.has_folder(&self.folder) {
            return Outcome::Nothing;
        }
        if self.search == Search::Down {
            let below = subfolders(&self.folder)
                .find_map(|folder| manifest_in(&folder, self.manifests, true));
            if let Some(manifest) = below {
                return Outcome::Manifest(manifest);
            }
        }
        let reach = if self.search == Search::Here { 1 } else { usize::MAX };
        let found =
            self.folder.ancestors().take(reach).find_map(|folder| self.find_in(folder, created));
        found.unwrap_or(Outcome::Nothing)
    }

    fn find_in(&self, folder: &Path, created: &CreatedFiles) -> Option<Outcome> {
        let is_manifest = |name: &String| {
            self.manifests
                .split(' ')
                .any(|glob| pattern::matches(glob.trim_start_matches("./"), name))
        };
        if let Some(manifest) = manifest_in(folder, self.manifests, folder == self.folder) {
            if gradle::leaves_out(&manifest, &self.folder) && !created.has_folder(&self.folder) {
                return Some(Outcome::Nothing);
            }
            return Some(Outcome::Manifest(manifest));
        }
        if let Some(name) = created.files_in(folder).find(is_manifest) {
            return Some(Outcome::Created(folder.join(name)));
        }
        let stop = folder.join(self.stops_at?);
        (self.search != Search::Here && stop.is_dir()).then_some(Outcome::Stop(stop))
    }
}

/// The first of the manifests that `folder` holds. Those written `./NAME` count only at the start.
pub(crate) fn manifest_in(folder: &Path, manifests: &str, is_start: bool) -> Option<PathBuf> {
    let names = std::cell::LazyCell::new(|| file_names(folder));
    manifests.split_ascii_whitespace().filter(|glob| is_start || !glob.starts_with("./")).find_map(
        |glob| {
            let glob = glob.trim_start_matches("./");
            let file = |name: &str| {
                let path = folder.join(name);
                path.is_file().then_some(path)
            };
            if pattern::is_literal(glob) {
                return file(glob);
            }
            if let Some((inner, glob)) = glob.split_once('/') {
                return manifest_in(&folder.join(inner), glob, true);
            }
            names.iter().filter(|name| pattern::matches(glob, name)).find_map(|name| file(name))
        },
    )
}

pub(crate) fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES);
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    names
}

/// `root` and a bounded number of the folders below it that could hold a project, nearest first.
pub(crate) fn subfolders(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut queue = VecDeque::from([(root.to_owned(), 0)]);
    let mut entries_left = MAX_ENTRIES;
    let next = move || {
        let (folder, depth) = queue.pop_front()?;
        if depth < MAX_DEPTH && queue.len() < MAX_FOLDERS {
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten().take(entries_left);
            let mut children = Vec::new();
            for entry in entries {
                entries_left -= 1;
                if could_hold_project(&entry) {
                    children.push(entry.path());
                }
            }
            children.sort_unstable();
            queue.extend(children.into_iter().map(|child| (child, depth + 1)));
        }
        Some(folder)
    };
    std::iter::from_fn(next).take(MAX_FOLDERS)
}

fn could_hold_project(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let name = name.to_string_lossy();
    entry.file_type().is_ok_and(|kind| kind.is_dir())
        && !name.starts_with('.')
        && !NO_PROJECTS_BELOW.contains(&&*name)
}
