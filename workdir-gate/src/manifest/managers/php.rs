use super::operand::OPERAND;
use crate::manifest::table::Redirect;
use crate::{Manager, Rule, Search};

pub(super) const COMPOSER: Manager = Manager::new("composer", "composer.json", Search::Here)
    .programs(&["composer", "composer.phar"])
    .info_flags(&["-V"])
    .redirects(&[
        Redirect::chdir(&["-d", "--working-dir"]),
        Redirect::file(&[]).variable("COMPOSER"),
    ])
    .rules(&[
        Rule::creates("init"),
        Rule::creates("create-project *").redirects(OPERAND),
        Rule::needs(
            "install, i, update, u, upgrade, require, r, remove, rm, reinstall, run, run-script, \
             exec, dump-autoload, dumpautoload, outdated, audit, bump",
        ),
    ]);
