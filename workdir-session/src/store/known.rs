//! The checkouts that any session has used, in `checkouts.tsv`.
//!
//! The first line is `version: 1`. Each later one holds a checkout's path, its main checkout, its
//! remote and when it was seen, separated by tabs. A line can be looked up without reading the
//! others, and a damaged one costs only itself. The latest line comes first. When a path's main
//! checkout or remote changes, its earlier line stays, to show whose the folder was.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use workdir_core::files::{self, MIB};
use workdir_core::text::without_bom;
use workdir_core::time::{age, from_millis, is_within, to_millis};
use workdir_core::{Checkout, Context, Warning};

use super::encoding::exact_path;
use super::lock::{Durability, LOCK_TIMEOUT, Lock};
use crate::{Sessions, StateError};

const VERSION: u64 = 1;
const MAX_FILE: u64 = 16 * MIB;
const MAX_ENTRIES: usize = 10_000;
/// A checkout that is still in use has its time renewed this often, so that it is never dropped.
const RENEW_AFTER: Duration = Duration::from_hours(30 * 24);
/// A year, counted from the last use that may have gone unrecorded.
const KEEP_FOR: Duration = Duration::from_hours((366 + 30) * 24);

/// A checkout that some session has visited, touched or pinned. It may be gone by now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownCheckout {
    path: PathBuf,
    main: PathBuf,
    remote: Option<String>,
    seen: SystemTime,
}

impl KnownCheckout {
    /// Its top folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its project's main checkout or bare repository.
    pub fn main(&self) -> &Path {
        &self.main
    }

    /// Its remote, as `host/owner/name`.
    pub fn remote(&self) -> Option<&str> {
        self.remote.as_deref()
    }

    /// Whether it may still have been in use at `time`, as far as its record shows.
    pub fn may_have_lasted_until(&self, time: SystemTime) -> bool {
        time <= self.seen || is_within(self.seen, RENEW_AFTER, time)
    }

    /// When it was recorded, which is within a month of its last use.
    pub fn seen(&self) -> SystemTime {
        self.seen
    }

    fn of(checkout: &Checkout, seen: SystemTime) -> Self {
        let remote = checkout.remote().filter(|remote| !remote.contains(char::is_control));
        Self {
            path: checkout.root().to_owned(),
            main: checkout.main().to_owned(),
            remote: remote.map(str::to_owned),
            seen,
        }
    }

    fn is_same_checkout(&self, other: &Self) -> bool {
        (&self.path, &self.main, &self.remote) == (&other.path, &other.main, &other.remote)
    }

    fn encode(&self) -> String {
        let [path, main] = [&self.path, &self.main].map(|path| exact_path::encode(path));
        format!("{path}\t{main}\t{}\t{}\n", self.remote().unwrap_or_default(), to_millis(self.seen))
    }

    fn decode(line: &str) -> Option<Self> {
        let [path, main, remote, seen] = line.split('\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            path: exact_path::decode(path)?,
            main: exact_path::decode(main)?,
            remote: if remote.is_empty() { None } else { Some(remote.to_owned()) },
            seen: from_millis(seen.trim().parse().ok()?),
        })
    }
}

/// The file's text, which is empty if there is none.
struct CheckoutsFile {
    path: PathBuf,
    text: io::Result<String>,
}

impl CheckoutsFile {
    fn read(path: &Path) -> Self {
        let text = match files::read(path, MAX_FILE) {
            Err(error) if files::is_absent(&error) => Ok(format!("version: {VERSION}")),
            read => read.map(|bytes| String::from_utf8_lossy(without_bom(&bytes)).into_owned()),
        };
        Self { path: path.to_owned(), text }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.as_deref().unwrap_or_default().lines().filter(|line| !line.trim().is_empty())
    }

    fn version(&self) -> Option<u64> {
        self.lines().next()?.strip_prefix("version:")?.trim().parse().ok()
    }

    fn is_newer(&self) -> bool {
        self.version() > Some(VERSION)
    }

