use super::operand::OPERAND;
use crate::manifest::pattern::Globs;
use crate::manifest::table::{Flag, Installs, Redirect, Workspace};
use crate::{Manager, Rule, Search};

/// What `pip install PATH` can build. `setup.cfg` alone is not enough.
const BUILDABLE: &str = "pyproject.toml setup.py";
/// `pip install requests` reads no manifest, so any sign of a Python project will do.
const ANY_PYTHON: &str = "pyproject.toml requirements*.txt setup.py setup.cfg Pipfile \
                          environment.yml environment.yaml requirements/*.txt";
/// These make a folder a package, though there is nothing in it to build.
pub(super) const DEPENDENCY_LISTS: &str = "requirements.txt Pipfile";
const OUTSIDE_PROJECT: &[Flag] = &[
    Flag::Set("--user"),
    Flag::Set("--target"),
    Flag::Set("-t"),
    Flag::Set("--system"),
    Flag::Set("--prefix"),
    Flag::Set("--root"),
];
const PIXI_IN_PROJECT: &str = "install, i, add, a, remove, rm, lock, update, upgrade, reinstall, \
                               run, r, shell, s, task, list, ls, tree";
const PIP_ITSELF: Globs = Globs::of(&["pip", "pip=*", "pip>*", "pip<*", "setuptools", "wheel"]);
const PROJECT_PATHS: Redirect = Redirect::project(&["-e", "--editable"])
    .operands(
        Globs::of(&[".", "..", "*/*"]).except(&["*@*", "*.whl", "*.tar.gz", "*.tgz", "*.zip"]),
    )
    .only_reads();
const REQUIREMENTS: Redirect = Redirect::file(&["-r", "--requirement", "--requirements"]);

pub(super) const UV: Manager = Manager::new("uv", "pyproject.toml", Search::Up)
    .workspace(Workspace::Uv)
    .installs(Installs {
        verbs: "sync, lock, add, remove",
        lock_files: &["uv.lock"],
        folder: ".venv",
    })
    .value_flags(UV_VALUE_FLAGS)
    .info_flags(&["-V"])
    .clusters()
    .redirects(&[
        Redirect::chdir(&[]).variable("UV_WORKING_DIRECTORY"),
        Redirect::chdir(&["--directory"]).variable("UV_WORKING_DIR"),
        Redirect::start(&["--project"]).variable("UV_PROJECT"),
    ])
    .rules(&[
        Rule::free("*").with_flag(&[
            Flag::Set("--no-project"),
            Flag::Set("--script"),
            Flag::Set("-s"),
            Flag::Set("--gui-script"),
        ]),
        Rule::free("run").with_variable(&[("UV_NO_PROJECT", "1"), ("UV_NO_PROJECT", "true")]),
        Rule::creates("init").redirects(OPERAND).joins_outer(),
        Rule::uses("run")
            .redirects(&[Redirect::start(&[]).operands(Globs::of(&["*.py", "*.pyw"]))])
            .installs_first()
            .passes_on_after(1),
        Rule::needs("build").with_flag(&[Flag::Set("--package"), Flag::Set("--all-packages")]),
        Rule::needs("build").manifests(BUILDABLE).search(Search::Here).redirects(OPERAND),
        Rule::needs("sync, lock, add, remove, tree, export, version, audit, check"),
        Rule::needs("pip compile, pip sync")
            .redirects(&[Redirect::file(&[]).operands(Globs::of(&["*"]))])
            .if_redirected(),
        Rule::needs("pip install")
            .manifests(BUILDABLE)
            .redirects(&[REQUIREMENTS, PROJECT_PATHS])
            .if_redirected(),
        Rule::free("pip").with_flag(OUTSIDE_PROJECT),
        Rule::free("pip install").with_operands(PIP_ITSELF),
        Rule::needs("pip install, pip uninstall")
            .manifests(ANY_PYTHON)
            .search(Search::Down)
            .manifest_is_hint(),
    ]);

pub(super) const PIP: Manager = Manager::new("pip", BUILDABLE, Search::Here)
    .programs(&["pip", "pip2", "pip3", "pip2.*", "pip3.*"])
    .installs(Installs { verbs: "install, uninstall", lock_files: &[], folder: "" })
    .value_flags(PIP_VALUE_FLAGS)
    .info_flags(&["-V"])
    .clusters()
    .rules(&[
        // The variable holds a list of files.
        Rule::free("*").with_variable(&[("PIP_REQUIREMENT", "* *")]),
        Rule::needs("install, download, wheel")
            .redirects(&[REQUIREMENTS.variable("PIP_REQUIREMENT"), PROJECT_PATHS])
            .if_redirected(),
        Rule::free("*").with_flag(&[Flag::Value("--group", "*:*")]),
        Rule::needs("install, download, wheel")
            .with_flag(&[Flag::Set("--group")])
            .manifests("pyproject.toml"),
        Rule::free("*").with_flag(OUTSIDE_PROJECT),
        Rule::free("install").with_operands(PIP_ITSELF),
        Rule::needs("install, uninstall")
            .manifests(ANY_PYTHON)
            .search(Search::Down)
            .manifest_is_hint(),
    ]);

