//! Matching a glob.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

/// globset recurses on nested braces.
const MAX_BRACES: usize = 32;

/// A compiled glob.
#[derive(Clone, Debug)]
pub struct Matcher(GlobSet);

/// Why a glob cannot be used, if it cannot.
pub fn check(glob: &str) -> Result<(), String> {
    parse(glob, true).map(drop)
}

fn parse(glob: &str, stops_at_slash: bool) -> Result<Glob, String> {
    if glob.matches('{').count() > MAX_BRACES {
        return Err("this glob has too many braces".to_owned());
    }
    GlobBuilder::new(glob)
        .literal_separator(stops_at_slash)
        .build()
        .map_err(|error| error.to_string())
}

impl Matcher {
    /// Compiles a glob, if it is valid. With `stops_at_slash`, only `**` spans folders.
    pub fn new(glob: &str, stops_at_slash: bool) -> Option<Self> {
        let glob = parse(glob, stops_at_slash).ok()?;
        // A set reports a glob that is too large, where `compile_matcher` would panic.
        GlobSetBuilder::new().add(glob).build().ok().map(Self)
    }

    /// Whether the whole path matches.
    pub fn is_match(&self, path: impl AsRef<Path>) -> bool {
        self.0.is_match(path)
    }
}
