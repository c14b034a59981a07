use crate::manifest::table::{Flag, Redirect};
use crate::{Manager, Rule, Search};

/// `brew install` acts on the machine: gating it would fail every repo without a Brewfile.
pub(super) const BREW: Manager = Manager::new("brew", "Brewfile", Search::Here)
    .redirects(&[Redirect::file(&["--file"]).variable("HOMEBREW_BUNDLE_FILE")])
    .rules(&[
        Rule::free("bundle").with_flag(&[
            Flag::Set("-g"),
            Flag::Set("--global"),
            Flag::Value("--file", "-"),
            Flag::Value("--file", "/dev/*"),
        ]),
        // One Brewfile serves the whole machine.
        Rule::free("bundle")
            .with_variable(&[("HOMEBREW_BUNDLE_FILE", "[/~]*"), ("HOMEBREW_BUNDLE_FILE", "?:*")]),
        Rule::creates("bundle dump, bundle add"),
        Rule::needs("bundle exec").passes_on_after(1),
        Rule::needs("bundle"),
    ]);
