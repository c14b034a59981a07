//! Who wrote which file, in a stored file for each checkout. It holds no commands or contents.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use workdir_core::Context;
use workdir_core::files::{self, MIB};
use workdir_core::hash::fingerprint;
use workdir_core::text::without_bom;
use workdir_core::time::{age, from_millis, is_within, to_millis};
use workdir_session::{ExactPath, LockedFile, Sessions, StateError};

use crate::git;

const VERSION: u32 = 1;
const MAX_EDITS: usize = 512;
const MAX_FILE: u64 = 8 * MIB;
/// An edit's time only decides when it is forgotten, so it need not be exact.
const REFRESH_AFTER: Duration = Duration::from_hours(1);
const KEEP_FOR: Duration = Duration::from_hours(7 * 24);

#[derive(Serialize, Deserialize)]
pub(crate) struct Ledger {
    version: u32,
    pub(crate) checkout: ExactPath,
    /// The log of the checkout's `HEAD`.
    pub(crate) reflog: ExactPath,
    /// Oldest first.
    pub(crate) edits: Vec<Edit>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Edit {
    pub(crate) session: String,
    /// A fingerprint of the subagent's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) subagent: Option<u64>,
    pub(crate) file: ExactPath,
    at: u64,
    /// The reflog's length at the time. It orders edits and commits, which git's clock of whole
    /// seconds cannot.
    pub(crate) reflog_length: u64,
}

/// The asking session, as a ledger names it.
pub(crate) struct Author {
    pub(crate) session: Option<String>,
    pub(crate) subagent: Option<u64>,
}

impl Author {
    pub(crate) fn of(sessions: &Sessions, context: &Context<'_>) -> Self {
        let subagent = context.request().subagent().map(|id| fingerprint(id.as_bytes()));
        Self { session: sessions.family_key(context), subagent }
    }

    pub(crate) fn is_session_of(&self, edit: &Edit) -> bool {
        self.session.as_ref() == Some(&edit.session)
    }

    fn wrote(&self, edit: &Edit) -> bool {
        self.is_session_of(edit) && self.subagent == edit.subagent
    }
}

/// Notes that the session writes these files, whose paths are absolute with links resolved.
pub fn record(
    sessions: &Sessions,
    context: &Context<'_>,
    written: &[PathBuf],
) -> Result<(), StateError> {
    let mut by_checkout = BTreeMap::<PathBuf, Vec<&Path>>::new();
    for file in written.iter().filter(|file| !file.is_dir()) {
        if let Some(checkout) = context.touched_by(file) {
            by_checkout.entry(checkout.root().to_owned()).or_default().push(file);
        }
    }
    let stashed = crate::stash::stashed_in(context);
    for (checkout, stash) in &stashed {
        by_checkout.entry(checkout.clone()).or_default().push(stash);
    }
    for (checkout, files) in by_checkout {
        record_in(&checkout, &files, &Author::of(sessions, context), context)?;
    }
    Ok(())
}

fn record_in(
    checkout: &Path,
    files: &[&Path],
    author: &Author,
    context: &Context<'_>,
) -> Result<(), StateError> {
    let Some(path) = path_for(checkout, context) else { return Ok(()) };
    let now = context.request().now();
    if read(&path).is_some_and(|ledger| ledger.has_fresh(files, author, now)) {
        return Ok(());
    }
    let (Some(session), Some(reflog)) = (&author.session, git::reflog(checkout)) else {
        return Ok(());
    };
    let lock = LockedFile::take(&path, context)?;
    let stored = read(&path);
    let is_new = stored.is_none();
    if is_new && is_newer(&path) {
        return Ok(());
    }
    let mut edits = stored.map(|ledger| ledger.edits).unwrap_or_default();
    edits.retain(|edit| !(author.wrote(edit) && files.contains(&&*edit.file.0)));
    let reflog_length = length(&reflog);
    for file in files {
        edits.push(Edit {
            session: session.clone(),
            subagent: author.subagent,
            file: ExactPath(file.to_path_buf()),
            at: to_millis(now),
            reflog_length,
        });
    }
    edits.retain(|edit| !is_old(from_millis(edit.at), now));
    edits.drain(..edits.len().saturating_sub(MAX_EDITS));
    let (checkout, reflog) = (ExactPath(checkout.to_owned()), ExactPath(reflog));
    if let Ok(text) = serde_json::to_string(&Ledger { version: VERSION, checkout, reflog, edits }) {
        lock.replace(&text)?;
    }
    drop(lock);
    if is_new {
        sweep(context);
    }
    Ok(())
}

impl Ledger {
    pub(crate) fn of(checkout: &Path, context: &Context<'_>) -> Option<Self> {
        read(&path_for(checkout, context)?)
    }

    pub(crate) fn all(context: &Context<'_>) -> Vec<Self> {
        all_paths(context).iter().filter_map(|path| read(path)).collect()
    }

    fn has_fresh(&self, files: &[&Path], author: &Author, now: SystemTime) -> bool {
        let reflog_length = length(&self.reflog.0);
        let is_fresh = |edit: &Edit| {
            author.wrote(edit)
                && edit.reflog_length == reflog_length
                && is_within(from_millis(edit.at), REFRESH_AFTER, now)
        };
        files.iter().all(|file| self.edits.iter().any(|it| is_fresh(it) && it.file.0 == *file))
    }
}

fn read(path: &Path) -> Option<Ledger> {
    let bytes = files::read(path, MAX_FILE).ok()?;
    let ledger: Ledger = serde_json::from_slice(without_bom(&bytes)).ok()?;
    (ledger.version == VERSION).then_some(ledger)
}

/// Whether a later release owns the file.
fn is_newer(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let bytes = files::read(path, MAX_FILE).unwrap_or_default();
    serde_json::from_slice::<Header>(without_bom(&bytes)).is_ok_and(|it| it.version > VERSION)
}

/// Removes the old ledgers. A failure only leaves them for later.
fn sweep(context: &Context<'_>) {
    let is_due = |path: &Path| {
        let written = path.metadata().and_then(|metadata| metadata.modified());
        written.is_ok_and(|written| is_old(written, context.request().now()))
    };
    for path in all_paths(context) {
        if is_due(&path)
            && let Ok(lock) = LockedFile::take(&path, context)
            && is_due(&path)
        {
            lock.remove();
        }
    }
}

fn is_old(time: SystemTime, now: SystemTime) -> bool {
    age(time, now) > Some(KEEP_FOR)
}

fn length(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn folder(context: &Context<'_>) -> Option<PathBuf> {
    Some(context.app().folder(context.request())?.join("edits"))
}

fn path_for(checkout: &Path, context: &Context<'_>) -> Option<PathBuf> {
    let name = fingerprint(checkout.as_os_str().as_encoded_bytes());
    Some(folder(context)?.join(format!("{name:016x}.json")))
}

fn all_paths(context: &Context<'_>) -> Vec<PathBuf> {
    let Some(Ok(entries)) = folder(context).map(fs::read_dir) else { return Vec::new() };
    let paths = entries.flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "json")).collect()
}
