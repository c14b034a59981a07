//! Telling whether a path can be used without hanging, as it cannot on a mount that has died.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_millis(500);

/// Tries each folder once, on a thread that is left behind if the system never answers.
#[derive(Debug)]
pub struct Probe {
    touch: fn(&Path),
    /// Each has its own lock, so that only a new folder waits while another is being tried.
    worker: Mutex<Option<Worker>>,
    answers: Mutex<HashMap<OsString, bool>>,
    skipped: Mutex<BTreeSet<Skipped>>,
}

/// A path that was not used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// The topmost folder on the way to it that does not answer.
    pub stalled: PathBuf,
    /// The path.
    pub path: PathBuf,
}

#[derive(Debug)]
struct Worker {
    folders: Sender<PathBuf>,
    done: Receiver<()>,
}

impl Probe {
    /// A probe that tries a folder with `touch`, which should hang if the folder's users would.
    pub fn new(touch: fn(&Path)) -> Self {
        Self {
            touch,
            worker: Mutex::default(),
            answers: Mutex::default(),
            skipped: Mutex::default(),
        }
    }

    /// Whether `path` and the folders above it answer in time. "Not found" is an answer.
    pub fn reaches(&self, path: &Path) -> bool {
        // A slash at the end does not make it another folder.
        let folder = path.components().as_path();
        if self.known(folder) == Some(true) {
            return true;
        }
        // From the top down, so that one wait covers everything on a mount.
        for folder in folder.ancestors().collect::<Vec<_>>().into_iter().rev() {
            if !self.answers(folder) {
                let skipped = Skipped { stalled: folder.to_owned(), path: path.to_owned() };
                lock(&self.skipped).insert(skipped);
                return false;
            }
        }
        true
    }

    /// The paths that [`reaches`](Self::reaches) has refused, each once and in order.
    pub fn skipped(&self) -> Vec<Skipped> {
        lock(&self.skipped).iter().cloned().collect()
    }

    fn known(&self, folder: &Path) -> Option<bool> {
        lock(&self.answers).get(folder.as_os_str()).copied()
    }

    fn answers(&self, folder: &Path) -> bool {
        if let Some(answers) = self.known(folder) {
            return answers;
        }
        let mut idle = lock(&self.worker);
        // The thread that this one waited for may have tried the same folder.
        if let Some(answers) = self.known(folder) {
            return answers;
        }
        // With no thread to spare, the caller can only try for itself.
        let Some(worker) = idle.take().or_else(|| Worker::start(self.touch)) else { return true };
        let _ = worker.folders.send(folder.to_owned());
        let answers = worker.done.recv_timeout(TIME_LIMIT).is_ok();
        if answers {
            *idle = Some(worker);
        }
        lock(&self.answers).insert(folder.into(), answers);
        answers
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    fn start(touch: fn(&Path)) -> Option<Self> {
        let (folders, asked) = mpsc::channel::<PathBuf>();
        let (finished, done) = mpsc::channel();
        let work = move || {
            for folder in asked {
                touch(&folder);
                let _ = finished.send(());
            }
        };
        thread::Builder::new().spawn(work).ok()?;
        Some(Self { folders, done })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_lies_on_a_dead_mount_is_skipped_under_its_top() {
        let touch = |folder: &Path| {
            while folder.starts_with("/mnt/dead") {
                thread::park();
            }
        };
        let probe = Probe::new(touch);
        let paths = ["/mnt/dead/b", "/mnt/alive/a", "/mnt/dead/a", "/mnt/dead/b"].map(Path::new);
        assert_eq!(paths.map(|path| probe.reaches(path)), [false, true, false, false]);
        let skipped = |path: &str| Skipped { stalled: "/mnt/dead".into(), path: path.into() };
        assert_eq!(probe.skipped(), [skipped("/mnt/dead/a"), skipped("/mnt/dead/b")]);
    }

    #[test]
    fn a_folder_is_tried_once_however_many_threads_ask() {
        static TRIED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
        let probe = Probe::new(|folder| lock(&TRIED).push(folder.to_owned()));
        thread::scope(|scope| {
            for path in ["/a/b", "/a/b/", "/a", "/a/b"] {
                scope.spawn(|| assert!(probe.reaches(Path::new(path))));
            }
        });
        assert_eq!(*lock(&TRIED), ["/", "/a", "/a/b"].map(PathBuf::from));
    }
}
