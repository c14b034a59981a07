//! Finding a repo by its path or its name.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use workdir_core::display::printable;
use workdir_core::{Checkout, Context, Locator, Request, paths, platform};
use workdir_locator::{FindError, ends_with};

use super::repos::KnownRepos;
use crate::Workdir;

/// Looking for one name costs at most a `stat` an entry, so it can go far beyond a scan.
const MAX_LOOKED_AT: usize = 50_000;

/// The repos that are preferred to others of their name.
#[derive(Default)]
struct Near {
    repos: Vec<PathBuf>,
    /// A folder that may hold more of them.
    unsearched: Option<PathBuf>,
}

impl Near {
    fn holds(&self, path: &Path, context: &Context<'_>) -> bool {
        let is_at_home = context.request().home() == Some(context.cwd());
        (paths::is_under(path, context.cwd()) && !is_at_home)
            || self.repos.iter().any(|repo| repo == path)
    }
}

/// Whether `path` is in a temp folder. One that holds the home folder holds real work too.
fn is_temporary(path: &Path, request: &Request) -> bool {
    request.temp_folders().any(|temp| {
        path.starts_with(&temp) && !request.home().is_some_and(|home| home.starts_with(&temp))
    })
}

impl Workdir {
    /// The repo that `target` means: a path, the name of one of the [known](Self::repos) repos, or
    /// `PROJECT:WORKTREE`. With no target, the checkout that the request stands in.
    ///
    /// A path inside a checkout gives its top folder. A path in none gives that folder itself. Of
    /// several repos with one name, one under this folder or beside this repo is preferred, and
    /// one in a temp folder comes last.
    pub fn find(&self, request: &Request, target: Option<&Path>) -> Result<PathBuf, FindError> {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        let paths_of = |known: KnownRepos| -> Vec<PathBuf> {
            known.repos.iter().map(|repo| repo.path().to_owned()).collect()
        };
        let Some(target) = target.filter(|target| !target.as_os_str().is_empty()) else {
            let here = context.checkout().map(|checkout| checkout.root().to_owned());
            return here
                .ok_or_else(|| FindError::NotInCheckout { known: paths_of(self.known(&context)) });
        };
        let folder = request.absolute(target);
        if !request.reaches(&folder) {
            return Err(FindError::Stalled { path: folder });
        }
        let folder = if folder.is_absolute() { platform::canonicalize(&folder).ok() } else { None };
        let checkout = folder.as_ref().and_then(|folder| self.locator.holding(folder, request));
        let root = checkout.map(|checkout| checkout.root().to_owned());
        let by_path = root.clone().or_else(|| folder.clone().filter(|folder| folder.is_dir()));

        // A bare word is a name first: inside `api`, `web` means the repo and not `api/web/`.
        let is_bare = target.file_name() == Some(target.as_os_str()) && target != Path::new("~");
        if let Some(path) = by_path
            && (!is_bare || root == folder)
        {
            return Ok(path);
        }
        let known = self.known(&context);
        let near = self.near(paths::last_part(target), known.is_cut_short, &context);
        // Another repo of that name must not be taken for the one that was skipped.
        if let Some(path) = request.skipped().into_iter().find(|path| ends_with(path, target)) {
            return Err(FindError::Stalled { path });
        }
        let mut known = paths_of(known);
        for root in &near.repos {
            if !known.contains(root) {
                known.push(root.clone());
            }
        }
        match (self.pick(target, &known, &near, &context), root, &near.unsearched) {
            (Err(FindError::Unknown { .. }), Some(root), _) => Ok(root),
            (Ok(far), _, Some(folder)) if !near.holds(&far, &context) => {
                let name = printable(&target.to_string_lossy()).into_owned();
                Err(FindError::CutShort { name, folder: folder.clone(), far })
            }
            (picked, ..) => picked,
        }
    }

