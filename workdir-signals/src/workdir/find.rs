//! Finding a repo by its path or its name.

use std::path::{Path, PathBuf};

use workdir_core::support::display::{self, printable};
use workdir_core::support::paths;
use workdir_core::{Context, Request, platform};

use crate::Workdir;

const MAX_LISTED: usize = 30;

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
    #[error(
        "no repo is named `{name}`; {}{}",
        did_you_mean(.name, .known),
        list("known repos", .known)
    )]
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// The known repos.
        known: Vec<PathBuf>,
    },
    /// Several repos have that name.
    #[error(
        "several repos are named `{name}`; give its path, or enough of the end of it, such as \
         `{}`{}",
        distinct_end(.candidates),
        list("candidates", .candidates)
    )]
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
    fn pick(name: &Path, known: &[PathBuf]) -> Result<PathBuf, Self> {
        let candidates = known.iter().filter(|path| ends_with(path, name)).cloned().collect();
        Self::only(name, candidates, known)
    }

    pub(crate) fn only(
        name: &Path,
        mut candidates: Vec<PathBuf>,
        known: &[PathBuf],
    ) -> Result<PathBuf, Self> {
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
        paths.iter().take(MAX_LISTED).map(|path| display::show(path, None)).collect();
    if paths.len() > MAX_LISTED {
        lines.push(format!("and {} more", paths.len() - MAX_LISTED));
    }
    if lines.is_empty() { String::new() } else { format!("\n{title}:\n  {}", lines.join("\n  ")) }
}

pub(crate) fn ends_with(path: &Path, end: &Path) -> bool {
    let mut parts = path.iter().rev();
    end.iter()
        .rev()
        .all(|wanted| parts.next().is_some_and(|part| platform::is_same_name(part, wanted)))
}

fn did_you_mean(name: &str, known: &[PathBuf]) -> String {
    let typed = name.to_lowercase();
    let distance = |other: &String| strsim::osa_distance(&typed, &other.to_lowercase());
    let names = known.iter().map(|path| display::name(path));
    let is_near = |other: &String| {
        typed.len() < 256
            && (distance(other) <= typed.len().div_ceil(3)
                || other.to_lowercase().starts_with(&typed))
    };
    names
        .filter(is_near)
        .min_by_key(distance)
        .map_or("give its path".to_owned(), |near| format!("did you mean `{near}`?"))
}

/// The shortest end of the first path that no other has.
fn distinct_end(paths: &[PathBuf]) -> String {
    let Some((first, others)) = paths.split_first() else { return String::new() };
    let mut ends = first.ancestors().skip(1).filter_map(|above| first.strip_prefix(above).ok());
    display::show(
        ends.find(|end| !others.iter().any(|other| ends_with(other, end))).unwrap_or(first),
        None,
    )
}

impl Workdir {
    /// The repo that `target` means: a path, the name of one of the [known](Self::repos) repos, or
    /// `PROJECT:WORKTREE`. With no target, the checkout that the request stands in.
    ///
    /// A path inside a checkout gives its top folder. A path in none gives that folder itself. Of
    /// several repos with one name, one under this folder or beside this repo is preferred.
    pub fn find(&self, request: &Request, target: Option<&Path>) -> Result<PathBuf, FindError> {
        let context = self.engine.context(request);
        let known = || {
            self.known(&context)
                .repos
                .into_iter()
                .map(|repo| repo.path().to_owned())
                .collect::<Vec<_>>()
        };
        let Some(target) = target.filter(|target| !target.as_os_str().is_empty()) else {
            let here = context.checkout().map(|checkout| checkout.root().to_owned());
            return here.ok_or_else(|| FindError::NotInCheckout { known: known() });
        };
        let folder = Some(request.absolute(target))
            .filter(|path| path.is_absolute())
            .and_then(|path| platform::canonicalize(&path).ok());
        let checkout = folder.as_ref().and_then(|folder| self.locator.holding(folder, request));
        let root = checkout.map(|checkout| checkout.root().to_owned());
        let by_path = root.clone().or_else(|| folder.clone().filter(|folder| folder.is_dir()));

        // A bare word is a name first: inside `api`, `web` means the repo and not `api/web/`.
        let is_bare = target.file_name() == Some(target.as_os_str()) && target != Path::new("~");
        if let Some(path) = by_path.filter(|_| !is_bare || root == folder) {
            return Ok(path);
        }
        let mut known = known();
        let siblings = context
            .checkout()
            .and_then(|checkout| checkout.main().parent())
            .map(|parent| self.locator.under(parent, request));
        let siblings: Vec<_> =
            siblings.iter().flat_map(|scan| scan.repos()).map(|(root, _)| root.clone()).collect();
        known.extend(
            siblings.iter().filter(|root| !known.contains(root)).cloned().collect::<Vec<_>>(),
        );
        match (self.pick(target, &known, &siblings, &context), root) {
            (Err(FindError::Unknown { .. }), Some(root)) => Ok(root),
            (picked, _) => picked,
        }
    }

    fn pick(
        &self,
        name: &Path,
        known: &[PathBuf],
        siblings: &[PathBuf],
        context: &Context<'_>,
    ) -> Result<PathBuf, FindError> {
        let request = context.request();
        let is_of = |path: &Path, project: &str| {
            let checkout = self.locator.holding(path, request);
            checkout.is_some_and(|checkout| {
                platform::is_same_name(checkout.project(), project.as_ref())
            })
        };
        let candidates = match FindError::pick(name, known) {
            Err(FindError::Ambiguous { candidates, .. }) => {
                let is_here = |path: &&PathBuf| {
                    let is_below = paths::is_under(path, context.cwd())
                        && request.home() != Some(context.cwd());
                    is_below || siblings.contains(path)
                };
                let near: Vec<_> = candidates.iter().filter(is_here).cloned().collect();
                if near.len() == 1 { near } else { candidates }
            }
            // A bare project has no checkout of its own name, and its worktrees lie under that
            // name.
            Err(_) => {
                let text = name.to_string_lossy();
                let (project, worktree) = text
                    .split_once(':')
                    .map_or((&*text, None), |(project, worktree)| (project, Some(worktree)));
                let may_fit = |path: &&PathBuf| {
                    worktree.map_or(path.iter().any(|part| part == project), |worktree| {
                        ends_with(path, worktree.as_ref())
                    })
                };
                known.iter().filter(may_fit).filter(|path| is_of(path, project)).cloned().collect()
            }
            found => return found,
        };
        FindError::only(name, candidates, known)
    }
}
