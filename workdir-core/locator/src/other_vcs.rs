//! Checkouts of jj, Mercurial and Sapling.

use std::path::{Path, PathBuf};

use workdir_core::files::{self, KIB};
use workdir_core::{Checkout, paths, platform};

use crate::git_dir::pointer;
use crate::remote;

const MARKERS: [(&str, &str); 3] = [(".jj", "jj"), (".hg", "hg"), (".sl", "sapling")];

/// Whether `path` is the folder in which any version control system keeps its own files.
pub(super) fn is_marker(path: &Path) -> bool {
    path.ends_with(".git") || MARKERS.iter().any(|(marker, _)| path.ends_with(marker))
}

/// The checkout whose top is `folder`.
pub(super) fn at(folder: &Path) -> Option<Checkout> {
    let (marker, vcs) = MARKERS.iter().find(|(marker, _)| folder.join(marker).is_dir())?;
    let checkout = Checkout::new(folder, vcs);
    let own = folder.join(marker);
    if *vcs != "jj" {
        return Some(match source_of_share(&own) {
            Some(source) => checkout.with_main(source),
            None => checkout,
        });
    }
    // In a secondary workspace, `.jj/repo` is a file that names the main one's.
    let store = pointer(&own, "repo").unwrap_or_else(|| own.join("repo"));
    let main = store.ancestors().nth(2).unwrap_or(folder).to_owned();
    let read = move || remote::read(&pointer(&store.join("store"), "git_target")?, Vec::new());
    Some(checkout.with_main(main).with_remote_from(read))
}

/// The checkout that `hg share` made this one from, if it is still there. `own` is its `.hg`.
fn source_of_share(own: &Path) -> Option<PathBuf> {
    let line = files::read(&own.join("sharedpath"), 64 * KIB).ok()?;
    let shared = own.join(platform::native(&paths::from_bytes(line.trim_ascii_end())));
    if !is_marker(&shared) || shared == own || !shared.is_dir() {
        return None;
    }
    platform::canonicalize(shared.parent()?).ok()
}