    /// The same as [`find`](Self::find), but `target` may also be a worktree's branch,
    /// `PROJECT:BRANCH`, or the start of one repo's name in any case, or of one branch. That suits
    /// going somewhere, and is too loose for a pin.
    pub fn find_loosely(&self, request: &Request, target: &Path) -> Result<PathBuf, FindError> {
        let request = &*request.completed_from(&self.base);
        let known = match self.find(request, Some(target)) {
            Err(FindError::Unknown { known, .. }) => known,
            found => return found,
        };
        let typed = target.to_string_lossy();
        let fold = |text: &str| text.to_lowercase().nfc().collect::<String>();
        let start = fold(&typed);
        let name = |path: &Path| fold(&paths::last_part(path).to_string_lossy());
        // git allows no colon in a branch's name.
        let (project, branch) = match typed.rsplit_once(':') {
            Some((project, branch)) => (Some(OsStr::new(project)), branch),
            None => (None, &*typed),
        };
        let branch_of = |path: &Path| {
            let checkout = self.locator.holding(path, request).filter(Checkout::is_worktree)?;
            if project.is_some_and(|project| !platform::is_same_name(checkout.project(), project)) {
                return None;
            }
            checkout.branch().map(str::to_owned)
        };
        let rules: [&dyn Fn(&Path) -> bool; 4] = [
            &|path| name(path) == start,
            &|path| branch_of(path).is_some_and(|it| it == branch),
            &|path| name(path).starts_with(&start),
            &|path| branch_of(path).is_some_and(|it| it.starts_with(branch)),
        ];
        let mut candidates = Vec::new();
        for fits in rules {
            if candidates.is_empty() {
                candidates.extend(known.iter().filter(|path| fits(path)).cloned());
            }
        }
        // Worktrees are often named after their main checkout, so its start fits them all.
        let main_of = |path: &PathBuf| Some(self.locator.holding(path, request)?.main().to_owned());
        if let Some(main) = candidates.first().and_then(main_of)
            && candidates.contains(&main)
            && candidates.iter().all(|path| main_of(path).as_ref() == Some(&main))
        {
            return Ok(main);
        }
        FindError::only(target, candidates, &known)
    }

    /// The repos beside this one, and those called `name` that a scan nearby did not get to.
    fn near(&self, name: &OsStr, is_cut_short: bool, context: &Context<'_>) -> Near {
        let request = context.request();
        let mut near = Near::default();
        let mut crowded = Vec::new();
        if is_cut_short && request.home() != Some(context.cwd()) {
            crowded.push(context.cwd());
        }
        if let Some(parent) = context.checkout().and_then(|checkout| checkout.main().parent()) {
            let scan = self.locator.under(parent, request);
            near.repos.extend(scan.repos().iter().map(|(root, _)| root.clone()));
            if scan.is_cut_short() {
                crowded.push(parent);
            }
        }
        for folder in crowded {
            self.look_for(name, folder, request, &mut near);
        }
        near
    }

    /// Adds the repos at `folder/name` and `folder/*/name`, passing over what a scan would.
    fn look_for(&self, name: &OsStr, folder: &Path, request: &Request, near: &mut Near) {
        let repo_at = |path: &Path| {
            if !request.is_dir(path) {
                return None;
            }
            let real = platform::canonicalize(path).ok()?;
            let checkout = self.locator.holding(&real, request)?;
            (checkout.root() == real && !self.file_system.ignores(path, request)).then_some(real)
        };
        near.repos.extend(repo_at(&folder.join(name)));
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.by_ref().take(MAX_LOOKED_AT) {
            let child = entry.file_name();
            let child = child.to_string_lossy();
            let is_skipped = child.starts_with('.')
                || (request.home() == Some(folder)
                    && platform::PROTECTED_FOLDERS.contains(&&*child));
            if is_skipped || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            let path = entry.path().join(name);
            if request.is_dir(&path) && repo_at(&entry.path()).is_none() {
                near.repos.extend(repo_at(&path));
            }
        }
        if entries.next().is_some() {
            near.unsearched = Some(folder.to_owned());
        }
    }

    /// The one of several repos of a name that is plainly meant, if there is one.
    fn preferred(&self, twins: &[PathBuf], near: &Near, context: &Context<'_>) -> Option<PathBuf> {
        let request = context.request();
        let is_near = |path: &Path| near.holds(path, context);
        let is_checkout =
            |path: &Path| self.locator.holding(path, request).is_some_and(|it| it.root() == path);
        let is_lasting = |path: &Path| !is_temporary(path, request);
        let rules: [&dyn Fn(&Path) -> bool; 3] = [&is_near, &is_checkout, &is_lasting];
        let mut left: Vec<_> = twins.iter().collect();
        for fits in rules {
            let fitting: Vec<_> = left.iter().copied().filter(|path| fits(path)).collect();
            match fitting[..] {
                [] => {}
                [only] => return Some(only.clone()),
                _ => left = fitting,
            }
        }
        None
    }

    fn pick(
        &self,
        name: &Path,
        known: &[PathBuf],
        near: &Near,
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
                self.preferred(&candidates, near, context).map_or(candidates, |path| vec![path])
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
