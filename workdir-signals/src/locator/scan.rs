//! The bounded search for checkouts under a folder, and for when each last changed.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use workdir_core::support::text::age;
use workdir_core::{Request, Scan};

use super::git_dir::GitDir;
use super::ignore::Ignore;
use super::walk::other_vcs;

const DEPTH: usize = 2;
const MOST_ENTRIES: usize = 4000;
/// A folder costs several `stat` calls, so it counts as this many entries.
const FOLDER_COST: usize = 2;
/// A folder full of files, such as Downloads, must not use up the whole budget.
const MOST_IN_SUBFOLDER: usize = 1000;
/// How many of the likeliest repos get every top-level file looked at.
const LOOKED_AT_CLOSELY: usize = 6;
const MOST_FILES_LOOKED_AT: usize = 64;

pub(super) fn under(top: &Path, ignore: &Ignore, request: &Request) -> Scan {
    let clock = Clock(request.now());
    let (mut repos, mut level) = (Vec::new(), vec![top.to_owned()]);
    let (mut entries_left, mut cut_short) = (MOST_ENTRIES, false);
    for _ in 0..DEPTH {
        for folder in std::mem::take(&mut level) {
            let floor =
                if folder == top { 0 } else { entries_left.saturating_sub(MOST_IN_SUBFOLDER) };
            if entries_left == 0 {
                cut_short = true;
                break;
            }
            let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            while entries_left > floor
                && let Some(entry) = entries.next()
            {
                entries_left -= 1;
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                if is_hidden || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    continue;
                }
                let path = entry.path();
                if ignore.covers_child(&path, request) {
                    continue;
                }
                entries_left = entries_left.saturating_sub(FOLDER_COST - 1);
                match clock.glance(&path, request) {
                    Some(changed) => {
                        repos.push((path, changed.max(clock.changed(entry.metadata()))))
                    }
                    None => level.push(path),
                }
            }
            cut_short |= entries.next().is_some();
        }
    }
    repos.sort_by_key(|(_, changed): &(PathBuf, SystemTime)| std::cmp::Reverse(*changed));
    for (root, changed) in repos.iter_mut().take(LOOKED_AT_CLOSELY) {
        *changed =
            (*changed).max(clock.newest_file(root)).max(clock.newest_file(&root.join(".git")));
    }
    if cut_short { Scan::new(repos).cut_short() } else { Scan::new(repos) }
}

struct Clock(SystemTime);

impl Clock {
    /// If `folder` is a checkout, when its HEAD or index last changed.
    fn glance(&self, folder: &Path, request: &Request) -> Option<SystemTime> {
        let of = |git_dir: &Path| {
            let head = git_dir.join("HEAD").metadata().ok()?;
            let index = git_dir.join("index").metadata();
            // An index is proof enough; without one, this may be only the husk of a git folder.
            (index.is_ok() || git_dir.join("objects").is_dir())
                .then(|| self.changed(Ok(head)).max(self.changed(index)))
        };
        let dot_git = folder.join(".git");
        let linked = || {
            let metadata = dot_git.metadata().ok().filter(Metadata::is_file)?;
            Some(of(GitDir::open(&dot_git, &metadata, request)?.path()).unwrap_or(UNIX_EPOCH))
        };
        of(&dot_git).or_else(linked).or_else(|| other_vcs(folder).map(|_| UNIX_EPOCH))
    }

    fn newest_file(&self, folder: &Path) -> SystemTime {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let files = entries
            .take(MOST_FILES_LOOKED_AT)
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        files.map(|file| self.changed(file.metadata())).max().unwrap_or(UNIX_EPOCH)
    }

    /// A time in the future says nothing.
    fn changed(&self, metadata: std::io::Result<Metadata>) -> SystemTime {
        let modified = metadata.and_then(|metadata| metadata.modified()).ok();
        modified.filter(|&time| age(time, self.0).is_some()).unwrap_or(UNIX_EPOCH)
    }
}
