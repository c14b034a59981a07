//! Finding transcripts.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use workdir_core::Request;
use workdir_session::agents::Agent;

pub(super) fn default_folders(request: &Request) -> Vec<PathBuf> {
    let claude = Agent::Claude.folder(request).map(|folder| folder.join("projects"));
    let codex = Agent::Codex
        .folder(request)
        .into_iter()
        .flat_map(|folder| ["sessions", "archived_sessions"].map(|name| folder.join(name)));
    claude.into_iter().chain(codex).collect()
}

/// The transcripts with their sizes, largest first so that the threads end together, and the
/// number of things that could not be read. Each file is found once, however many links lead to it.
pub(super) fn find(roots: &[PathBuf]) -> (Vec<(PathBuf, u64)>, u64) {
    let (mut found, mut unreadable, mut seen) = (Vec::new(), 0, HashSet::new());
    let mut pending: Vec<PathBuf> = roots.iter().filter(|root| root.exists()).cloned().collect();
    while let Some(path) = pending.pop() {
        let is_transcript =
            path.extension().is_some_and(|extension| extension == "jsonl") || roots.contains(&path);
        match path.metadata() {
            Err(_) => unreadable += u64::from(is_transcript),
            Ok(metadata)
                if !(metadata.is_dir() || is_transcript)
                    || !seen.insert((metadata.dev(), metadata.ino())) => {}
            Ok(metadata) if metadata.is_dir() => match fs::read_dir(&path) {
                Ok(entries) => pending.extend(entries.flatten().map(|entry| entry.path())),
                Err(_) => unreadable += 1,
            },
            Ok(metadata) if metadata.is_file() => found.push((path, metadata.len())),
            Ok(_) => unreadable += 1,
        }
    }
    found.sort_by_key(|(_, size)| Reverse(*size));
    (found, unreadable)
}
