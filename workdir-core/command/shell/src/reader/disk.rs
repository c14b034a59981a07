//! Whether a `cd` would find its folder.

use std::path::{Path, PathBuf};

use super::state::Shell;
use workdir_command::Invocation;

/// Bounds the memory and the `stat` calls for one text.
const MAX_PATHS: usize = 256;

/// The disk as it is now, and what the calls read so far may do to it.
#[derive(Default)]
pub(super) struct Disk {
    /// The text is not for this disk as it is now, so every `cd` is taken to work.
    is_ignored: bool,
    calls_seen: usize,
    changed: Vec<PathBuf>,
    removed: Vec<PathBuf>,
    may_have_anything: bool,
    lookups: usize,
}

impl Disk {
    pub(super) fn ignored() -> Self {
        Self { is_ignored: true, ..Self::default() }
    }

    pub(super) fn is_ignored(&self) -> bool {
        self.is_ignored
    }

    /// Whether `folder` exists after the `earlier` calls, or `None` if that depends on the run.
    pub(super) fn has(
        &mut self,
        folder: &Path,
        shell: &Shell,
        earlier: &[Invocation],
    ) -> Option<bool> {
        self.lookups += 1;
        if self.is_ignored || self.lookups > MAX_PATHS {
            return self.is_ignored.then_some(true);
        }
        for call in earlier.get(self.calls_seen..).unwrap_or_default() {
            let effects = call.effects();
            self.may_have_anything |= effects.creates_unknown || self.changed.len() > MAX_PATHS;
            if !self.may_have_anything {
                self.changed.extend(effects.created);
            }
            self.removed.extend(
                effects.removed.into_iter().take(MAX_PATHS.saturating_sub(self.removed.len())),
            );
        }
        self.calls_seen = earlier.len();
        if self.removed.iter().any(|removed| folder.starts_with(removed)) {
            return None;
        }
        if folder.is_dir() || shell.made.iter().any(|made| made.starts_with(folder)) {
            return Some(true);
        }
        let may_be_made =
            self.may_have_anything || self.changed.iter().any(|path| path.starts_with(folder));
        (!may_be_made).then_some(false)
    }

    /// A loop's later calls run before its earlier ones too, and a background job runs at any time.
    pub(super) fn expect_anything(&mut self) {
        self.may_have_anything = true;
    }
}
