//! Replacing a stored file whole, under a lock of its own that the system frees however the process
//! ends. The locks and drafts are in a folder apart, so that the stored files stand alone.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use workdir_core::{Context, files, paths, platform};

use crate::StateError;

/// A writer holds its lock for about a millisecond, so only a stopped one makes another give up.
/// This is below the five seconds that an agent gives its hook.
pub(crate) const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

/// Whether a write must survive a crash of the machine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    BestEffort,
    Synced,
}

/// Holds the lock on one stored file.
pub(crate) struct Lock<'a> {
    context: &'a Context<'a>,
    path: PathBuf,
    lock: File,
}

impl<'a> Lock<'a> {
    pub(crate) fn take(
        path: &Path,
        timeout: Duration,
        context: &'a Context<'a>,
    ) -> Result<Self, StateError> {
        let lock_path = beside(path, "lock");
        let open = || files::open_or_create(&lock_path).map_err(write_error(&lock_path, context));
        let mut lock = open()?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) if is_at(&lock, &lock_path) => {
                    return Ok(Self { context, path: path.to_owned(), lock });
                }
                Err(TryLockError::Error(cause)) => {
                    return Err(write_error(&lock_path, context)(cause));
                }
                _ if started.elapsed() >= timeout => {
                    return Err(StateError::Busy { path: lock_path });
                }
                // Its last holder deleted it, so the next process would lock another file.
                Ok(()) => lock = open()?,
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    /// Replaces the file, so that no reader sees half of it. Its time becomes the request's.
    pub(crate) fn replace(&self, text: &str, durability: Durability) -> Result<(), StateError> {
        // The draft has one name, so that the next writer clears up after one that was killed.
        let draft = beside(&self.path, "draft");
        let is_synced = durability == Durability::Synced;
        let write = || {
            files::replace(&self.path, text.as_bytes(), Some(&draft), |file| {
                file.set_modified(self.context.request().now())?;
                if is_synced {
                    file.sync_all()?;
                }
                Ok(())
            })?;
            if is_synced && let Some(folder) = self.path.parent() {
                platform::sync_folder(folder)?;
            }
            Ok(())
        };
        write().map_err(write_error(&self.path, self.context))
    }

    /// Deletes the file, with its lock and any draft.
    pub(crate) fn remove(self) {
        for path in [beside(&self.path, "draft"), self.path.clone(), beside(&self.path, "lock")] {
            let _ = fs::remove_file(path);
        }
    }
}

/// A child forked by another thread would otherwise keep the lock until it runs a program.
impl Drop for Lock<'_> {
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}

/// Whether the open file is still the one at `path`.
fn is_at(file: &File, path: &Path) -> bool {
    let (Ok(open), Ok(named)) = (file.metadata(), path.metadata()) else { return false };
    platform::file_id(path, &open) == platform::file_id(path, &named)
}

fn beside(path: &Path, extension: &str) -> PathBuf {
    path.with_file_name("locks").join(paths::last_part(path)).with_extension(extension)
}

pub(crate) fn write_error(
    path: &Path,
    context: &Context<'_>,
) -> impl FnOnce(io::Error) -> StateError {
    move |cause| StateError::Write {
        path: path.to_owned(),
        variable: context.app().override_variable(),
        cause,
    }
}
