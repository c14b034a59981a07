use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use workdir_core::{Request, paths, platform};

/// A folder that the registry lists. It need not be a git repo, or exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    path: PathBuf,
    last_active: Option<SystemTime>,
}

impl Entry {
    /// The absolute folder `path`, with the time of its newest session or commit.
    pub fn new(path: impl Into<PathBuf>, last_active: Option<SystemTime>) -> Self {
        let path: PathBuf = path.into();
        let bytes = path.as_os_str().as_encoded_bytes();
        let is_untidy = cfg!(windows)
            || bytes.ends_with(b"/")
            || bytes.windows(2).any(|pair| matches!(pair, b"//" | b"/."));
        Self {
            path: if is_untidy { paths::normalize(&platform::native(&path)) } else { path },
            last_active,
        }
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// When it was last active, if that is known.
    pub fn last_active(&self) -> Option<SystemTime> {
        self.last_active
    }
}

/// The repos that repo-recall knows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registry {
    entries: Vec<Entry>,
    /// The service deletes its commits when it starts a rescan, so its times may be incomplete.
    pub(crate) lacks_commits: bool,
}

impl FromIterator<Entry> for Registry {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), lacks_commits: false }
    }
}

impl Registry {
    /// Every entry.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entries that are `path` or hold it, longest first. `api` does not hold `api-docs`.
    pub fn holding(&self, path: &Path) -> Vec<&Entry> {
        let path = paths::normalize(path);
        let mut entries: Vec<_> =
            self.entries.iter().filter(|entry| rest(&path, &entry.path).is_some()).collect();
        entries.sort_by_key(|entry| Reverse(entry.path.as_os_str().len()));
        entries
    }

    /// The entries below `folder`, most recently active first, and undated ones last.
    pub fn under(&self, folder: &Path) -> Vec<&Entry> {
        let folder = paths::normalize(folder);
        let is_below =
            |entry: &&Entry| rest(&entry.path, &folder).is_some_and(|rest| !rest.is_empty());
        let mut entries: Vec<_> = self.entries.iter().filter(is_below).collect();
        entries.sort_by_key(|entry| Reverse(entry.last_active));
        entries
    }

    /// Resolves symlinks, and merges the entries that turn out to be one folder.
    pub(crate) fn resolved(self, request: &Request) -> Self {
        let mut parents: HashMap<PathBuf, PathBuf> = HashMap::new();
        let mut resolve = |path: &Path| match (path.parent(), path.file_name()) {
            _ if !request.reaches(path) => path.to_owned(),
            (Some(parent), Some(name)) if !path.is_symlink() => {
                parents.entry(parent.to_owned()).or_insert_with(|| paths::real(parent)).join(name)
            }
            _ => paths::real(path),
        };
        let mut entries: Vec<_> = self
            .entries
            .into_iter()
            .map(|entry| Entry { path: resolve(&entry.path), ..entry })
            .collect();
        entries.sort_by(|a, b| {
            a.path.as_os_str().cmp(b.path.as_os_str()).then(b.last_active.cmp(&a.last_active))
        });
        entries.dedup_by(|later, first| later.path.as_os_str() == first.path.as_os_str());
        Self { entries, lacks_commits: self.lacks_commits }
    }
}

/// What follows `prefix` in `path`, if it ends at a component. Both are tidy, so bytes will do,
/// at a tenth of the cost of `Path::strip_prefix`.
fn rest<'a>(path: &'a Path, prefix: &Path) -> Option<&'a [u8]> {
    let prefix = prefix.as_os_str().as_encoded_bytes();
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(prefix)?;
    let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
    (prefix.last().is_some_and(is_separator) || rest.first().is_none_or(is_separator))
        .then_some(rest)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PATH: &str = "/((api|api-docs|a|\\.a)/{1,2}){0,3}(api|api-docs|a)?";

    fn parts(path: &str) -> Vec<&str> {
        path.split('/').filter(|part| !part.is_empty()).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn prefixes_agree_with_a_naive_match(listed in vec(PATH, 0..12), cwd in PATH) {
            let registry: Registry = listed.iter().map(|path| Entry::new(path, None)).collect();
            let (listed, here) = (listed.iter().map(|path| parts(path)), parts(&cwd));
            let longest = listed.clone().filter(|path| here.starts_with(path)).max_by_key(Vec::len);
            let found = registry.holding(Path::new(&cwd)).first().map(|entry| entry.path());
            prop_assert_eq!(found.and_then(Path::to_str).map(parts), longest);

            let below = listed.filter(|path| path.starts_with(&here) && *path != here);
            prop_assert_eq!(registry.under(Path::new(&cwd)).len(), below.count());
        }
    }
}
