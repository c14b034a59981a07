//! Answers that are remembered by the hash of their question.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;

/// Just under the size at which the table would double.
const MAX_ENTRIES: usize = 28_000;

/// It starts afresh when it is full, which bounds its memory.
pub(super) struct Cache<T>(HashMap<u64, T>);

impl<T: Clone> Cache<T> {
    pub(super) fn new() -> Self {
        Self(HashMap::default())
    }

    pub(super) fn get(&self, key: u64) -> Option<T> {
        self.0.get(&key).cloned()
    }

    /// Remembers `value`, and gives it back.
    pub(super) fn keep(&mut self, key: u64, value: T) -> T {
        if self.0.len() >= MAX_ENTRIES {
            self.0.clear();
        }
        self.0.insert(key, value.clone());
        value
    }
}

/// The same in every thread, and good enough to stand for the value.
pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
