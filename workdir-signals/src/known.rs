//! The repos that every family knows of, and finding one by name.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::ser::{Serialize, SerializeStruct, Serializer};
use workdir_core::support::paths;
use workdir_core::support::text::printable;
use workdir_core::{Context, Locator, Request, Warning};

use crate::Workdir;

const MOST_LISTED: usize = 30;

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
        json.serialize_field("last_active", &self.last_active.and_then(crate::time::rfc3339))?;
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
}

/// A path or name does not pick out one repo.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// No repo was named, and the folder is in none.
    #[error(
        "this folder is in no checkout; name the repo, by its name or its path{}",
        list("known repos", .known)
    )]
    #[non_exhaustive]
    NotInCheckout {
        /// The known repos.
        known: Vec<PathBuf>,
    },
    /// Nothing has that name, and it is no folder.
    #[error("no repo is named `{name}`; give its path{}", list("known repos", .known))]
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// The known repos.
        known: Vec<PathBuf>,
    },
    /// Several repos have that name.
    #[error("several repos are named `{name}`; give its path{}", list("candidates", .candidates))]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        name: String,
        /// The repos with that name.
        candidates: Vec<PathBuf>,
    },
}

impl FindError {
    /// The one of `known` whose path ends with `name`, if there is just one.
    pub(crate) fn pick(name: &Path, known: &[PathBuf]) -> Result<PathBuf, Self> {
        let mut candidates: Vec<_> =
            known.iter().filter(|path| path.ends_with(name)).cloned().collect();
        let name = printable(&name.to_string_lossy()).into_owned();
        match candidates.len() {
            0 => Err(Self::Unknown { name, known: known.to_vec() }),
            1 => Ok(candidates.remove(0)),
            _ => Err(Self::Ambiguous { name, candidates }),
        }
    }
}

fn list(title: &str, paths: &[PathBuf]) -> String {
    let mut lines: Vec<_> =
        paths.iter().take(MOST_LISTED).map(|path| paths::show(path, None)).collect();
    if paths.len() > MOST_LISTED {
        lines.push(format!("and {} more", paths.len() - MOST_LISTED));
    }
    if lines.is_empty() { String::new() } else { format!("\n{title}:\n  {}", lines.join("\n  ")) }
}

/// The repo that the request stands in. A weak checkout does not count, nor does one at a parent.
pub(crate) fn stood_in<'a>(context: &'a Context<'_>) -> Option<&'a Path> {
    let here = context.checkout().filter(|here| here.is_healthy() && !context.at_parent())?;
    Some(here.root())
}

impl Workdir {
    /// The repos under the request's folder and the workspace roots, the one it stands in, the
    /// session's, and the registry's.
    pub fn repos(&self, request: &Request) -> KnownRepos {
        self.known(&self.engine.context(request))
    }

    /// The repo that `target` means: a path, or a unique name among the [known](Self::repos) repos
    /// or else beside the current one. With no target, the checkout that the request stands in.
    ///
    /// A path inside a checkout gives its top folder. A path in none gives that folder itself.
    pub fn find(&self, request: &Request, target: Option<&Path>) -> Result<PathBuf, FindError> {
        let context = self.engine.context(request);
        let known =
            || self.known(&context).repos.into_iter().map(|repo| repo.path).collect::<Vec<_>>();
        let Some(target) = target.filter(|target| !target.as_os_str().is_empty()) else {
            let here = context.checkout().map(|checkout| checkout.root().to_owned());
            return here.ok_or_else(|| FindError::NotInCheckout { known: known() });
        };
        let folder = request
            .absolute(target)
            .canonicalize()
            .ok()
            .filter(|_| request.absolute(target).is_absolute());
        let checkout = folder.as_ref().and_then(|folder| self.locator.holding(folder, request));
        let root = checkout.map(|checkout| checkout.root().to_owned());
        let by_path = root.clone().or_else(|| folder.clone().filter(|folder| folder.is_dir()));

        // A bare word is a name first: inside `api`, `web` means the repo and not `api/web/`.
        let is_bare = target.file_name() == Some(target.as_os_str()) && target != Path::new("~");
        if let Some(path) = by_path.filter(|_| !is_bare || root == folder) {
            return Ok(path);
        }
        let mut known = known();
        if !known.iter().any(|path| path.ends_with(target)) {
            let beside = context.checkout().and_then(|checkout| checkout.main().parent());
            let beside =
                beside.map(|parent| self.locator.under(parent, request)).unwrap_or_default();
            let new: Vec<_> = beside
                .repos()
                .iter()
                .map(|(root, _)| root.clone())
                .filter(|root| !known.contains(root))
                .collect();
            known.extend(new);
        }
        match (FindError::pick(target, &known), root) {
            (Err(FindError::Unknown { .. }), Some(root)) => Ok(root),
            (picked, _) => picked,
        }
    }

    fn known(&self, context: &Context<'_>) -> KnownRepos {
        let request = context.request();
        let mut warnings = self.config.warnings().to_vec();
        let mut times: HashMap<PathBuf, Option<SystemTime>> = HashMap::new();
        let mut add = |path: &Path, time: Option<SystemTime>| {
            let latest = times.entry(path.to_owned()).or_default();
            *latest = time.filter(|&time| time > UNIX_EPOCH).max(*latest);
        };
        let roots = self.locator.workspace_roots(request).map(|root| paths::real(&root));
        for folder in roots.filter(|root| root != context.cwd()).chain([context.cwd().to_owned()]) {
            let scan = self.locator.under(&folder, request);
            scan.repos().iter().for_each(|(root, changed)| add(root, Some(*changed)));
            warnings.extend(scan.warning(&folder, request));
        }
        if let Some(here) = stood_in(context) {
            add(here, Some(request.now()));
        }
        #[cfg(feature = "session")]
        self.sessions
            .memory(context)
            .repos()
            .filter(|(path, _)| path.is_dir())
            .for_each(|(path, at)| add(path, Some(at)));
        #[cfg(feature = "recall")]
        {
            let (registry, warning) = self.recall.registry(context);
            let entries = registry.iter().flat_map(|registry| registry.entries());
            entries
                .filter(|entry| entry.path().is_dir())
                .for_each(|entry| add(entry.path(), entry.last_active()));
            warnings.extend(warning);
        }
        let mut repos: Vec<_> =
            times.into_iter().map(|(path, last_active)| KnownRepo { path, last_active }).collect();
        repos.sort_by(|a, b| b.last_active.cmp(&a.last_active).then_with(|| a.path.cmp(&b.path)));
        KnownRepos { repos, warnings }
    }
}
