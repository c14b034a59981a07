//! The repos that every family knows of.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::ser::{Serialize, SerializeStruct, Serializer};
use workdir_core::{Context, Request, Warning, paths};

use crate::Workdir;

/// A repo that can be bound by name. It serialises as `path`, `name` and `last_active`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownRepo {
    path: PathBuf,
    last_active: Option<SystemTime>,
}

impl KnownRepo {
    /// Its top folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// That folder's name.
    pub fn name(&self) -> &OsStr {
        paths::last_part(&self.path)
    }

    /// The latest sign of work in it.
    pub fn last_active(&self) -> Option<SystemTime> {
        self.last_active
    }
}

impl Serialize for KnownRepo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("KnownRepo", 3)?;
        json.serialize_field("path", &self.path.to_string_lossy())?;
        json.serialize_field("name", &self.name().to_string_lossy())?;
        json.serialize_field(
            "last_active",
            &self.last_active.and_then(workdir_core::time::rfc3339),
        )?;
        json.end()
    }
}

/// The known repos, most recent first, with what went wrong in finding them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KnownRepos {
    /// The repos.
    pub repos: Vec<KnownRepo>,
    /// The warnings.
    pub warnings: Vec<Warning>,
    /// Whether the scan of the request's own folder was cut short.
    pub(crate) is_cut_short: bool,
}

impl Workdir {
    /// The repos under the request's folder and the workspace roots, the one that it stands in,
    /// those that any session has used, the registry's, and the worktrees of all these.
    pub fn repos(&self, request: &Request) -> KnownRepos {
        let request = &*request.completed_from(&self.base);
        self.known(&self.engine.context(request))
    }

    pub(crate) fn known(&self, context: &Context<'_>) -> KnownRepos {
        let request = context.request();
        let mut warnings = self.config.warnings().to_vec();
        let mut found: Vec<(PathBuf, Option<SystemTime>)> = Vec::new();
        let mut is_cut_short = false;
        let roots = self.file_system.workspace_roots(request).map(|root| paths::real(&root));
        for folder in roots.filter(|root| root != context.cwd()).chain([context.cwd().to_owned()]) {
            let scan = self.locator.under(&folder, request);
            found.extend(scan.repos().iter().map(|(root, changed)| (root.clone(), Some(*changed))));
            warnings.extend(scan.warning(&folder, request));
            is_cut_short |= folder == context.cwd() && scan.is_cut_short();
        }
        let mut mains = Vec::new();
        if let Some(here) = context.checkout()
            && here.is_healthy()
            && !context.at_parent()
        {
            found.push((here.root().to_owned(), Some(request.now())));
            mains.push(here.main().to_owned());
        }
        #[cfg(feature = "session")]
        {
            let (checkouts, warning) = self.sessions.known_checkouts(context);
            found.extend(
                checkouts.iter().map(|known| (known.path().to_owned(), Some(known.seen()))),
            );
            mains.extend(checkouts.iter().map(|known| known.main().to_owned()));
            found.extend(
                self.sessions.memory(context).repos().map(|(path, at)| (path.to_owned(), Some(at))),
            );
            warnings.extend(warning);
        }
        #[cfg(feature = "recall")]
        {
            let (registry, warning) = self.recall.registry(context);
            let entries = registry.iter().flat_map(|registry| registry.entries());
            found.extend(entries.map(|entry| (entry.path().to_owned(), entry.last_active())));
            warnings.extend(warning);
        }
        KnownRepos { repos: with_worktrees(found, mains, context), warnings, is_cut_short }
    }
}

/// Those that still exist, each once and with its project's other checkouts, most recent first.
fn with_worktrees(
    found: Vec<(PathBuf, Option<SystemTime>)>,
    mut mains: Vec<PathBuf>,
    context: &Context<'_>,
) -> Vec<KnownRepo> {
    let request = context.request();
    let mut times: HashMap<PathBuf, Option<SystemTime>> = HashMap::new();
    for (path, time) in found {
        let latest = times.entry(path).or_default();
        *latest = time.filter(|&time| time > UNIX_EPOCH).max(*latest);
    }
    times.retain(|path, _| request.is_dir(path));
    mains.retain(|main| request.reaches(main));
    mains.extend(times.keys().cloned());
    mains.sort();
    mains.dedup();
    for main in mains {
        // A bare repository has no `.git`, and is nothing to work in.
        if !times.contains_key(&main) && [".git", ".jj"].iter().any(|name| main.join(name).exists())
        {
            times.insert(main.clone(), None);
        }
        for path in context.locator().worktrees_of(&main, request) {
            times.entry(path).or_default();
        }
    }
    let mut repos: Vec<_> =
        times.into_iter().map(|(path, last_active)| KnownRepo { path, last_active }).collect();
    repos.sort_by(|a, b| b.last_active.cmp(&a.last_active).then_with(|| a.path.cmp(&b.path)));
    repos
}