pub(super) const POETRY: Manager = Manager::new("poetry", "pyproject.toml", Search::Up)
    .installs(Installs {
        verbs: "install, sync, lock, add, remove, update",
        lock_files: &["poetry.lock"],
        folder: ".venv",
    })
    .value_flags(POETRY_VALUE_FLAGS)
    .info_flags(&["-V"])
    .clusters()
    .redirects(&[Redirect::chdir(&["-C", "--directory"]), Redirect::start(&["-P", "--project"])])
    .rules(&[
        Rule::creates("init"),
        Rule::creates("new").redirects(OPERAND),
        Rule::needs("run").passes_on_after(1),
        Rule::needs(
            "install, sync, lock, check, version, add, remove, update, show, build, publish, \
             export, shell, env, source",
        ),
    ]);

pub(super) const PIPENV: Manager = Manager::new("pipenv", "Pipfile", Search::Up)
    .value_flags(&[
        "--python",
        "--pypi-mirror",
        "-i",
        "--index",
        "--categories",
        "-r",
        "--requirements",
    ])
    .redirects(&[Redirect::file(&[]).variable("PIPENV_PIPFILE")])
    .rules(&[
        Rule::creates("(bare)").with_flag(&[Flag::Set("--python")]),
        Rule::creates("install").with_flag(&[
            Flag::Set("-r"),
            Flag::Set("--requirements"),
            Flag::Set("--python"),
        ]),
        // With no Pipfile, it makes one from the requirements beside it.
        Rule::needs("install").manifests("Pipfile ./requirements.txt"),
        Rule::needs("sync").manifests("Pipfile Pipfile.lock"),
        Rule::uses("run").passes_on_after(1).installs_first(),
        Rule::needs("uninstall, lock, update, upgrade, clean, shell, verify"),
    ]);

pub(super) const PDM: Manager = Manager::new("pdm", "pyproject.toml", Search::Up)
    .installs(Installs {
        verbs: "install, sync, lock, add, remove, update",
        lock_files: &["pdm.lock"],
        folder: ".venv",
    })
    .value_flags(&["-c", "--config", "-G", "--group", "-L", "--lockfile", "--venv", "--python"])
    .info_flags(&["-V"])
    .clusters()
    .redirects(&[Redirect::start(&["-p", "--project"]).variable("PDM_PROJECT")])
    .rules(&[
        Rule::free("*").with_flag(&[Flag::Set("-g"), Flag::Set("--global")]),
        Rule::creates("init, import"),
        Rule::creates("new").redirects(OPERAND),
        Rule::uses("run").passes_on_after(1),
        Rule::needs("install, sync, lock, add, remove, update, build, export, list, outdated"),
    ]);

pub(super) const PIXI: Manager = Manager::new("pixi", "pixi.toml pyproject.toml", Search::Up)
    .value_flags(&[
        "-e",
        "--environment",
        "-f",
        "--feature",
        "-p",
        "--platform",
        "-c",
        "--channel",
        "--color",
        "--format",
        "-i",
        "--import",
    ])
    .info_flags(&["-V"])
    .clusters()
    .redirects(&[Redirect::project(&["-m", "--manifest-path"])])
    .rules(&[
        Rule::creates("init").redirects(OPERAND),
        // A registered workspace can be named from anywhere.
        Rule::free("*").with_flag(&[Flag::Set("-w"), Flag::Set("--workspace")]),
        // An activated environment stands in where no manifest is found.
        Rule::uses(PIXI_IN_PROJECT).with_variable(&[("PIXI_PROJECT_MANIFEST", "?*")]),
        Rule::needs("run, r").passes_on_after(1),
        Rule::needs(PIXI_IN_PROJECT),
    ]);

#[rustfmt::skip]
const UV_VALUE_FLAGS: &[&str] = &[
    "-p", "--python", "--with", "-w", "--with-requirements", "--with-editable", "--extra",
    "--group", "--only-group", "--no-group", "--package", "--index", "-i", "--index-url",
    "--extra-index-url", "--default-index", "-f", "--find-links", "-c", "--constraint",
    "--constraints", "--override", "--overrides", "-o", "--output-file", "--out-dir", "--cache-dir",
    "--config-file", "--color", "--env-file", "--name", "--python-version", "--python-platform",
    "-P", "--upgrade-package", "--bump", "--format", "-t", "--target", "--prefix", "--resolution",
    "--exclude-newer", "--link-mode", "--prerelease", "--no-binary", "--only-binary",
    "--build-backend", "--vcs", "--description",
];

#[rustfmt::skip]
const PIP_VALUE_FLAGS: &[&str] = &[
    "-c", "--constraint", "-i", "--index-url", "--extra-index-url", "-f", "--find-links", "-t",
    "--target", "--prefix", "--root", "--src", "-d", "--dest", "-w", "--wheel-dir", "--group",
    "--python", "--cache-dir", "--log", "--proxy", "--cert", "--client-cert", "--trusted-host",
    "--timeout", "--retries", "--report", "--platform", "--python-version", "--no-binary",
    "--only-binary", "-C", "--config-settings", "--upgrade-strategy", "--progress-bar",
    "--root-user-action",
];

#[rustfmt::skip]
const POETRY_VALUE_FLAGS: &[&str] = &[
    "-o", "--output", "-f", "--format", "--name", "-G", "--group", "-E", "--extras", "--with",
    "--without", "--only", "--python",
];
