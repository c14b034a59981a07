//! The store's lock, for the files that other crates keep beside it.

use std::fmt;
use std::path::Path;

use workdir_core::Context;

use super::lock::{Durability, LOCK_TIMEOUT, Lock};
use crate::StateError;

/// A stored file that no other process can change until this is dropped.
pub struct LockedFile<'a>(Lock<'a>);

impl<'a> LockedFile<'a> {
    /// Waits for the lock on `path`, which need not exist.
    pub fn take(path: &Path, context: &'a Context<'a>) -> Result<Self, StateError> {
        Lock::take(path, LOCK_TIMEOUT, context).map(Self)
    }

    /// Replaces the file, so that no reader sees half of it.
    pub fn replace(&self, text: &str) -> Result<(), StateError> {
        self.0.replace(text, Durability::BestEffort)
    }

    /// Deletes the file and its lock.
    pub fn remove(self) {
        self.0.remove();
    }
}

impl fmt::Debug for LockedFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LockedFile").finish_non_exhaustive()
    }
}
