//! The folder of state files. A file's modification time is the time of its last write.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use workdir_core::support::files::{self, KIB};
use workdir_core::support::text::age;
use workdir_core::{Context, Warning};

use crate::StateError;
use crate::key::Key;
use crate::state::{State, Unreadable};

const LARGEST_FILE: u64 = 256 * KIB;
const MOST_SWEPT: usize = 256;

pub(crate) struct Store {
    folder: PathBuf,
    now: SystemTime,
    expire_after: Duration,
}

/// What was at a key.
pub(crate) enum Stored {
    /// No file, or a void one.
    Nothing,
    State(State),
    Newer,
    Corrupt(String),
}

/// How much a write matters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Care {
    /// Nobody should wait for it.
    Evidence,
    /// It must survive a crash.
    Binding,
}

impl Store {
    pub(crate) fn new(context: &Context<'_>, expire_after: Duration) -> Option<Self> {
        let folder = context.app().folder(context.request())?.join("session");
        Some(Self { folder, now: context.request().now(), expire_after })
    }

    pub(crate) fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    pub(crate) fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(format!("{}.yaml", key.as_str()))
    }

    /// `alive` is what is known of the session's process.
    pub(crate) fn load(&self, key: &Key, alive: Option<bool>) -> Stored {
        let path = self.path(key);
        match files::read(&path, LARGEST_FILE).map(|bytes| State::decode(&bytes)) {
            Err(error) if files::is_absent(&error) => Stored::Nothing,
            Ok(Err(Unreadable::Newer)) => Stored::Newer,
            _ if self.is_void(&path, alive) => Stored::Nothing,
            Ok(Ok(state)) => Stored::State(state),
            Ok(Err(Unreadable::Corrupt)) => Stored::Corrupt("it is corrupt".to_owned()),
            Err(error) => Stored::Corrupt(error.to_string()),
        }
    }

    pub(crate) fn warning(&self, key: &Key, stored: &Stored) -> Option<Warning> {
        match stored {
            Stored::Nothing | Stored::State(_) => None,
            Stored::Newer => Some(Warning::new("state-newer", self.newer(key).to_string())),
            Stored::Corrupt(why) => {
                let path = self.path(key);
                let message = format!(
                    "cannot use {}: {why}; the next write replaces it, so bind again if you had",
                    path.display()
                );
                Some(Warning::new("state-corrupt", message))
            }
        }
    }

    pub(crate) fn newer(&self, key: &Key) -> StateError {
        StateError::Newer { path: self.path(key) }
    }

    /// Takes the folder's one lock, which the system frees however the process ends.
    pub(crate) fn lock(&self, care: Care) -> Result<Lock<'_>, StateError> {
        files::create_private_folder(&self.folder).map_err(write_error(&self.folder))?;
        let path = self.folder.join(".lock");
        let file = files::open_private(&path).map_err(write_error(&self.folder))?;
        let patience = Duration::from_millis(if care == Care::Binding { 3000 } else { 500 });
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Lock { store: self, care, file }),
                Err(TryLockError::Error(cause)) => return Err(StateError::Write { path, cause }),
                Err(_) if started.elapsed() > patience => return Err(StateError::Busy { path }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    fn is_void(&self, path: &Path, alive: Option<bool>) -> bool {
        let expired = || {
            let written = fs::metadata(path).and_then(|metadata| metadata.modified());
            written.is_ok_and(|written| age(written, self.now) > Some(self.expire_after))
        };
        alive.map_or_else(expired, |alive| !alive)
    }
}

/// The right to write.
pub(crate) struct Lock<'a> {
    store: &'a Store,
    care: Care,
    file: File,
}

impl Lock<'_> {
    pub(crate) fn save(&self, key: &Key, state: &State) -> Result<(), StateError> {
        let Store { folder, now, .. } = self.store;
        let (path, sync) = (self.store.path(key), self.care == Care::Binding);
        let save = || {
            let text = state.encode().map_err(io::Error::other)?;
            files::replace(&path, &folder.join(".draft"), text.as_bytes(), |file| {
                file.set_modified(*now)?;
                if sync { file.sync_all() } else { Ok(()) }
            })?;
            if sync { File::open(folder)?.sync_all() } else { Ok(()) }
        };
        save().map_err(write_error(&path))
    }

    /// Removes void files, a bounded number at a time. A failure only leaves them for later.
    pub(crate) fn sweep(&self, is_alive: impl Fn(&Key) -> Option<bool>) {
        let entries = fs::read_dir(&self.store.folder).into_iter().flatten().flatten();
        let keys = entries.filter_map(|entry| {
            Key::try_from(entry.file_name().to_str()?.strip_suffix(".yaml")?.to_owned()).ok()
        });
        let void = keys
            .take(16 * MOST_SWEPT)
            .filter(|key| self.store.is_void(&self.store.path(key), is_alive(key)));
        for key in void.take(MOST_SWEPT) {
            if !matches!(self.store.load(&key, Some(false)), Stored::Newer) {
                let _ = fs::remove_file(self.store.path(&key));
            }
        }
    }
}

/// A child forked by another thread would otherwise keep the lock until it runs a program.
impl Drop for Lock<'_> {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

fn write_error(path: &Path) -> impl FnOnce(io::Error) -> StateError {
    move |cause| StateError::Write { path: path.to_owned(), cause }
}
