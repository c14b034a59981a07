use crate::manifest::pattern::Globs;
use crate::manifest::table::{Redirect, Workspace};
use crate::{Manager, Rule, Search};

const GO_IN_MODULE: &str = "build, test, vet, list, mod, get, install, run, generate, fmt, fix";

pub(super) const GO: Manager = Manager::new("go", "go.mod go.work", Search::Up)
    .workspace(Workspace::File("go.work"))
    .value_flags(GO_VALUE_FLAGS)
    .info_flags(&["-help"])
    .follows_pwd()
    .redirects(&[Redirect::chdir(&["-C", "--C"])])
    .rules(&[
        Rule::free("*").with_variable(&[("GO111MODULE", "off")]),
        Rule::free("mod help, work help"),
        Rule::creates("mod init"),
        Rule::needs("mod edit, work edit")
            .redirects(&[Redirect::project(&[]).operands(Globs::of(&["*.mod", "*.work"]))])
            .if_redirected(),
        // A package or a module that is named by its import path can be listed from anywhere.
        Rule::uses("list").with_operands(Globs::of(&["*"]).except(&[".*", "/*", "all"])),
        Rule::creates("work init").manifests("go.work"),
        Rule::free("build, test, vet, list, install, run, generate, fmt, mod download")
            .with_operands(Globs::of(&["*.go", "*@*", "std"])),
        // The standard library's import paths have no dot.
        Rule::uses("build, test, vet")
            .with_operands(Globs::of(&["*"]).except(&["*.*", "/*", "all"])),
        Rule::needs(GO_IN_MODULE).with_variable(&[("GOWORK", "off")]).manifests("go.mod"),
        // Its module is still the repo's, wherever the workspace file is.
        Rule::uses(GO_IN_MODULE).with_variable(&[("GOWORK", "/*")]),
        Rule::needs("work")
            .with_variable(&[("GOWORK", "/*")])
            .redirects(&[Redirect::file(&[]).variable("GOWORK")]),
        Rule::uses("work use").manifests("go.work"),
        Rule::needs("work").manifests("go.work"),
        Rule::needs("run").passes_on_after(1),
        Rule::needs(GO_IN_MODULE),
    ]);

#[rustfmt::skip]
const GO_VALUE_FLAGS: &[&str] = &[
    "-o", "-p", "-tags", "-ldflags", "-gcflags", "-asmflags", "-mod", "-modfile", "-overlay",
    "-pgo", "-buildmode", "-exec", "-f", "-run", "-skip", "-bench", "-count", "-timeout", "-cpu",
    "-parallel", "-coverprofile", "-covermode", "-coverpkg",
];
