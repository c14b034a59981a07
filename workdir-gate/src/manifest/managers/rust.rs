use super::OPERAND;
use crate::manifest::table::Workspace;
use crate::{Manager, Redirect, Rule, Search};

pub(super) const CARGO: Manager = Manager::new("cargo", "Cargo.toml", Search::Up)
    .workspace(Workspace::Cargo)
    .valued(
        "--color --config -Z -p --package -F --features --target --bin --name --vcs \
         --edition --registry -j",
    )
    .informs("-V --list --explain")
    .clusters()
    .redirects(&[Redirect::chdir("-C"), Redirect::project("--manifest-path")])
    .rules(&[
        Rule::creates("init, new").redirects(OPERAND).joins_outer(),
        Rule::needs("install").redirects(&[Redirect::project("--path")]).if_redirected(),
        Rule::free("fmt, clippy, nextest").passing_on("--version -V --help -h"),
        Rule::needs(
            "build, b, check, c, test, t, run, r, bench, doc, d, add, remove, rm, update, tree, \
             metadata, clean, fmt, clippy, fix, fetch, vendor, package, publish, rustc, rustdoc, \
             generate-lockfile, locate-project, pkgid, nextest run, nextest r, nextest list",
        ),
    ]);
