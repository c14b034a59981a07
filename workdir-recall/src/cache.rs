//! The cache of the service's registry: one file for each URL, holding only paths and times.
//! A cache that cannot be read or written costs only speed.

use std::borrow::Cow;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use workdir_core::display::show_url;
use workdir_core::hash::fingerprint;
use workdir_core::time::{self, ago, from_millis, to_millis};
use workdir_core::{Context, Request, files, platform};

use crate::client::{self, Fetched};
use crate::flights::Flights;
use crate::loaded::{Loaded, MAX_REGISTRY, unavailable};
use crate::{Entry, Options, Registry};

const VERSION: u32 = 1;
/// The service's ETag counts from 0 again when it restarts, so an old tag can match a new scan.
const TRUST_ETAG_FOR: Duration = Duration::from_mins(10);

/// A rescan takes seconds, so a service that has sent no commits for this long really has none.
const MAX_RESCAN: Duration = Duration::from_mins(10);

/// Times are milliseconds since 1970.
#[derive(Default, Serialize, Deserialize)]
struct Cache<'a> {
    version: u32,
    /// When the service was last asked.
    asked: u64,
    /// Why that request failed.
    failure: Option<String>,
    /// When the service last sent the registry, or said that it was unchanged.
    confirmed: u64,
    /// When it last sent the registry in full.
    fetched: u64,
    etag: Option<String>,
    /// Whether the registry came without commits.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacks_commits: bool,
    /// Since when the service has sent no commits, though this registry has some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rescanning_since: Option<u64>,
    #[serde(borrow)]
    repos: Option<Vec<Repo<'a>>>,
}

#[derive(Serialize, Deserialize)]
struct Repo<'a>(#[serde(borrow)] Cow<'a, str>, Option<u64>);

/// The registry at `url`. Only at a parent does this ever make a request.
pub(crate) fn load(
    url: &str,
    options: &Options,
    flights: &Flights,
    context: &Context<'_>,
) -> Loaded {
    let now = context.request().now();
    let name = format!("recall/{:016x}.json", fingerprint(url.trim_end_matches('/').as_bytes()));
    let path = context.app().folder(context.request()).map(|folder| folder.join(name));
    let bytes =
        path.as_ref().and_then(|path| files::read(path, MAX_REGISTRY).ok()).unwrap_or_default();
    let cache = Cache::parse(&bytes);
    let is_newer = cache.as_ref().is_some_and(|cache| cache.version > VERSION);
    let mut cache = cache.filter(|cache| cache.version == VERSION).unwrap_or_default();

    let shared;
    if context.request().allows_searches()
        && context.at_parent()
        && !is_within(cache.asked, options.cache_for, now)
    {
        shared = flights.share(url.trim_end_matches('/'), options, now, || {
            cache.refresh(url, options, context.request());
            let bytes = serde_json::to_vec(&cache).unwrap_or_default();
            if !is_newer && let Some(path) = path {
                let _ = save(&path, &bytes);
            }
            bytes
        });
        match shared.as_deref().and_then(Cache::parse) {
            Some(fresh) => cache = fresh,
            None => cache.failure = Some(client::too_late(options.timeout)),
        }
    }
    let url = show_url(url);
    let failure = if context.at_parent() { cache.failure } else { None };
    Loaded {
        origin: match cache.repos {
            Some(_) => format!("{url}, fetched {}", ago(from_millis(cache.confirmed), now)),
            None => format!("nothing is cached from {url}, and it is asked only at a parent"),
        },
        registry: cache.repos.map(|repos| {
            let entries =
                repos.into_iter().map(|Repo(path, time)| Entry::new(&*path, time.map(from_millis)));
            let mut registry: Registry = entries.collect();
            registry.lacks_commits = cache.lacks_commits;
            registry
        }),
        is_stale: failure.is_some() || cache.rescanning_since.is_some(),
        warning: failure.map(|why| {
            let problem = format!("repo-recall at {url} is unavailable: {why}");
            unavailable(problem, "check the service, or recall.url")
        }),
    }
}

impl<'a> Cache<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        if workdir_core::text::has_more_than(crate::parse::MAX_ITEMS, b"[", bytes) {
            return None;
        }
        serde_json::from_str(str::from_utf8(bytes).ok()?).ok()
    }

    fn refresh(&mut self, url: &str, options: &Options, request: &Request) {
        let now = request.now();
        let trusts_etag = self.repos.is_some() && is_within(self.fetched, TRUST_ETAG_FOR, now);
        let etag = if trusts_etag { self.etag.as_deref() } else { None };
        let outcome = client::fetch(url, etag, options.timeout, request);
        self.version = VERSION;
        self.asked = to_millis(now);
        self.failure = None;
        match outcome {
            Err(why) => self.failure = Some(why),
            Ok(Fetched::Unchanged) => {
                self.confirmed = self.asked;
                self.rescanning_since = None;
            }
            Ok(Fetched::Registry { is_scanning: true, .. }) => {
                self.failure = Some("it has not finished its first scan".to_owned());
            }
            Ok(Fetched::Registry { registry, .. })
                if registry.lacks_commits
                    && self.repos.is_some()
                    && !self.lacks_commits
                    && self
                        .rescanning_since
                        .is_none_or(|since| is_within(since, MAX_RESCAN, now)) =>
            {
                self.rescanning_since.get_or_insert(self.asked);
            }
            Ok(Fetched::Registry { registry, etag, .. }) => {
                self.lacks_commits = registry.lacks_commits;
                self.rescanning_since = None;
                self.confirmed = self.asked;
                self.fetched = self.asked;
                self.etag = etag;
                self.repos = Some(repos_of(&registry));
            }
        }
    }
}

fn save(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    platform::create_private_folder(path.parent().unwrap_or(path))?;
    files::replace(path, bytes, None, |_| Ok(()))
}

fn repos_of(registry: &Registry) -> Vec<Repo<'static>> {
    let repo = |entry: &Entry| {
        Some(Repo(entry.path().to_str()?.to_owned().into(), entry.last_active().map(to_millis)))
    };
    registry.entries().iter().filter_map(repo).collect()
}

/// A time of 0 stands for never.
fn is_within(then: u64, period: Duration, now: SystemTime) -> bool {
    then != 0 && time::is_within(from_millis(then), period, now)
}
