//! Finding transcripts.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use workdir_agents::TranscriptFile;
use workdir_core::{paths, platform};

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) kind: TranscriptFile,
    pub(super) size: u64,
}

/// The transcripts, largest first so that the threads end together, and the number of things that
/// could not be read. Each file is found once, however many links lead to it.
pub(super) fn find(roots: &[PathBuf]) -> (Vec<File>, u64) {
    let (mut found, mut unreadable, mut seen) = (Vec::new(), 0, HashSet::new());
    let mut pending: Vec<_> =
        roots.iter().filter(|root| root.exists()).map(|root| (root.clone(), true)).collect();
    while let Some((path, is_root)) = pending.pop() {
        let named = TranscriptFile::named(&paths::last_part(&path).to_string_lossy());
        let kind = named.or(is_root.then_some(TranscriptFile::Lines));
        let Ok(metadata) = path.metadata() else {
            unreadable += u64::from(kind.is_some());
            continue;
        };
        if (kind.is_none() && !metadata.is_dir())
            || !platform::file_id(&path, &metadata).is_none_or(|id| seen.insert(id))
        {
            continue;
        }
        match (kind.filter(|_| metadata.is_file()), metadata.is_dir().then(|| fs::read_dir(&path)))
        {
            (Some(kind), _) => found.push(File { path, kind, size: metadata.len() }),
            (None, Some(Ok(entries))) => {
                pending.extend(entries.flatten().map(|entry| (entry.path(), false)))
            }
            _ => unreadable += 1,
        }
    }
    found.sort_by_key(|file| Reverse(file.size));
    (found, unreadable)
}
