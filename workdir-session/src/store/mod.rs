//! The folder of state files. A file's modification time is the time of its last write, and a file
//! that is read-only has missed a write since.

pub(crate) mod encoding;
pub(crate) mod known;
mod lock;
pub(crate) mod locked;
mod state;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use workdir_core::files::{self, KIB};
use workdir_core::time::age;
use workdir_core::{Context, Warning, platform};

use self::lock::{LOCK_TIMEOUT, Lock};
use self::state::Unreadable;
use crate::identity::Key;
use crate::{Processes, StateError};

pub(crate) use self::lock::Durability;
pub use self::state::{AgentState, Denial, ExactPath, SeenBranch, SeenShell};
pub(crate) use self::state::{PinnedCheckout, State, is_default};

const MAX_FILE: u64 = 256 * KIB;
const MAX_LISTED: usize = 4096;
const MAX_SWEPT: usize = 256;

pub(crate) struct Store<'a> {
    context: &'a Context<'a>,
    folder: PathBuf,
    expire_after: Duration,
    processes: &'a dyn Processes,
    /// The keys that have a host's name in front, listed only if a process's own file is missing.
    keys_with_host: OnceCell<Vec<Key>>,
}

/// What was at a key.
pub(crate) enum Stored {
    /// No file, or an expired one.
    Nothing,
    State(Box<Loaded>),
    Newer,
    /// The system would not let it be read.
    Unreadable(String),
    Corrupt(String),
}

#[derive(Clone)]
pub(crate) struct Loaded {
    pub(crate) state: State,
    pub(crate) written: SystemTime,
    /// A later write failed, so the session may have moved on.
    pub(crate) is_behind: bool,
}

impl<'a> Store<'a> {
    pub(crate) fn new(
        context: &'a Context<'a>,
        expire_after: Duration,
        processes: &'a dyn Processes,
    ) -> Option<Self> {
        let folder = context.app().folder(context.request())?.join("session");
        Some(Self { context, folder, expire_after, processes, keys_with_host: OnceCell::new() })
    }

    /// Whether there may be any state. A user who cannot even enter the home folder has none there.
    pub(crate) fn may_exist(&self) -> bool {
        match self.folder.metadata() {
            Ok(metadata) => metadata.is_dir(),
            Err(error) if files::is_absent(&error) => false,
            Err(_) => self.folder.parent().is_some_and(|app_folder| app_folder.is_dir()),
        }
    }

    pub(crate) fn is_writable(&self) -> bool {
        platform::is_writable(&self.folder)
    }

    fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(format!("{}.yaml", key.as_str()))
    }

    /// Every key. Only what a person has asked to be listed may take this long.
    pub(crate) fn all_keys(&self) -> impl Iterator<Item = Key> {
        self.keys_among(usize::MAX)
    }

    /// As many keys as a hook or a prompt has time for.
    pub(crate) fn first_keys(&self) -> impl Iterator<Item = Key> {
        self.keys_among(MAX_LISTED)
    }

    fn keys_among(&self, files: usize) -> impl Iterator<Item = Key> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten().take(files);
        entries.filter_map(|entry| {
            Key::try_from(entry.file_name().to_str()?.strip_suffix(".yaml")?.to_owned()).ok()
        })
    }

    /// The same session's key as the first release wrote it, if that has a file.
    fn earlier_key(&self, key: &Key) -> Option<&Key> {
        if !key.is_process() {
            return None;
        }
        let keys =
            self.keys_with_host.get_or_init(|| self.first_keys().filter(Key::has_host).collect());
        keys.iter().find(|earlier| earlier.is_same_session(key))
    }

    /// `is_alive` says what is known of the session's process. It is asked only if there is a file.
    pub(crate) fn load(&self, key: &Key, is_alive: impl FnOnce() -> Option<bool>) -> Stored {
        let read = |key: &Key| files::read_with_metadata(&self.path(key), MAX_FILE);
        let mut outcome = read(&key.without_host());
        if outcome.as_ref().is_err_and(files::is_absent)
            && let Some(earlier) = self.earlier_key(key)
        {
            outcome = read(earlier);
        }
        let (bytes, metadata) = match outcome {
            Ok(found) => found,
            Err(error) if files::is_absent(&error) => return Stored::Nothing,
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                return Stored::Corrupt(error.to_string());
            }
            Err(error) => return Stored::Unreadable(error.to_string()),
        };
        let written = metadata.modified().unwrap_or(self.context.request().now());
        match State::decode(&bytes) {
            Err(Unreadable::Newer) => Stored::Newer,
            decoded if self.is_expired(written, is_alive()) && !self.is_held(&decoded) => {
                Stored::Nothing
            }
            Ok(state) => Stored::State(Box::new(Loaded {
                state,
                written,
                is_behind: metadata.permissions().readonly(),
            })),
            Err(Unreadable::Corrupt) => Stored::Corrupt("it is corrupt".to_owned()),
        }
    }

    pub(crate) fn warning(&self, key: &Key, stored: &Stored) -> Option<Warning> {
        match stored {
            Stored::Nothing | Stored::State(_) => None,
            Stored::Newer => Some(StateError::newer_warning(&self.path(key))),
            Stored::Unreadable(cause) => {
                Some(StateError::unreadable_warning(&self.path(key), cause))
            }
            Stored::Corrupt(why) => {
                let path = self.path(key);
                let command = self.context.app().command();
                let problem =
                    format!("cannot use {}: {why}, so any pin in it is lost", path.display());
                let remedy = format!(
                    "run `{command} bind NAME` to pin again, or `{command} unbind` if there was none"
                );
                Some(Warning::new(Warning::STATE_CORRUPT, problem).with_remedy(remedy))
            }
        }
    }

    /// Applies `change` to the state as it is on disk, under the session's own lock, and saves it.
    /// Returns the new state, what `change` gave, and whether the file is new.
    pub(crate) fn update<T>(
        &self,
        key: &Key,
        is_alive: Option<bool>,
        durability: Durability,
        change: impl FnOnce(&mut State) -> T,
    ) -> Result<(State, T, bool), StateError> {
        let path = self.path(key);
        let update = || {
            let lock = Lock::take(&path, LOCK_TIMEOUT, self.context)?;
            let (mut state, is_new) = match self.load(key, || is_alive) {
                Stored::State(loaded) => (loaded.state, false),
                Stored::Nothing | Stored::Corrupt(_) => (State::default(), true),
                Stored::Newer => return Err(StateError::Newer { path: path.clone() }),
                Stored::Unreadable(cause) => {
                    return Err(StateError::Unreadable { path: path.clone(), cause });
                }
            };
            let outcome = change(&mut state);
            let text = state
                .encode()
                .map_err(io::Error::other)
                .map_err(lock::write_error(&path, self.context))?;
            lock.replace(&text, durability)?;
            for earlier in self.keys_with_host.get().into_iter().flatten() {
                if earlier.is_same_session(key) {
                    let _ = fs::remove_file(self.path(earlier));
                }
            }
            Ok((state, outcome, is_new))
        };
        let result = update();
        if let Err(error) = &result {
            // Changing a file's mode works even on a full disk and in a read-only folder.
            let is_left_alone =
                matches!(error, StateError::Newer { .. } | StateError::Unreadable { .. });
            if durability == Durability::BestEffort && !is_left_alone {
                let _ = platform::set_read_only(
                    &self.earlier_key(key).map_or(path.clone(), |key| self.path(key)),
                );
            }
        }
        result
    }

    /// Removes expired files, a bounded number at a time. A failure only leaves them for later.
    pub(crate) fn sweep(&self, is_alive: impl Fn(&Key) -> Option<bool>) {
        let is_expired = |key: &Key| {
            let written = fs::metadata(self.path(key)).and_then(|metadata| metadata.modified());
            written.is_ok_and(|written| self.is_expired(written, is_alive(key)))
        };
        for key in self.first_keys().filter(is_expired).take(MAX_SWEPT) {
            if let Ok(lock) = Lock::take(&self.path(&key), Duration::ZERO, self.context)
                && matches!(self.load(&key, || is_alive(&key)), Stored::Nothing)
            {
                lock.remove();
            }
        }
    }

    /// Whether it has a pin that a living shell or agent set or uses.
    fn is_held(&self, decoded: &Result<State, Unreadable>) -> bool {
        let Ok(state) = decoded else { return false };
        let mut holders = state.holders.iter().chain(&state.agent.process);
        state.binding.is_some() && holders.any(|key| key.is_alive(self.processes) == Some(true))
    }

    fn is_expired(&self, written: SystemTime, is_alive: Option<bool>) -> bool {
        match is_alive {
            Some(is_alive) => !is_alive,
            None => age(written, self.context.request().now()) > Some(self.expire_after),
        }
    }
}
