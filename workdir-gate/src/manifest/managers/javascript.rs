use super::operand::OPERAND;
use crate::manifest::pattern::Globs;
use crate::manifest::table::{Flag, Installs, Redirect, Workspace};
use crate::{Manager, Rule, Search};

const GLOBAL: &[Flag] =
    &[Flag::Set("-g"), Flag::Set("--global"), Flag::Value("--location", "global")];
const GLOBAL_VARIABLES: &[(&str, &str)] = &[
    ("npm_config_global", "true"),
    ("npm_config_global", "1"),
    ("NPM_CONFIG_GLOBAL", "true"),
    ("npm_config_location", "global"),
    ("NPM_CONFIG_LOCATION", "global"),
];
/// `create TEMPLATE FOLDER`
const CREATE_FROM_TEMPLATE: Rule = Rule::creates("create *, init *").redirects(OPERAND);
const SOURCE_FILES: Globs = Globs::of(&[
    "*.ts", "*.tsx", "*.mts", "*.cts", "*.js", "*.jsx", "*.mjs", "*.cjs", "*.sh", "*.html", "./*",
    "../*", "/*",
]);

/// npm has many aliases for these, misspellings among them.
const NPM_INSTALLS: &str = "install, i, in, ins, inst*, isnt*, add, ci, clean-install*, ic, it, \
                            cit, sit, uninstall, un, unlink, remove, rm, r, update, u, up, \
                            upgrade, udpate, prune, dedupe, ddp";
const PNPM_INSTALLS: &str = "install, i, add, remove, rm, uninstall, un, update, up, upgrade";

