//! The other folders that a relative path may have been meant from.

use std::path::{Path, PathBuf};

use workdir_core::{Context, Review, paths};

/// Where else a path is looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Anywhere,
    /// The call would change what it finds, and so must not be sent to the same path in another
    /// checkout.
    OwnCheckout,
}

/// What `relative` names from the one other folder that has it. The folders above come first, then
/// the pin, then the session's other checkouts.
pub(super) fn find(
    folder: &Path,
    relative: &Path,
    reach: Reach,
    review: &Review<'_>,
) -> Option<PathBuf> {
    let context = review.context();
    let mut found = existing(above(folder, context), relative);
    if found.is_empty() && reach == Reach::Anywhere {
        let here = context.moved_to(folder);
        let inside = here.checkout().and_then(|checkout| folder.strip_prefix(checkout.root()).ok());
        let bases = |root: &Path| [root.join(inside.unwrap_or(Path::new(""))), root.to_owned()];
        found = existing(review.pins().iter().flat_map(|pin| bases(pin.claim().path())), relative);
        if found.is_empty() {
            let used = context.working_set();
            found = existing(used.iter().flat_map(|used| bases(used.path())), relative);
        }
    }
    if found.len() == 1 { found.pop() } else { None }
}

/// The folders above `folder` in its checkout, and the parent of repos that the session started at.
pub(super) fn above(folder: &Path, context: &Context<'_>) -> Vec<PathBuf> {
    let mut folders = above_in_checkout(folder, context);
    if let Some(start) = context.bounds().start
        && start != folder
        && !folders.contains(&start)
        && context.moved_to(&start).at_parent()
    {
        folders.push(start);
    }
    folders
}

/// The folders above `folder`, up to the top of its checkout.
pub(super) fn above_in_checkout(folder: &Path, context: &Context<'_>) -> Vec<PathBuf> {
    let here = context.moved_to(folder);
    let Some(checkout) = here.checkout() else { return Vec::new() };
    let above = folder.ancestors().skip(1);
    above.take_while(|above| above.starts_with(checkout.root())).map(Path::to_owned).collect()
}

pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn existing(bases: impl IntoIterator<Item = PathBuf>, relative: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for base in bases {
        let path = paths::normalize(&base.join(relative));
        if paths::is_under(&path, &base) && exists(&path) && !found.contains(&path) {
            found.push(path);
        }
    }
    found
}
