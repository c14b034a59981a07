//! Writes that count at once, but are taken back if they turn out not to have happened.
//!
//! A hook runs before the person is asked, and no event need follow. So the file tells: a write
//! that has left it as it was did not happen.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use crate::store::encoding::exact_path;
use crate::{Evidence, Memory};

const MAX_STEPS: usize = 32;
const MAX_FILES: usize = 4;
/// More touches than this in a row earn no better band.
const LONGEST_RUN: usize = 3;

/// What it takes to work out a session's memory again without the writes that are in doubt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provisional {
    /// The memory before the first step.
    before: Memory,
    /// The evidence since the oldest write that is in doubt, in order.
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Step {
    evidence: Evidence,
    /// The files of a write that is in doubt. Other evidence has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files: Vec<FileStamp>,
}

/// A file as it was before a write. One that was absent has no time and no size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct FileStamp {
    #[serde(with = "exact_path")]
    path: PathBuf,
    /// In nanoseconds since 1970.
    modified: Option<u64>,
    size: Option<u64>,
}

impl FileStamp {
    fn of(path: &Path) -> Self {
        let metadata = path.metadata().ok();
        let modified = metadata.as_ref().and_then(|metadata| {
            metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().try_into().ok()
        });
        Self { path: path.to_owned(), modified, size: metadata.map(|metadata| metadata.len()) }
    }
}

impl Provisional {
    /// Notes evidence that has just changed the memory from `before` to `memory`. A write is in
    /// doubt if `files` holds the absolute paths that an edit tool has yet to write.
    pub(crate) fn note(
        &mut self,
        before: &Memory,
        memory: &mut Memory,
        evidence: &[Evidence],
        files: &[&Path],
    ) {
        for evidence in evidence {
            let is_in_doubt =
                !files.is_empty() && evidence.is_write() && !self.follows_write(before, evidence);
            if self.steps.is_empty() {
                if !is_in_doubt {
                    continue;
                }
                self.before.clone_from(before);
            }
            if !is_in_doubt && before == memory && self.adds_nothing(before, evidence) {
                continue;
            }
            let mut step = Step { evidence: evidence.clone(), files: Vec::new() };
            if is_in_doubt {
                step.files.extend(files.iter().take(MAX_FILES).map(|path| FileStamp::of(path)));
            }
            if !(before == memory && self.is_retry(&step)) {
                self.steps.push(step);
            }
        }
        // A write that has not happened after so many calls will not happen.
        while self.steps.len() > MAX_STEPS {
            self.steps.remove(0);
            self.replay(memory);
            self.forget_settled();
        }
    }

    /// Confirms each write that has changed a file, or that names one of the `written` paths.
    pub fn confirm(&mut self, written: &[&Path]) {
        let has_happened = |file: &FileStamp| {
            written.contains(&file.path.as_path()) || FileStamp::of(&file.path) != *file
        };
        for step in &mut self.steps {
            if step.files.iter().any(has_happened) {
                step.files.clear();
            }
        }
        self.forget_settled();
    }

    /// Makes `memory` what it would be without the writes that have changed no file.
    pub fn take_back(&mut self, memory: &mut Memory) {
        self.confirm(&[]);
        if self.steps.is_empty() {
            return;
        }
        self.steps.retain(|step| step.files.is_empty());
        self.replay(memory);
        *self = Self::default();
    }

    fn replay(&self, memory: &mut Memory) {
        memory.clone_from(&self.before);
        for step in &self.steps {
            memory.fold(&step.evidence);
        }
    }

    /// Drops the steps that come before the first write in doubt.
    fn forget_settled(&mut self) {
        let settled = self.steps.iter().take_while(|step| step.files.is_empty()).count();
        for step in self.steps.drain(..settled) {
            self.before.fold(&step.evidence);
        }
        if self.steps.is_empty() {
            *self = Self::default();
        }
    }

    /// Whether the session is in the evidence's repo already, by a write that did happen.
    fn follows_write(&self, memory: &Memory, evidence: &Evidence) -> bool {
        if self.steps.is_empty() {
            return memory.is_writing_in(&evidence.repo);
        }
        let mut stretch = self.stretch_in(&evidence.repo);
        stretch.any(|step| step.files.is_empty() && step.evidence.is_write())
    }

    /// Whether the same write is in doubt already, and the session has not left its repo since.
    fn is_retry(&self, step: &Step) -> bool {
        let mut stretch = self.stretch_in(&step.evidence.repo);
        !step.files.is_empty() && stretch.any(|other| other.files == step.files)
    }

    /// The steps since the session was last in another repo, latest first.
    fn stretch_in(&self, repo: &Path) -> impl Iterator<Item = &Step> {
        self.steps.iter().rev().take_while(move |step| step.evidence.repo == repo)
    }

    /// Whether evidence that left the memory alone would also do so once writes are taken back.
    fn adds_nothing(&self, memory: &Memory, evidence: &Evidence) -> bool {
        let is_alike = |step: &&Step| step.files.is_empty() && step.evidence.is_like(evidence);
        evidence.by_subagent
            || self.follows_write(memory, evidence)
            || self.steps.iter().rev().take_while(is_alike).count() >= LONGEST_RUN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retried_write_adds_no_step_and_is_still_taken_back() {
        let (mut provisional, mut memory) = (Provisional::default(), Memory::default());
        let write = Evidence::touch("/none/api", UNIX_EPOCH, true);
        for _ in 0..3 {
            let before = memory.clone();
            memory.fold(&write);
            let files = [Path::new("/none/api/a")];
            provisional.note(&before, &mut memory, std::slice::from_ref(&write), &files);
        }
        assert_eq!(provisional.steps.len(), 1);
        provisional.take_back(&mut memory);
        assert_eq!(memory, Memory::default());
    }
}
