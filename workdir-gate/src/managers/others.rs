use super::OPERAND;
use crate::{Manager, Redirect, Rule, Search};

/// `brew install` acts on the machine: gating it would fail every repo without a Brewfile.
pub(super) const BREW: Manager = Manager::new("brew", "Brewfile", Search::Here)
    .redirects(&[Redirect::file("--file").variable("HOMEBREW_BUNDLE_FILE")])
    .rules(&[
        Rule::free("bundle").with_flag("-g --global"),
        Rule::creates("bundle dump, bundle add"),
        Rule::needs("bundle exec").passes_on_after(1),
        Rule::needs("bundle"),
    ]);

pub(super) const BUNDLER: Manager = Manager::new("bundle", "Gemfile gems.rb", Search::Up)
    .programs("bundle bundler")
    .valued("-j --jobs --path --without --with --retry --version -g --group")
    .informs("-v")
    .redirects(&[Redirect::file("--gemfile").variable("BUNDLE_GEMFILE")])
    .rules(&[
        Rule::creates("init"),
        Rule::creates("gem").redirects(OPERAND),
        Rule::needs("exec").passes_on_after(1),
        Rule::needs(
            "(bare), install, i, update, add, remove, check, lock, list, show, info, outdated, \
             clean, cache, binstubs",
        ),
    ]);

pub(super) const COMPOSER: Manager = Manager::new("composer", "composer.json", Search::Here)
    .programs("composer composer.phar")
    .informs("-V")
    .redirects(&[Redirect::chdir("-d --working-dir"), Redirect::file("").variable("COMPOSER")])
    .rules(&[
        Rule::creates("init"),
        Rule::creates("create-project *").redirects(OPERAND),
        Rule::needs(
            "install, i, update, u, upgrade, require, r, remove, rm, reinstall, run, run-script, \
             exec, dump-autoload, dumpautoload, outdated, audit, bump",
        ),
    ]);

pub(super) const MIX: Manager = Manager::new("mix", "mix.exs", Search::Here)
    .valued("--app --module")
    .informs("-v")
    .redirects(&[Redirect::file("").variable("MIX_EXS")])
    .rules(&[
        Rule::creates("new, phx.new").redirects(OPERAND),
        Rule::needs(
            "deps, deps.*, compile, test, clean, release, escript.build, phx.server, ecto.*",
        ),
    ]);

const PUB: &str = "pub get, pub add, pub remove, pub upgrade, pub downgrade, pub outdated, pub \
                   deps, pub publish, pub run";

pub(super) const DART: Manager = Manager::new("dart", "pubspec.yaml", Search::Up)
    .valued("-t --template")
    .redirects(&[Redirect::start("-C --directory")])
    .rules(&[Rule::creates("create").redirects(OPERAND), Rule::needs(PUB), Rule::needs("test")]);

pub(super) const FLUTTER: Manager = Manager::new("flutter", "pubspec.yaml", Search::Up)
    .valued("-d --device-id -t --template --org --project-name --platforms")
    .redirects(&[Redirect::start("-C --directory")])
    .rules(&[
        Rule::creates("create").redirects(OPERAND),
        Rule::needs(PUB),
        Rule::needs("run, test, build, drive, clean, gen-l10n, packages get"),
    ]);