    /// Whether it already says what `entry` says, and recently enough.
    fn has(&self, entry: &KnownCheckout) -> bool {
        let start = exact_path::encode(&entry.path) + "\t";
        let known =
            self.lines().find(|line| line.starts_with(&start)).and_then(KnownCheckout::decode);
        known.is_some_and(|known| {
            known.is_same_checkout(entry) && is_within(known.seen, RENEW_AFTER, entry.seen)
        })
    }

    fn entries(&self) -> (Vec<KnownCheckout>, Option<Warning>) {
        if self.is_newer() {
            return (Vec::new(), Some(StateError::newer_warning(&self.path)));
        }
        let entries: Vec<_> = self.lines().filter_map(KnownCheckout::decode).collect();
        let why = match &self.text {
            Err(error) => error.to_string(),
            Ok(_)
                if self.version() == Some(VERSION) && entries.len() + 1 == self.lines().count() =>
            {
                return (entries, None);
            }
            Ok(_) => "it is damaged".to_owned(),
        };
        let problem = format!("cannot use all of {}: {why}", self.path.display());
        let warning = Warning::new(Warning::STATE_CORRUPT, problem);
        (entries, Some(warning.with_remedy("the next new checkout rewrites it")))
    }
}

fn path(context: &Context<'_>) -> Option<PathBuf> {
    Some(context.app().folder(context.request())?.join("checkouts.tsv"))
}

impl Sessions {
    /// The checkouts that any session has used, latest first, and what is wrong with their file.
    /// A path that has held several projects is listed once for each.
    pub fn known_checkouts(&self, context: &Context<'_>) -> (Vec<KnownCheckout>, Option<Warning>) {
        path(context).map(|path| CheckoutsFile::read(&path).entries()).unwrap_or_default()
    }

    /// Adds the healthy checkouts to the known ones, which is never worth more than a warning.
    /// Call it before recording their use.
    pub fn remember(&self, context: &Context<'_>, checkouts: &[Checkout]) -> Option<Warning> {
        self.remember_checkouts(context, checkouts).unwrap_or_else(|error| error.to_warning())
    }

    /// It reads the file only for a checkout that this session has not just been using, and writes
    /// only what is new or changed.
    fn remember_checkouts(
        &self,
        context: &Context<'_>,
        checkouts: &[Checkout],
    ) -> Result<Option<Warning>, StateError> {
        let now = context.request().now();
        let lineage = self.lineage(context);
        let was_just_used = |checkout: &&Checkout| {
            let mut used = lineage.own.repos.repos().filter(|(path, _)| *path == checkout.root());
            used.any(|(_, at)| {
                is_within(at, Duration::from_mins(1), now) && checkout.settings_changed() < Some(at)
            })
        };
        let mut new: Vec<_> = checkouts
            .iter()
            .filter(|checkout| checkout.is_healthy() && !was_just_used(checkout))
            .map(|checkout| KnownCheckout::of(checkout, now))
            .collect();
        if new.is_empty() {
            return Ok(None);
        }
        let path = path(context).ok_or(StateError::NoHome)?;
        let file = CheckoutsFile::read(&path);
        new.retain(|entry| !file.has(entry));
        new.dedup();
        if new.is_empty() || file.is_newer() {
            return Ok(None);
        }

        let lock = Lock::take(&path, LOCK_TIMEOUT / 3, context)?;
        let file = CheckoutsFile::read(&path);
        let (mut entries, warning) = file.entries();
        entries.retain(|old| {
            age(old.seen, now) < Some(KEEP_FOR) && !new.iter().any(|new| new.is_same_checkout(old))
        });
        let lines = new.iter().chain(&entries).take(MAX_ENTRIES).map(KnownCheckout::encode);
        if !file.is_newer() {
            lock.replace(
                &[format!("version: {VERSION}\n")].into_iter().chain(lines).collect::<String>(),
                Durability::BestEffort,
            )?;
        }
        Ok(warning)
    }
}
