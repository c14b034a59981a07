use super::operand::OPERAND;
use crate::manifest::table::Redirect;
use crate::{Manager, Rule, Search};

pub(super) const BUNDLER: Manager = Manager::new("bundle", "Gemfile gems.rb", Search::Up)
    .programs(&["bundle", "bundler"])
    .value_flags(BUNDLER_VALUE_FLAGS)
    .info_flags(&["-v"])
    .redirects(&[Redirect::file(&["--gemfile"])
        .variable("BUNDLE_GEMFILE")
        .settings(".bundle/config")])
    .rules(&[
        Rule::creates("init"),
        Rule::creates("gem").redirects(OPERAND),
        Rule::needs("exec").passes_on_after(1),
        Rule::needs(
            "(bare), install, i, update, add, remove, check, lock, list, show, info, outdated, \
             clean, cache, binstubs",
        ),
    ]);

#[rustfmt::skip]
const BUNDLER_VALUE_FLAGS: &[&str] = &[
    "-j", "--jobs", "--path", "--without", "--with", "--retry", "--version", "-g", "--group",
];
