//! Package managers.

use super::Action::{Builds, ChangesPackage, Formats, Other, Reads};
use super::{BUILDER, PROJECT, Program};

const NODE: Program = Program { starts: Some("exec x dlx node"), finds_tools: true, ..BUILDER };

#[rustfmt::skip]
pub(super) const ALL: &[Program] = &[
    Program {
        names: "npm",
        usual: Other,
        rules: &[
            ("", "-g --global --location=global", Other),
            ("ls list ll view info show outdated explain why root prefix search query help whoami \
                run/ run-script/ version/ audit/ pkg/get config/get config/list", "", Reads),
            ("install i ci add remove rm uninstall un update up upgrade link unlink dedupe prune \
                clean-install r version init rebuild audit/fix pkg/set pkg/delete", "",
                ChangesPackage),
            ("run run-script test t start pack", "", Builds),
        ],
        values: "-w --workspace -p --package --registry --loglevel --location --tag --cache",
        project: "--prefix -C",
        finds_tools: false,
        ..NODE
    },
    Program {
        names: "pnpm",
        rules: &[
            ("", "-g --global", Other),
            ("ls list ll view info outdated why root bin licenses help run/ version/ audit/ /",
                "", Reads),
            ("install i ci add remove rm uninstall un update up upgrade link unlink dedupe prune \
                version init rebuild import", "", ChangesPackage),
            ("dlx create config store publish env setup login self-update", "", Other),
        ],
        values: "-F --filter --package --reporter --registry",
        chdir: "-C --dir --prefix",
        ..NODE
    },
    Program {
        names: "yarn",
        rules: &[
            ("/", "-v -h", Reads),
            ("global dlx create config cache publish npm login", "", Other),
            ("list info why bin outdated audit licenses help run/ workspaces/list \
                workspaces/info", "", Reads),
            ("install i ci add remove rm uninstall un update up upgrade link unlink dedupe prune \
                version init /", "", ChangesPackage),
        ],
        values: "-p --package --registry",
        chdir: "--cwd",
        ..NODE
    },
    Program {
        names: "bun",
        rules: &[
            ("", "-g --global -e --eval", Other),
            ("pm/ls pm/bin outdated why info audit run/ /", "", Reads),
            ("upgrade create publish pm x", "", Other),
            ("install i ci add remove rm uninstall un update up upgrade link unlink dedupe prune \
                a init", "", ChangesPackage),
        ],
        values: "-F --filter",
        chdir: "--cwd",
        ..NODE
    },
    Program {
        names: "deno",
        rules: &[
            ("", "-g --global", Other),
            ("fmt", "--check", Reads),
            ("fmt", "", Formats),
            ("lint", "--fix", Formats),
            ("info doc lint task/", "", Reads),
            ("add remove install uninstall", "", ChangesPackage),
            ("task test run check compile bench", "", Builds),
        ],
        values: "-c --config --ext",
        chdir: "--cwd",
        ..PROJECT
    },
    Program {
        names: "cargo",
        rules: &[
            ("fmt", "--check", Reads),
            ("metadata tree search info version help pkgid locate-project verify-project \
                read-manifest", "", Reads),
            ("add remove rm fmt fix update upgrade generate-lockfile vendor", "",
                ChangesPackage),
            ("clippy", "--fix", ChangesPackage),
            ("build b check c test t run r bench doc clippy nextest clean rustc package xtask",
                "", Builds),
        ],
        values: "-p --package -F --features --config -Z --color --target",
        chdir: "-C",
        project: "--manifest-path",
        ..PROJECT
    },
    Program {
        names: "go",
        rules: &[
            ("", "-n -diff", Reads),
            ("list env version doc help mod/graph mod/why mod/verify", "", Reads),
            ("get fmt fix mod/tidy mod/edit mod/init mod/vendor work/use work/sync work/init \
                work/edit", "", ChangesPackage),
            ("build test run vet generate", "", Builds),
        ],
        chdir: "-C",
        ..PROJECT
    },
    Program {
        names: "uv",
        rules: &[
            ("", "--script", Other),
            ("lock sync format", "--check", Reads),
            ("tree version/ pip/list pip/show pip/freeze pip/check", "", Reads),
            ("add remove sync lock version format init/", "", ChangesPackage),
            ("run build", "", Builds),
        ],
        values: "--with --from -p --python --package --group --extra --env-file --index",
        chdir: "--directory",
        project: "--project",
        starts: Some("run"),
        ..PROJECT
    },
    Program { names: "pip pip3", rules: &[("list show freeze check", "", Reads)], ..PROJECT },
    Program {
        names: "poetry",
        rules: &[
            ("show check search version/ env/info env/list", "", Reads),
            ("add remove install update lock sync version init", "", ChangesPackage),
            ("run build", "", Builds),
        ],
        chdir: "-C --directory",
        project: "-P --project",
        starts: Some("run"),
        ..PROJECT
    },
    Program {
        names: "pipenv",
        rules: &[
            ("graph check verify requirements", "", Reads),
            ("", "--system", Other),
            ("install uninstall update upgrade lock sync clean", "", ChangesPackage),
            ("run", "", Builds),
        ],
        starts: Some("run"),
        ..PROJECT
    },
    Program {
        names: "pdm",
        rules: &[
            ("", "-g --global", Other),
            ("list show info outdated search", "", Reads),
            ("lock", "--check", Reads),
            ("add remove install update lock sync init", "", ChangesPackage),
            ("run build", "", Builds),
        ],
        project: "-p --project",
        starts: Some("run"),
        ..PROJECT
    },
    Program {
        names: "pixi",
        rules: &[
            ("list ls tree info search", "", Reads),
            ("add remove rm install i update upgrade lock init/", "", ChangesPackage),
            ("run r build", "", Builds),
        ],
        values: "-e --environment",
        project: "--manifest-path",
        starts: Some("run"),
        ..PROJECT
    },
    Program {
        names: "hatch",
        rules: &[
            ("fmt", "--check", Reads),
            ("fmt", "", ChangesPackage),
            ("run test build", "", Builds),
        ],
        starts: Some("run"),
        ..PROJECT
    },
    Program {
        names: "bundle",
        rules: &[
            ("list show info outdated check", "", Reads),
            ("install update add remove lock init /", "", ChangesPackage),
            ("exec", "", Builds),
        ],
        project: "--gemfile",
        starts: Some("exec"),
        ..PROJECT
    },
    Program {
        names: "composer",
        rules: &[
            ("show info outdated why validate audit licenses", "", Reads),
            ("install i update u upgrade require remove init dump-autoload", "", ChangesPackage),
            ("run run-script test exec", "", Builds),
        ],
        chdir: "-d --working-dir",
        starts: Some("exec"),
        clusters: true,
        ..PROJECT
    },
    Program {
        names: "dotnet",
        rules: &[
            ("format", "--verify-no-changes", Reads),
            ("list", "", Reads),
            ("add/package add/reference remove/package remove/reference package/add \
                package/remove format/ restore/", "", ChangesPackage),
            ("build test run publish pack clean watch msbuild restore", "", Builds),
        ],
        values: "-c --configuration -v --verbosity",
        project: "--project",
        ..PROJECT
    },
    Program {
        names: "mvn mvnw",
        rules: &[
            ("dependency:tree dependency:list help:effective-pom", "", Reads),
            ("versions:set spotless:apply", "", ChangesPackage),
        ],
        project: "-f --file",
        ..BUILDER
    },
    Program {
        names: "gradle gradlew",
        rules: &[
            ("", "-m", Reads),
            ("tasks dependencies projects properties help", "", Reads),
            ("spotlessApply", "", ChangesPackage),
        ],
        project: "-p --project-dir",
        ..BUILDER
    },
    Program {
        names: "mix",
        rules: &[
            ("format", "--check-formatted", Reads),
            ("format", "", Formats),
            ("deps deps.tree hex.info hex.outdated help", "", Reads),
            ("deps.get deps.update deps.unlock deps.clean", "", ChangesPackage),
            ("new archive.install escript.install local.hex local.rebar", "", Other),
        ],
        ..BUILDER
    },
    Program {
        names: "dart flutter",
        rules: &[
            ("", "-n -o=none --output=none -o=show --output=show", Reads),
            ("format", "", Formats),
            ("pub/deps pub/outdated analyze", "", Reads),
            ("pub/get pub/add pub/remove pub/upgrade pub/downgrade", "", ChangesPackage),
            ("fix", "--apply", ChangesPackage),
            ("test run build compile", "", Builds),
        ],
        values: "-o --output -l --line-length",
        chdir: "-C --directory",
        ..PROJECT
    },
    Program {
        names: "swift",
        rules: &[
            ("package/describe package/show-dependencies package/dump-package", "", Reads),
            ("package/update package/resolve package/init package/add-dependency", "",
                ChangesPackage),
            ("build test run", "", Builds),
        ],
        values: "-c",
        chdir: "-C",
        project: "--package-path",
        ..PROJECT
    },
];
