use crate::manifest::table::Redirect;
use crate::{Manager, Rule, Search};

pub(super) const SWIFT: Manager = Manager::new("swift", "Package.swift", Search::Up)
    .value_flags(SWIFT_VALUE_FLAGS)
    .info_flags(&["-help", "-version"])
    .redirects(&[Redirect::start(&["--package-path"])])
    .rules(&[
        Rule::creates("package init"),
        Rule::needs("run").passes_on_after(1),
        Rule::needs("build, test, package *"),
    ]);

#[rustfmt::skip]
const SWIFT_VALUE_FLAGS: &[&str] = &[
    "-c", "--configuration", "--type", "--name", "--scratch-path", "--filter", "--product",
    "--target",
];
