//! Placing a folder that is gone and that no session saw alive: by a remote that a transcript
//! logged, or else by the usual names of worktree folders.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use workdir_core::{Confidence, paths, project_name};

use crate::attributor::{Attribution, Attributor, Location};
use crate::remotes::InView;

/// Folders that hold worktrees, besides those that say so in their name.
const HOLD_WORKTREES: &[&str] = &["wt", "wts", "trees", "workspaces"];

/// A remote, and the place that it gives its folder if exactly one project has it.
type Logged = (String, Option<Arc<Attribution>>);

pub(super) struct Gone {
    /// The gone folders that sessions started in, with the remotes that they logged there.
    by_remote: HashMap<PathBuf, Vec<Logged>>,
    by_name: HashMap<String, Vec<PathBuf>>,
    guesses: HashMap<PathBuf, Option<Arc<Attribution>>>,
}

impl Gone {
    /// `logged` are the folders and remotes that the transcripts show.
    pub(super) fn new(
        attributor: &Attributor<'_>,
        in_view: &InView,
        logged: HashSet<(PathBuf, String)>,
    ) -> Self {
        let mut by_remote = HashMap::<_, Vec<_>>::new();
        for (folder, remote) in logged {
            let place = attributor.only_with_remote(&remote, Some(in_view)).map(|main| {
                Arc::new(Attribution { checkout: folder.clone(), main, band: Confidence::Medium })
            });
            by_remote.entry(folder).or_default().push((remote, place));
        }
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for main in attributor.projects().union(&in_view.mains) {
            by_name
                .entry(project_name(main).to_string_lossy().into_owned())
                .or_default()
                .push(main.clone());
        }
        Self { by_remote, by_name, guesses: HashMap::new() }
    }

    /// `remote` is the one that the session logged, if it did.
    pub(super) fn place(
        &mut self,
        location: &Location,
        remote: Option<&str>,
    ) -> Option<Arc<Attribution>> {
        let (folder, around) = match location {
            Location::Resolved(place) => return Some(Arc::clone(place)),
            Location::Gone { folder, around } => (folder, around),
        };
        let mut logged = folder.ancestors().filter_map(|above| self.by_remote.get(above));
        if let Some(place) = logged.find_map(|logged| choose(logged, remote)) {
            return Some(Arc::clone(place));
        }
        let by_name = &self.by_name;
        let guess = self
            .guesses
            .entry(folder.clone())
            .or_insert_with(|| guess(folder, by_name).map(Arc::new));
        guess.clone().or_else(|| around.clone())
    }
}

/// A folder may have held several projects in turn. Only a session's own remote then places it.
fn choose<'a>(logged: &'a [Logged], own: Option<&str>) -> Option<&'a Arc<Attribution>> {
    let (_, place) = match logged {
        [only] => only,
        several => several.iter().find(|(remote, _)| Some(remote.as_str()) == own)?,
    };
    place.as_ref()
}

/// Tries each folder on the way down for a project's name: `api-fix`, `api.worktrees/fix`,
/// `…/worktrees/api/fix` or `…/worktrees/1a2b/api`.
fn guess(folder: &Path, by_name: &HashMap<String, Vec<PathBuf>>) -> Option<Attribution> {
    let way: Vec<_> = folder.ancestors().collect::<Vec<_>>().into_iter().rev().collect();
    let holds_worktrees = |name: &str| {
        name.to_lowercase().contains("worktree")
            || HOLD_WORKTREES.contains(&name.trim_start_matches('.'))
    };
    let name_of = |path: &Path| paths::last_part(path).to_string_lossy().into_owned();
    way.iter().enumerate().skip(1).find_map(|(depth, &path)| {
        let name = name_of(path);
        let parent = way[depth - 1];
        let is_in_holder = way[..depth].iter().any(|above| holds_worktrees(&name_of(above)));
        let ends = [name.len()]
            .into_iter()
            .chain(name.rmatch_indices(['-', '.', '_']).map(|(end, _)| end));
        let (mains, suffix) = ends
            .into_iter()
            .find_map(|end| Some((by_name.get(&name[..end])?, name.get(end + 1..))))?;
        let beside = mains.iter().find(|main| main.parent() == Some(parent) && suffix.is_some());
        let is_holder = suffix.is_some_and(holds_worktrees)
            || (suffix.is_none() && holds_worktrees(&name_of(parent)));
        let only =
            if mains.len() == 1 && (is_in_holder || is_holder) { mains.first() } else { None };
        let checkout = if is_holder { way.get(depth + 1).unwrap_or(&path) } else { &path };
        let main =
            beside.or(only).filter(|main| !checkout.exists() && !folder.starts_with(main))?;
        Some(Attribution {
            checkout: checkout.to_path_buf(),
            main: main.clone(),
            band: Confidence::Low,
        })
    })
}
