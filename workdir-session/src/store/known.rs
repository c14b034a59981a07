//! The checkouts that any session has used, in `checkouts.tsv`.
//!
//! The first line is `version: 1`. Each later one holds a checkout's path, its main checkout, its
//! remote and when it was seen, separated by tabs. A line can be looked up without reading the
//! others, and a damaged one costs only itself. The latest line comes first. When a path's main
//! checkout or remote changes, its earlier line stays, to show whose the folder was.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use workdir_core::files::{self, MIB};
use workdir_core::text::{has_more_than, without_bom};
use workdir_core::time::{age, from_millis, is_within, to_millis};
use workdir_core::{Checkout, Context, Warning};

use super::encoding::exact_path;
use super::lock::{Durability, LOCK_TIMEOUT, Lock};
use crate::{Sessions, StateError};

const VERSION: u64 = 1;
const MAX_FILE: u64 = 16 * MIB;
const MAX_ENTRIES: usize = 10_000;
const MAX_LINES: usize = 100_000;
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
        let remote = checkout.remote().filter(|remote| is_host_and_path(remote));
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

    /// The start of its line, which is all but the time.
    fn line_start(&self) -> String {
        let [path, main] = [&self.path, &self.main].map(|path| exact_path::encode(path));
        format!("{path}\t{main}\t{}\t", self.remote().unwrap_or_default())
    }

    fn encode(&self) -> String {
        format!("{}{}", self.line_start(), to_millis(self.seen))
    }

    fn decode(line: &str) -> Option<Self> {
        let [path, main, remote, seen] = line.splitn(5, '\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            path: exact_path::decode(path)?,
            main: exact_path::decode(main)?,
            remote: if is_host_and_path(remote) { Some(remote.to_owned()) } else { None },
            seen: from_millis(seen.trim().parse().ok()?),
        })
    }
}

/// Anything else may hold a secret, which earlier releases stored with the remote.
fn is_host_and_path(remote: &str) -> bool {
    let is_plain = |text: &str, also: &str| {
        text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c) || also.contains(c))
    };
    let Some((host, path)) = remote.split_once('/') else { return false };
    is_plain(host, if host.starts_with('[') { "[:]" } else { "" }) && is_plain(path, "/~%+")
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
            Ok(bytes) if has_more_than(MAX_LINES, b"\n", &bytes) => Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                "it is over the limit of 100,000 lines",
            )),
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

    /// The lines that must not be written again as they are, each with what replaces it. The
    /// version's line is among them.
    fn corrections(&self, now: SystemTime) -> HashMap<&str, Option<String>> {
        let mut corrections = HashMap::new();
        for line in self.lines() {
            match KnownCheckout::decode(line).filter(|it| age(it.seen, now) < Some(KEEP_FOR)) {
                Some(entry) if entry.remote.is_some() || line.contains("\t\t") => {}
                entry => {
                    corrections.insert(line, entry.map(|entry| entry.encode()));
                }
            }
        }
        corrections
    }

    /// Whether writing it would lose lines that could not be read.
    fn must_be_left(&self) -> bool {
        let is_unread = |error: &io::Error| error.kind() != io::ErrorKind::FileTooLarge;
        self.is_newer() || self.text.as_ref().is_err_and(is_unread)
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
        let remedy = if self.must_be_left() {
            "let your user read it, or delete it"
        } else {
            "the next new checkout rewrites it"
        };
        (entries, Some(warning.with_remedy(remedy)))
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

        // Decoding is the slow part, so it is done once, and before other writers have to wait.
        let corrections = file.corrections(now);
        let is_plainly_whole = file.version() == Some(VERSION) && corrections.len() == 1;
        let warning = if is_plainly_whole { None } else { file.entries().1 };
        if file.must_be_left() {
            return Ok(warning);
        }
        let lock = lock_in_turn(&path, context)?;
        let latest = CheckoutsFile::read(&path);
        if latest.must_be_left() {
            return Ok(latest.entries().1);
        }
        let header = format!("version: {VERSION}");
        let new_lines: Vec<_> = new.iter().map(KnownCheckout::encode).collect();
        let starts: Vec<_> = new.iter().map(KnownCheckout::line_start).collect();
        let old_lines = latest
            .lines()
            .filter_map(|line| corrections.get(line).map_or(Some(line), Option::as_deref))
            .filter(|line| *line != header && !starts.iter().any(|start| line.starts_with(start)));
        let mut lines = vec![header.as_str()];
        lines.extend(new_lines.iter().map(String::as_str).chain(old_lines).take(MAX_ENTRIES));
        lock.replace(&(lines.join("\n") + "\n"), Durability::BestEffort)?;
        Ok(warning)
    }
}

/// Gives up soon on a writer that is stopped, and waits longer while others are getting through.
fn lock_in_turn<'a>(path: &Path, context: &'a Context<'a>) -> Result<Lock<'a>, StateError> {
    let written = || path.metadata().and_then(|metadata| metadata.modified()).ok();
    let before = written();
    match Lock::take(path, LOCK_TIMEOUT / 3, context) {
        Err(StateError::Busy { .. }) if written() != before => {
            Lock::take(path, LOCK_TIMEOUT * 2 / 3, context)
        }
        taken => taken,
    }
}
