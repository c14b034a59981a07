//! New folders that repeat the path, as writing `ui/src/x` from inside `ui` would make.

use std::path::{Path, PathBuf};

use workdir_core::{Finding, Review, display, paths};

use super::elsewhere::{self, exists};
use super::{MAX_PATHS, path_note};

/// `created` holds the paths that a call in `folder` makes.
pub(super) fn finding(folder: &Path, created: &[PathBuf], review: &Review<'_>) -> Option<Finding> {
    for path in created.iter().take(MAX_PATHS) {
        let Ok(relative) = path.strip_prefix(folder) else { continue };
        let Some(first) = relative.iter().next() else { continue };
        if !folder.iter().any(|name| name == first) || exists(&folder.join(first)) {
            continue;
        }
        let folder = paths::real(folder);
        let mut bases = elsewhere::above(&folder, review.context());
        bases.retain(|base| is_meant_from(base, relative, &folder));
        if let [base] = &bases[..] {
            let problem = format!(
                "{} repeats a part of its own path; from {} the same path is {}",
                display::show(path, None),
                display::show(base, None),
                display::show(&base.join(relative), None)
            );
            return Some(path_note(problem, &folder, path));
        }
    }
    None
}

/// Whether `relative` leads from `base` back into `folder`, through two names or more that exist.
/// One is not enough, because a Python package is named after the project that holds it.
fn is_meant_from(base: &Path, relative: &Path, folder: &Path) -> bool {
    let start: PathBuf = relative.iter().take(2).collect();
    base.join(relative).starts_with(folder)
        && start.iter().count() == 2
        && exists(&base.join(start))
}
