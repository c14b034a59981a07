use super::operand::OPERAND;
use crate::manifest::pattern::Globs;
use crate::manifest::table::{Flag, Redirect};
use crate::{Manager, Rule, Search};

const SOLUTIONS: &str = "*.sln *.slnx *.slnf";
const TOOL_MANIFESTS: &str = "dotnet-tools.json .config/dotnet-tools.json";

pub(super) const DOTNET: Manager =
    Manager::new("dotnet", "*.*proj *.sln *.slnx *.slnf", Search::Here)
        .value_flags(DOTNET_VALUE_FLAGS)
        .info_flags(&["-?", "-version", "-ver", "-help"])
        .slash_options()
        .redirects(&[Redirect::project(&["--project", "--solution"])])
        .rules(&[
            Rule::creates("new tool-manifest").manifests(TOOL_MANIFESTS),
            Rule::creates("new sln")
                .manifests(SOLUTIONS)
                .redirects(&[Redirect::project(&["-o", "--output"])]),
            Rule::free(
                "new list, new search, new install, new uninstall, new gitignore, new globaljson, \
                 new editorconfig",
            ),
            Rule::creates("new")
                .with_flag(&[Flag::Set("-o"), Flag::Set("--output")])
                .redirects(&[Redirect::project(&["-o", "--output"])]),
            Rule::creates("new").redirects(&[Redirect::project(&["-n", "--name"])]),
            Rule::free("tool").with_flag(&[
                Flag::Set("-g"),
                Flag::Set("--global"),
                Flag::Set("--tool-path"),
            ]),
            Rule::needs("tool restore, tool install, tool update, tool uninstall, tool run")
                .manifests(TOOL_MANIFESTS)
                .search(Search::Up)
                .redirects(&[Redirect::file(&["--tool-manifest"])]),
            // A response file may name the project.
            Rule::free("run *.cs, * @*"),
            Rule::free("run").with_flag(&[Flag::Set("--file")]),
            Rule::free("run, build, publish, restore, clean, test")
                .with_operands(Globs::of(&["*.cs", "*.dll"])),
            Rule::needs("sln, solution").manifests(SOLUTIONS).redirects(&[
                Redirect::project(&[]).operands(Globs::of(&["*.sln", "*.slnx", "*.slnf"]))
            ]),
            Rule::needs(
                "add package, add reference, remove package, remove reference, list package, list \
                 reference",
            ),
            Rule::needs(
                "add * package, add * reference, remove * package, remove * reference, list * \
                 package, list * reference, build, restore, test, publish, clean, pack, msbuild",
            )
            .redirects(OPERAND),
            Rule::needs("format").redirects(&[Redirect::project(&[])
                .operands(Globs::of(&["*"]).except(&["whitespace", "style", "analyzers"]))]),
            Rule::needs(
                "run, add, watch, package add, package remove, package list, package \
                 update, reference",
            ),
        ]);

#[rustfmt::skip]
const DOTNET_VALUE_FLAGS: &[&str] = &[
    "-c", "--configuration", "-f", "--framework", "-r", "--runtime", "-o", "--output", "-v",
    "--verbosity", "-a", "--arch", "--os", "--version", "--version-suffix", "-s", "--source",
    "--packages", "--configfile", "--filter", "-l", "--logger", "--results-directory", "--settings",
    "--collect", "-p", "--property", "-lp", "--launch-profile", "--urls", "-e", "--environment",
    "--artifacts-path", "--tool-path", "-lang", "--language", "--package-directory", "--include",
    "--exclude", "--severity", "--diagnostics",
];
