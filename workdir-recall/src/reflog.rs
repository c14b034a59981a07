//! The commits that were made on this machine.
//!
//! The service takes only the global `user.email` for the user's, so it hides what they commit
//! under a repo's own address. A reflog has those commits, and none that were only fetched.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use workdir_core::time::age;
use workdir_core::{Request, files};

use crate::{Entry, Registry};

const MAX_TAIL: u64 = 16 * 1024;

/// The registry, with each repo's own newest commit counted as activity.
pub(crate) fn with_local_commits(registry: &Registry, request: &Request) -> Registry {
    let now = request.now();
    let update = |entry: &Entry| {
        if !request.reaches(entry.path()) {
            return entry.clone();
        }
        let git_dir = entry.path().join(".git");
        let worktrees = git_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let git_dirs = worktrees.map(|found| found.path()).chain([git_dir]);
        let newest = git_dirs.filter_map(|dir| last_commit(&dir.join("logs/HEAD"), now)).max();
        Entry::new(entry.path(), entry.last_active().max(newest))
    };
    let mut updated: Registry = registry.entries().iter().map(update).collect();
    updated.lacks_commits = registry.lacks_commits;
    updated
}

fn last_commit(reflog: &Path, now: SystemTime) -> Option<SystemTime> {
    let (mut file, metadata) = files::open(reflog).ok()?;
    file.seek(SeekFrom::Start(metadata.len().saturating_sub(MAX_TAIL))).ok()?;
    let mut tail = Vec::new();
    file.take(MAX_TAIL).read_to_end(&mut tail).ok()?;
    let tail = String::from_utf8_lossy(&tail);
    tail.lines().rev().filter_map(commit_time).find(|&time| age(time, now).is_some())
}

/// A line is `OLD NEW NAME <ADDRESS> SECONDS ZONE`, a tab, and what was done.
fn commit_time(line: &str) -> Option<SystemTime> {
    let (who, action) = line.split_once('\t')?;
    if !action.starts_with("commit") {
        return None;
    }
    UNIX_EPOCH.checked_add(Duration::from_secs(who.rsplit(' ').nth(1)?.parse().ok()?))
}
