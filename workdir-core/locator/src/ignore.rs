//! Paths that say nothing about where a session works: dependencies, caches and the user's globs.

use std::ffi::OsStr;
use std::path::{Components, Path};
use std::sync::OnceLock;

use workdir_core::Request;
use workdir_core::glob::Matcher;

#[derive(Debug)]
pub(super) struct Ignore {
    globs: Vec<String>,
    /// Compiled on first use, which most calls never reach.
    compiled: OnceLock<Vec<Matcher>>,
}

impl Ignore {
    pub(super) fn new(globs: Vec<String>) -> Self {
        Self { globs, compiled: OnceLock::new() }
    }

    /// Whether `path` is ignored, or lies in a folder that is.
    pub(super) fn covers(&self, path: &Path, request: &Request) -> bool {
        let mut above = path.components();
        while let Some(name) = above.next_back() {
            if is_default_in(&above, name.as_os_str()) {
                return true;
            }
        }
        self.is_listed(path, request)
    }

    /// The same, for a folder whose parents are known not to be.
    pub(super) fn covers_child(&self, path: &Path, request: &Request) -> bool {
        is_default(path) || self.is_listed(path, request)
    }

    fn is_listed(&self, path: &Path, request: &Request) -> bool {
        if self.globs.is_empty() {
            return false;
        }
        let globs = self.compiled.get_or_init(|| compile(&self.globs));
        let is_match = |path: &Path| globs.iter().any(|glob| glob.is_match(path));
        let in_home = request.home().and_then(|home| path.strip_prefix(home).ok());
        is_match(path) || in_home.is_some_and(|rest| is_match(&Path::new("~").join(rest)))
    }
}

/// Whether a checkout is Homebrew's own, or one of its taps.
pub(super) fn is_homebrew(root: &Path, request: &Request) -> bool {
    let is_prefix = |folder: &Path| {
        ["opt/homebrew", "usr/local/Homebrew", ".linuxbrew"].iter().any(|end| folder.ends_with(end))
    };
    // A prefix such as `/usr/local` holds other things too.
    root.ancestors().any(is_prefix)
        || request.path_var("HOMEBREW_PREFIX").is_some_and(|prefix| root == prefix)
        || request
            .path_var("HOMEBREW_REPOSITORY")
            .is_some_and(|own| root == own || root.starts_with(own.join("Library")))
}

pub(super) fn is_default(path: &Path) -> bool {
    let mut above = path.components();
    above.next_back().is_some_and(|name| is_default_in(&above, name.as_os_str()))
}

/// `sessions` asks this of each part of each path, so it does not split the path anew.
fn is_default_in(above: &Components<'_>, name: &OsStr) -> bool {
    match name.as_encoded_bytes() {
        b"node_modules" | b"bower_components" | b".npm" | b".pnpm-store" | b".venv" | b"venv"
        | b"site-packages" | b"__pycache__" | b".tox" | b".mypy_cache" | b".pytest_cache"
        | b".ruff_cache" | b".cache" | b".gradle" | b".m2" | b".terraform" | b".rustup"
        | b".nvm" | b".pyenv" => true,
        b"registry" | b"git" => above.as_path().ends_with(".cargo"),
        b"mod" => above.as_path().ends_with("go/pkg"),
        b"Caches" => above.as_path().ends_with("Library"),
        b"plugins" => above.as_path().ends_with(".claude"),
        _ => false,
    }
}

/// A glob covers what it matches and everything below; one that is not anchored matches anywhere.
fn compile(globs: &[String]) -> Vec<Matcher> {
    let globs = globs.iter().map(|glob| glob.trim_end_matches("/**").trim_end_matches('/'));
    let with_below = globs.filter(|glob| !glob.is_empty()).flat_map(|glob| {
        let anchor =
            if glob.starts_with(['/', '~']) || glob.starts_with("**") { "" } else { "**/" };
        ["", "/**"].map(|below| format!("{anchor}{glob}{below}"))
    });
    // The config has already checked each glob.
    with_below.filter_map(|glob| Matcher::new(&glob, true)).collect()
}
