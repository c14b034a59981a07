//! Matching a glob. globset parses it and regex-lite runs it. globset's own engine would link
//! Unicode tables, whose relocation costs every call of the CLI a tenth of `git rev-parse`.

use std::path::{MAIN_SEPARATOR, Path};

use globset::{Glob, GlobBuilder};
use regex_lite::{Regex, RegexBuilder};

/// globset recurses on nested braces.
const MAX_BRACES: usize = 32;

/// A compiled glob.
#[derive(Clone, Debug)]
pub struct Matcher(Regex);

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
        let mut regex = RegexBuilder::new(glob.regex().trim_start_matches("(?-u)"));
        regex.dot_matches_new_line(true).build().ok().map(Self)
    }

    /// Whether the whole path matches.
    pub fn is_match(&self, path: impl AsRef<Path>) -> bool {
        // The pattern is in bytes, so each byte of the path stands as one character.
        let bytes = path.as_ref().as_os_str().as_encoded_bytes().iter().copied().map(char::from);
        self.0
            .is_match(&bytes.map(|c| if c == MAIN_SEPARATOR { '/' } else { c }).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(16),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn it_agrees_with_globset(
            glob in r"(a|é|\.|/|~|-|&|\*|\*\*/|/\*\*|\?|\[a-c\]|\[!a\]|\{a,é\}){1,5}",
            paths in prop::collection::vec("[aé./~&\n-]{1,4}", 40),
            stops_at_slash: bool,
        ) {
            let mut theirs = globset::GlobSetBuilder::new();
            let theirs = theirs.add(parse(&glob, stops_at_slash).unwrap()).build().unwrap();
            let ours = Matcher::new(&glob, stops_at_slash).unwrap();
            // globset's short cuts give a name that ends in a dot no file name.
            for path in paths.iter().filter(|path| !path.ends_with('.')) {
                prop_assert_eq!(ours.is_match(path), theirs.is_match(path), "{:?}", path);
            }
        }
    }
}
