use super::OPERAND;
use crate::table::Workspace;
use crate::{Manager, Redirect, Rule, Search};

pub(super) const CARGO: Manager = Manager::new("cargo", "Cargo.toml", Search::Up)
    .workspace(Workspace::Marked("Cargo.toml", "[workspace"))
    .valued(
        "--color --config -Z --explain -p --package -F --features --target --bin --name --vcs \
         --edition --registry -j",
    )
    .informs("-V --list")
    .clusters()
    .redirects(&[Redirect::chdir("-C"), Redirect::project("--manifest-path")])
    .rules(&[
        Rule::creates("init, new").redirects(OPERAND).joins_outer(),
        Rule::needs("install").redirects(&[Redirect::project("--path")]).if_redirected(),
        Rule::needs(
            "build, b, check, c, test, t, run, r, bench, doc, d, add, remove, rm, update, tree, \
             metadata, clean, fmt, clippy, fix, fetch, vendor, package, publish, rustc, rustdoc, \
             generate-lockfile, locate-project, pkgid",
        ),
    ]);

const GO_IN_MODULE: &str = "build, test, vet, list, mod, get, install, run, generate, fmt, fix";

pub(super) const GO: Manager = Manager::new("go", "go.mod go.work", Search::Up)
    .workspace(Workspace::Marked("go.work", ""))
    .valued(
        "-o -p -tags -ldflags -gcflags -asmflags -mod -modfile -overlay -pgo -buildmode -exec -f \
         -run -skip -bench -count -timeout -cpu -parallel -coverprofile -covermode -coverpkg",
    )
    .informs("-help")
    .redirects(&[Redirect::chdir("-C --C")])
    .rules(&[
        Rule::free("*").with_variable("GO111MODULE=off"),
        Rule::creates("mod init"),
        Rule::creates("work init").manifests("go.work"),
        Rule::free("build, test, vet, list, install, run, generate, fmt, mod download")
            .with_operands("*.go *@* std"),
        Rule::needs(GO_IN_MODULE).with_variable("GOWORK=off").manifests("go.mod"),
        Rule::needs("work, build, test, vet, list, install, run")
            .with_variable("GOWORK=/*")
            .redirects(&[Redirect::file("").variable("GOWORK")]),
        Rule::needs("work").manifests("go.work"),
        Rule::needs("run").passes_on_after(1),
        Rule::needs(GO_IN_MODULE),
    ]);

const SOLUTIONS: &str = "*.sln *.slnx *.slnf";
const TOOL_MANIFESTS: &str = "dotnet-tools.json .config/dotnet-tools.json";
/// MSBuild's switches may start with a slash.
const DOTNET_PROJECT: &[Redirect] =
    &[Redirect::project("").operands("* !/*:* !/nologo !/m !/bl !/restore")];

pub(super) const DOTNET: Manager =
    Manager::new("dotnet", "*.*proj *.sln *.slnx *.slnf", Search::Here)
        .valued(
            "-c --configuration -f --framework -r --runtime -o --output -v --verbosity -a --arch \
             --os --version --version-suffix -s --source --packages --configfile --filter -l \
             --logger --results-directory --settings --collect -p --property -lp --launch-profile \
             --urls -e --environment --artifacts-path --tool-path -lang --language \
             --package-directory",
        )
        .informs("-?")
        .redirects(&[Redirect::project("--project --solution")])
        .rules(&[
            Rule::creates("new tool-manifest").manifests(TOOL_MANIFESTS),
            Rule::creates("new sln")
                .manifests(SOLUTIONS)
                .redirects(&[Redirect::project("-o --output")]),
            Rule::free(
                "new list, new search, new install, new uninstall, new gitignore, new globaljson, \
                 new editorconfig",
            ),
            Rule::creates("new")
                .with_flag("-o --output")
                .redirects(&[Redirect::project("-o --output")]),
            Rule::creates("new").redirects(&[Redirect::project("-n --name")]),
            Rule::free("tool").with_flag("-g --global --tool-path"),
            Rule::needs("tool restore, tool install, tool update, tool uninstall, tool run")
                .manifests(TOOL_MANIFESTS)
                .search(Search::Up)
                .redirects(&[Redirect::file("--tool-manifest")]),
            Rule::free("run").with_flag("--file"),
            Rule::free("run, build, publish, restore, clean, test").with_operands("*.cs *.dll"),
            Rule::needs("sln, solution")
                .manifests(SOLUTIONS)
                .redirects(&[Redirect::project("").operands(SOLUTIONS)]),
            Rule::needs(
                "add package, add reference, remove package, remove reference, list package, list \
                 reference",
            ),
            Rule::needs(
                "add * package, add * reference, remove * package, remove * reference, list * \
                 package, list * reference, build, restore, test, publish, clean, pack, msbuild",
            )
            .redirects(DOTNET_PROJECT),
            Rule::needs(
                "run, add, watch, format, package add, package remove, package list, package \
                 update, reference",
            ),
        ]);

pub(super) const MAVEN: Manager = Manager::new("mvn", "pom.xml", Search::Here)
    .programs("mvn mvnw mvnd")
    .valued(
        "-s --settings -gs -P --activate-profiles -pl --projects -rf --resume-from -T --threads \
         -D --define -l",
    )
    .informs("-v -version")
    .redirects(&[Redirect::project("-f --file")])
    .rules(&[
        Rule::creates("archetype:generate"),
        Rule::needs(
            "clean, validate, initialize, generate-*, process-*, compile, test-compile, test, \
             prepare-package, package, integration-test, verify, install, deploy, site",
        ),
    ]);

pub(super) const GRADLE: Manager = Manager::new(
    "gradle",
    "settings.gradle settings.gradle.kts ./build.gradle ./build.gradle.kts",
    Search::Up,
)
.programs("gradle gradlew")
.valued(
    "-x --exclude-task -g --gradle-user-home -I --init-script --console --warning-mode \
     --max-workers --tests",
)
.informs("-v -? --status --stop")
.redirects(&[Redirect::chdir("-p --project-dir")])
.rules(&[Rule::creates("init"), Rule::free("help, wrapper"), Rule::needs("*")]);

pub(super) const SWIFT: Manager = Manager::new("swift", "Package.swift", Search::Up)
    .valued("-c --configuration --type --name --scratch-path --filter --product --target")
    .informs("-help -version")
    .redirects(&[Redirect::start("--package-path")])
    .rules(&[
        Rule::creates("package init"),
        Rule::needs("run").passes_on_after(1),
        Rule::needs("build, test, package *"),
    ]);