const fn installs(verbs: &'static str, lock_files: &'static [&'static str]) -> Installs {
    Installs { verbs, lock_files, folder: "node_modules" }
}

pub(super) const NPM: Manager = Manager::new("npm", "package.json", Search::Up)
    .stops_at("node_modules")
    .workspace(Workspace::PackageJson)
    .installs(installs(NPM_INSTALLS, &["package-lock.json", "npm-shrinkwrap.json"]))
    .value_flags(NPM_VALUE_FLAGS)
    .info_flags(&["-v", "--versions", "-?", "-H", "--usage"])
    .clusters()
    .redirects(&[Redirect::project(&["--prefix", "-C"])])
    .rules(&[
        Rule::needs("install, i").with_flag(GLOBAL).with_operands(Globs::of(&[])),
        Rule::needs("install, i").with_flag(GLOBAL).with_operands(Globs::of(&[".", "./"])),
        Rule::free("*").with_flag(GLOBAL),
        Rule::free("*").with_variable(GLOBAL_VARIABLES),
        Rule::creates("init").with_operands(Globs::of(&[])),
        CREATE_FROM_TEMPLATE,
        Rule::free("version").with_operands(Globs::of(&[])),
        Rule::free("pack, publish").with_operands(Globs::of(&["*"]).except(&[".", "./"])),
        // It makes the project in the folder that it is given.
        Rule::uses("install, i, add")
            .with_flag(&[Flag::Set("--prefix"), Flag::Set("-C")])
            .with_operands(Globs::of(&["*"])),
        Rule::uses("exec, x"),
        Rule::needs(NPM_INSTALLS),
        Rule::needs(
            "run, run-script, rum, urn, test, t, tst, start, stop, restart, pack, publish, link, \
             ln, pkg, version, ls, list, ll, la, outdated, audit, find-dupes, rebuild, rb, \
             shrinkwrap, explain, why, query, sbom, fund",
        ),
    ]);

pub(super) const NPX: Manager = Manager::new("npm", "package.json", Search::Up)
    .programs(&["npx"])
    .stops_at("node_modules")
    .value_flags(NPX_VALUE_FLAGS)
    .redirects(&[Redirect::project(&["--prefix"])])
    .rules(&[
        Rule::creates("create-*").redirects(OPERAND).passes_on_after(1),
        Rule::uses("*").passes_on_after(0),
    ]);

pub(super) const PNPM: Manager =
    Manager::new("pnpm", "package.json package.yaml package.json5 pnpm-workspace.yaml", Search::Up)
        .stops_at("node_modules")
        .workspace(Workspace::File("pnpm-workspace.yaml"))
        .installs(installs(PNPM_INSTALLS, &["pnpm-lock.yaml"]))
        .value_flags(PNPM_VALUE_FLAGS)
        .info_flags(&["-v"])
        .clusters()
        .redirects(&[Redirect::project(&["-C", "--dir", "--prefix"])])
        .rules(&[
            Rule::free("*").with_flag(GLOBAL),
            Rule::creates("init"),
            CREATE_FROM_TEMPLATE,
            Rule::free(
                "dlx, store, config, c, get, set, env, setup, self-update, help, view, info, \
                 search, cache, root, bin, login, logout, adduser, whoami, ping, doctor, \
                 completion, server, create, prefix, show, v, s, se, find, docs, home, repo, \
                 bugs, owner, dist-tag, access, token, profile, team, deprecate, unpublish, \
                 cat-file, cat-index, find-hash",
            ),
            Rule::free("version").with_operands(Globs::of(&[])),
            Rule::needs("*")
                .with_flag(&[
                    Flag::Set("-r"),
                    Flag::Set("--recursive"),
                    Flag::Set("-F"),
                    Flag::Set("--filter"),
                ])
                .search(Search::Down),
            Rule::needs("recursive, multi, m").search(Search::Down),
            Rule::needs("run, exec").passes_on_after(1),
            Rule::needs(
                "install, i, add, remove, rm, uninstall, un, update, up, upgrade, list, ls, why, \
                 outdated, audit, link, unlink, prune, dedupe, rebuild, pack, publish, import, \
                 fetch, patch, deploy, licenses, approve-builds",
            ),
            Rule::needs("*").passes_on_after(0),
        ]);

pub(super) const YARN: Manager = Manager::new("yarn", "package.json", Search::Up)
    .programs(&["yarn", "yarnpkg"])
    .installs(installs("(bare), install, add, remove, upgrade, up", &["yarn.lock"]))
    .workspace(Workspace::PackageJson)
    .value_flags(YARN_VALUE_FLAGS)
    .info_flags(&["-v"])
    .redirects(&[Redirect::start(&["--cwd"])])
    .rules(&[
        Rule::creates("init"),
        CREATE_FROM_TEMPLATE,
        Rule::free(
            "global, dlx, config, cache, help, info, login, logout, npm, set, policies, versions, \
             create",
        ),
        Rule::needs("run, exec").passes_on_after(1),
        Rule::needs(
            "(bare), install, add, remove, upgrade, up, why, list, outdated, audit, link, unlink, \
             pack, publish, version",
        ),
        Rule::needs("*").passes_on_after(0),
    ]);

pub(super) const BUN: Manager = Manager::new("bun", "package.json", Search::Up)
    .workspace(Workspace::PackageJson)
    .installs(installs("install, i, ci, add, a, remove, rm, update", &["bun.lock", "bun.lockb"]))
    .value_flags(BUN_VALUE_FLAGS)
    .info_flags(&["-v", "--revision"])
    .redirects(&[Redirect::start(&["--cwd"])])
    .rules(&[
        Rule::free("*").with_flag(&[
            Flag::Set("-g"),
            Flag::Set("--global"),
            Flag::Set("-e"),
            Flag::Set("--eval"),
            Flag::Set("--print"),
        ]),
        Rule::creates("init").redirects(OPERAND),
        CREATE_FROM_TEMPLATE,
        Rule::free("run").with_operands(SOURCE_FILES),
        Rule::free("*.*, */*, x, build, upgrade, repl, exec, info, help, completions, pm, create"),
        Rule::needs("*").with_flag(&[Flag::Set("-F"), Flag::Set("--filter")]).search(Search::Down),
        Rule::needs("run").passes_on_after(1),
        Rule::needs(
            "install, i, ci, add, a, remove, rm, update, outdated, audit, link, unlink, publish, \
             patch, why",
        ),
        Rule::uses("test"),
        Rule::uses("*").passes_on_after(0),
    ]);

pub(super) const DENO: Manager =
    Manager::new("deno", "deno.json deno.jsonc package.json", Search::Up)
        .value_flags(&["-f", "--filter", "-L", "--log-level"])
        .redirects(&[Redirect::file(&["--config", "-c"])])
        .rules(&[
            Rule::creates("init").redirects(OPERAND),
            Rule::free("*").with_flag(&[
                Flag::Set("-g"),
                Flag::Set("--global"),
                Flag::Set("--eval"),
            ]),
            Rule::needs("install, i").with_operands(Globs::of(&[])),
            Rule::needs("task").redirects(&[Redirect::start(&["--cwd"])]).passes_on_after(1),
            Rule::needs("add, remove, outdated"),
        ]);

#[rustfmt::skip]
const NPM_VALUE_FLAGS: &[&str] = &[
    "-w", "--workspace", "--loglevel", "--location", "--registry", "--cache", "--userconfig",
    "--globalconfig", "--tag", "--omit", "--include", "--access", "--otp", "--scope", "--depth",
    "--script-shell", "--package", "-c", "--call", "-m", "--message", "--before", "--save-prefix",
    "--install-strategy", "--cpu", "--os", "--libc", "--node-options",
];

#[rustfmt::skip]
const NPX_VALUE_FLAGS: &[&str] = &[
    "-p", "--package", "-c", "--call", "-w", "--workspace", "--registry",
];

#[rustfmt::skip]
const PNPM_VALUE_FLAGS: &[&str] = &[
    "-F", "--filter", "--filter-prod", "--loglevel", "--reporter", "--registry", "--store-dir",
    "--workspace-concurrency", "--package",
];

#[rustfmt::skip]
const YARN_VALUE_FLAGS: &[&str] = &[
    "--registry", "--cache-folder", "--modules-folder", "--mutex", "--network-timeout",
    "--use-yarnrc",
];

#[rustfmt::skip]
const BUN_VALUE_FLAGS: &[&str] = &[
    "-F", "--filter", "--registry", "--preload", "--env-file", "--config", "--port", "-t",
    "--timeout",
];
