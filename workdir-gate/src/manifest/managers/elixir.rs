use super::operand::OPERAND;
use crate::manifest::table::Redirect;
use crate::{Manager, Rule, Search};

pub(super) const MIX: Manager = Manager::new("mix", "mix.exs", Search::Here)
    .value_flags(&["--app", "--module"])
    .info_flags(&["-v"])
    .redirects(&[Redirect::file(&[]).variable("MIX_EXS")])
    .rules(&[
        Rule::creates("new, phx.new").redirects(OPERAND),
        Rule::needs(
            "deps, deps.*, compile, test, clean, release, escript.build, phx.server, ecto.*",
        ),
    ]);
