use super::operand::OPERAND;
use crate::manifest::table::{Redirect, Workspace};
use crate::{Manager, Rule, Search};

pub(super) const CARGO: Manager = Manager::new("cargo", "Cargo.toml", Search::Up)
    .workspace(Workspace::Cargo)
    .value_flags(CARGO_VALUE_FLAGS)
    .info_flags(&["-V", "--list", "--explain"])
    .clusters()
    .redirects(&[Redirect::chdir(&["-C"]), Redirect::project(&["--manifest-path"])])
    .rules(&[
        Rule::creates("init, new").redirects(OPERAND).joins_outer(),
        Rule::needs("install").redirects(&[Redirect::project(&["--path"])]).if_redirected(),
        Rule::free("fmt, clippy, nextest").passing_on(&["--version", "-V", "--help", "-h"]),
        Rule::needs(
            "build, b, check, c, test, t, run, r, bench, doc, d, add, remove, rm, update, tree, \
             metadata, clean, fmt, clippy, fix, fetch, vendor, package, publish, rustc, rustdoc, \
             generate-lockfile, locate-project, pkgid, nextest run, nextest r, nextest list",
        ),
    ]);

#[rustfmt::skip]
const CARGO_VALUE_FLAGS: &[&str] = &[
    "--color", "--config", "-Z", "-p", "--package", "-F", "--features", "--target", "--bin",
    "--name", "--vcs", "--edition", "--registry", "-j",
];
