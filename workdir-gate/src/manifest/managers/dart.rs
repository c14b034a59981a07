use super::operand::OPERAND;
use crate::manifest::table::Redirect;
use crate::{Manager, Rule, Search};

const PUB: &str = "pub get, pub add, pub remove, pub upgrade, pub downgrade, pub outdated, pub \
                   deps, pub publish, pub run";

pub(super) const DART: Manager = Manager::new("dart", "pubspec.yaml", Search::Up)
    .value_flags(&["-t", "--template"])
    .redirects(&[Redirect::start(&["-C", "--directory"])])
    .rules(&[Rule::creates("create").redirects(OPERAND), Rule::needs(PUB), Rule::needs("test")]);

pub(super) const FLUTTER: Manager = Manager::new("flutter", "pubspec.yaml", Search::Up)
    .value_flags(FLUTTER_VALUE_FLAGS)
    .redirects(&[Redirect::start(&["-C", "--directory"])])
    .rules(&[
        Rule::creates("create").redirects(OPERAND),
        Rule::needs(PUB),
        Rule::needs("run, test, build, drive, clean, gen-l10n, packages get"),
    ]);

#[rustfmt::skip]
const FLUTTER_VALUE_FLAGS: &[&str] = &[
    "-d", "--device-id", "-t", "--template", "--org", "--project-name", "--platforms",
];
