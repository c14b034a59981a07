use super::OPERAND;
use crate::{Manager, Redirect, Rule, Search};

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
