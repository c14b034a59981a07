//! The bounded search for checkouts under a folder, and for when each last changed.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use workdir_core::time::age;
use workdir_core::{Request, Scan, platform};

use crate::git_dir::{GitDir, Tree};
use crate::ignore::{self, Ignore};
use crate::other_vcs;

const MAX_ENTRIES: usize = 4000;
/// A folder costs several `stat` calls, so it counts as this many entries.
const FOLDER_COST: usize = 2;
/// A folder full of files, such as Downloads, must not use up the whole budget.
const MAX_IN_SUBFOLDER: usize = 1000;
/// How many of the likeliest repos get every top-level file looked at.
const LOOKED_AT_CLOSELY: usize = 6;
const MAX_FILES_LOOKED_AT: usize = 64;

pub(super) fn under(top: &Path, depth: usize, ignore: &Ignore, request: &Request) -> Scan {
    let clock = Clock(request.now());
    let mut repos = Vec::new();
    if !request.reaches(top) {
        return Scan::new(repos);
    }
    let mut level = vec![top.to_owned()];
    let mut entries_left = MAX_ENTRIES;
    let mut cut_short = false;
    let mut has_unsearched = false;
    for _ in 0..depth {
        let mut folders = VecDeque::from(std::mem::take(&mut level));
        while let Some(folder) = folders.pop_front() {
            let floor =
                if folder == top { 0 } else { entries_left.saturating_sub(MAX_IN_SUBFOLDER) };
            if entries_left == 0 {
                cut_short = true;
                break;
            }
            let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            while entries_left > floor
                && let Some(entry) = entries.next()
            {
                entries_left -= 1;
                let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
                let is_protected = || {
                    request.home() == Some(&folder)
                        && platform::PROTECTED_FOLDERS.contains(&&*name.to_string_lossy())
                };
                if name.as_encoded_bytes().starts_with(b".") || kind.is_file() || is_protected() {
                    continue;
                }
                let mut path = entry.path();
                if ignore.covers_child(&path, request) {
                    continue;
                }
                entries_left = entries_left.saturating_sub(FOLDER_COST - 1);
                if !request.reaches(&path) {
                    has_unsearched = true;
                    continue;
                }
                // A link counts if it leads to a checkout, and is never searched.
                if kind.is_symlink() {
                    let Ok(target) = platform::canonicalize(&path) else { continue };
                    path = target;
                }
                match clock.look_at(&path) {
                    Folder::Checkout(_) if path == top => {}
                    Folder::Checkout(changed) => {
                        repos.push((path, changed.max(clock.changed(entry.metadata()))))
                    }
                    _ if kind.is_symlink() => has_unsearched |= path.is_dir(),
                    // A container stands for a project, so its worktrees are no deeper than it is.
                    Folder::Container => folders.push_back(path),
                    Folder::Plain => level.push(path),
                }
            }
            cut_short |= entries.next().is_some();
        }
    }
    let mut seen = HashSet::new();
    repos.retain(|(root, _): &(PathBuf, _)| seen.insert(root.as_os_str().to_owned()));
    repos.sort_by_key(|(_, changed): &(PathBuf, SystemTime)| std::cmp::Reverse(*changed));
    for (root, changed) in repos.iter_mut().take(LOOKED_AT_CLOSELY) {
        *changed =
            (*changed).max(clock.newest_file(root)).max(clock.newest_file(&root.join(".git")));
    }
    let has_subfolder = |folder: &PathBuf| {
        let mut entries =
            fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_FILES_LOOKED_AT);
        entries.any(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
    };
    // Only a claim of "the only repo" needs the closer look at the last level.
    let is_deeper = |level: &[PathBuf]| {
        repos.len() != 1 || level.len() > MAX_FILES_LOOKED_AT || level.iter().any(has_subfolder)
    };
    if cut_short {
        Scan::new(repos).cut_short()
    } else if has_unsearched || (!level.is_empty() && is_deeper(&level)) {
        Scan::new(repos).with_deeper_folders()
    } else {
        Scan::new(repos)
    }
}

/// The checkouts that deleting `top` would take, nearest first. Links are not followed, and
/// dependencies and caches are passed over.
pub(super) fn inside(top: &Path) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    let mut folders = VecDeque::from([top.to_owned()]);
    let mut entries_left = MAX_ENTRIES;
    while let Some(folder) = folders.pop_front() {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        for entry in entries.take(entries_left.min(MAX_IN_SUBFOLDER)) {
            entries_left -= 1;
            let path = entry.path();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if !is_folder || other_vcs::is_marker(&path) || ignore::is_default(&path) {
                continue;
            }
            if path.join(".git").exists() || other_vcs::at(&path).is_some() {
                roots.push(path.clone());
            }
            folders.push_back(path);
        }
        if entries_left == 0 {
            break;
        }
    }
    roots
}

enum Folder {
    /// A checkout, with the time that its HEAD or index last changed.
    Checkout(SystemTime),
    /// It holds a bare repository, and perhaps its worktrees.
    Container,
    Plain,
}

struct Clock(SystemTime);

impl Clock {
    fn look_at(&self, folder: &Path) -> Folder {
        let dot_git = folder.join(".git");
        // An index is proof enough of a checkout, and spares reading the git folder.
        if let Some(changed) = self.last_git_activity(&dot_git, true) {
            return Folder::Checkout(changed);
        }
        match dot_git.metadata().ok().and_then(|metadata| GitDir::open(&dot_git, &metadata)) {
            Some(git_dir) if matches!(git_dir.tree(), Tree::Bare) => Folder::Container,
            Some(git_dir) => Folder::Checkout(
                self.last_git_activity(git_dir.path(), false).unwrap_or(UNIX_EPOCH),
            ),
            None => other_vcs::at(folder).map_or(Folder::Plain, |_| Folder::Checkout(UNIX_EPOCH)),
        }
    }

    fn last_git_activity(&self, git_dir: &Path, needs_index: bool) -> Option<SystemTime> {
        let index = git_dir.join("index").metadata();
        if needs_index && index.is_err() {
            return None;
        }
        Some(self.changed(index).max(self.changed(Ok(git_dir.join("HEAD").metadata().ok()?))))
    }

    fn newest_file(&self, folder: &Path) -> SystemTime {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let files = entries
            .take(MAX_FILES_LOOKED_AT)
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        files.map(|file| self.changed(file.metadata())).max().unwrap_or(UNIX_EPOCH)
    }

    /// A time in the future says nothing.
    fn changed(&self, metadata: std::io::Result<Metadata>) -> SystemTime {
        let modified = metadata.and_then(|metadata| metadata.modified()).ok();
        modified.filter(|&time| age(time, self.0).is_some()).unwrap_or(UNIX_EPOCH)
    }
}
