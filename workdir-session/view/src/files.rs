//! Finding transcripts.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;
use workdir_agents::TranscriptFile;
use workdir_core::{paths, platform};

pub(super) struct TranscriptPath {
    pub(super) path: PathBuf,
    pub(super) kind: TranscriptFile,
    pub(super) size: u64,
    pub(super) created: Option<SystemTime>,
}

/// A file or folder that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Unreadable {
    /// Where it is.
    pub path: PathBuf,
    /// Why not.
    pub cause: String,
}

impl Unreadable {
    pub(super) fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }

    fn of_walk(root: &Path, error: &walkdir::Error) -> Self {
        let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        Self::new(error.path().unwrap_or(root), cause)
    }
}

/// The transcripts, largest first so that the threads end together, and what could not be read.
/// Each file is found once, however many links lead to it.
pub(super) fn find(roots: &[PathBuf]) -> (Vec<TranscriptPath>, Vec<Unreadable>) {
    let mut found = Vec::new();
    let mut unreadable = Vec::new();
    let mut seen = HashSet::new();
    for root in roots.iter().filter(|root| root.exists()) {
        let mut walk = WalkDir::new(root).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let is_wanted =
                        error.path().is_none_or(|path| path.is_dir() || kind_of(path).is_some());
                    if is_wanted && error.loop_ancestor().is_none() {
                        unreadable.push(Unreadable::of_walk(root, &error));
                    }
                    continue;
                }
            };
            let kind = kind_of(entry.path());
            let is_dir = entry.file_type().is_dir();
            if kind.is_none() && !is_dir && entry.depth() > 0 {
                continue;
            }
            let metadata = match entry.metadata() {
                Ok(metadata) => metadata,
                Err(error) => {
                    unreadable.push(Unreadable::of_walk(root, &error));
                    continue;
                }
            };
            let is_new =
                platform::file_id(entry.path(), &metadata).is_none_or(|id| seen.insert(id));
            if !is_new {
                if is_dir {
                    walk.skip_current_dir();
                }
            } else if metadata.is_file() {
                // A file that the query names is read whatever it is called.
                let kind = kind.unwrap_or_else(|| TranscriptFile::by_content(entry.path()));
                found.push(TranscriptPath {
                    path: entry.into_path(),
                    kind,
                    size: metadata.len(),
                    created: metadata.created().or(metadata.modified()).ok(),
                });
            } else if !is_dir {
                unreadable.push(Unreadable::new(entry.path(), "it is not a plain file"));
            }
        }
    }
    found.sort_by_key(|file| Reverse(file.size));
    (found, unreadable)
}

fn kind_of(path: &Path) -> Option<TranscriptFile> {
    TranscriptFile::named(&paths::last_part(path).to_string_lossy())
}
