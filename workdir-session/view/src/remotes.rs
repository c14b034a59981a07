//! Which projects have a remote today. Each folder is looked at once, and only if it matters.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use workdir_core::Checkout;
use workdir_session::KnownCheckout;

/// Gives the checkout whose top is a folder.
type Look<'a> = &'a dyn Fn(&Path) -> Option<Checkout>;

/// The main checkouts that were once seen with one remote.
#[derive(Default)]
pub(super) struct Clones<'a> {
    seen: HashSet<&'a Path>,
    left: OnceLock<Vec<PathBuf>>,
}

impl<'a> Clones<'a> {
    pub(super) fn by_remote(known: &'a [KnownCheckout]) -> HashMap<&'a str, Self> {
        let mut by_remote = HashMap::<_, Self>::new();
        for checkout in known {
            if let Some(remote) = checkout.remote() {
                by_remote.entry(remote).or_default().seen.insert(checkout.main());
            }
        }
        by_remote
    }

    /// Those that still have it.
    pub(super) fn left(&self, remote: &str, look: Look<'_>) -> &[PathBuf] {
        let has_it = |main: &&&Path| look(main).is_some_and(|main| main.remote() == Some(remote));
        self.left.get_or_init(|| self.seen.iter().filter(has_it).map(PathBuf::from).collect())
    }

    pub(super) fn has_lost_one(&self, remote: &str, look: Look<'_>) -> bool {
        self.left(remote, look).len() < self.seen.len()
    }
}

/// The main checkouts that the transcripts show.
pub(super) struct InView {
    pub(super) mains: HashSet<PathBuf>,
    by_remote: OnceLock<HashMap<String, Vec<PathBuf>>>,
}

impl InView {
    pub(super) fn new(mains: HashSet<PathBuf>) -> Self {
        Self { mains, by_remote: OnceLock::new() }
    }

    pub(super) fn with_remote(&self, remote: &str, look: Look<'_>) -> &[PathBuf] {
        let by_remote = self.by_remote.get_or_init(|| {
            let mut by_remote = HashMap::<_, Vec<_>>::new();
            for main in &self.mains {
                if let Some(remote) = look(main).as_ref().and_then(Checkout::remote) {
                    by_remote.entry(remote.to_owned()).or_default().push(main.clone());
                }
            }
            by_remote
        });
        by_remote.get(remote).map_or(&[], Vec::as_slice)
    }
}
