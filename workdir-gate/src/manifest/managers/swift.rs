use crate::{Manager, Redirect, Rule, Search};

pub(super) const SWIFT: Manager = Manager::new("swift", "Package.swift", Search::Up)
    .valued("-c --configuration --type --name --scratch-path --filter --product --target")
    .informs("-help -version")
    .redirects(&[Redirect::start("--package-path")])
    .rules(&[
        Rule::creates("package init"),
        Rule::needs("run").passes_on_after(1),
        Rule::needs("build, test, package *"),
    ]);
