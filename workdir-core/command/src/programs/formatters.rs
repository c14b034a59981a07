//! Formatters, and linters that can fix what they find.

use super::Action::{Formats, Reads, Rewrites};
use super::{PROJECT, Program, UNKNOWN};

const TOOL: Program = Program { usual: Reads, ..UNKNOWN };
const CHECKER: Program = Program { usual: Reads, ..PROJECT };

#[rustfmt::skip]
pub(super) const ALL: &[Program] = &[
    Program {
        names: "prettier",
        rules: &[("", "-w --write", Rewrites)],
        values: "--config --ignore-path --plugin --parser --log-level --print-width --tab-width \
            --trailing-comma --end-of-line --cache-location",
        clusters: true,
        ..CHECKER
    },
    Program {
        names: "eslint",
        rules: &[("", "--fix", Formats)],
        values: "-c --config --ext --rule -f --format --max-warnings --ignore-path \
            --ignore-pattern --cache-location --fix-type --parser --plugin",
        ..CHECKER
    },
    Program {
        names: "stylelint oxlint",
        rules: &[("", "--fix", Formats)],
        values: "-c --config -f --formatter -A -D -W --ignore-path",
        ..TOOL
    },
    Program {
        names: "biome",
        rules: &[("format check lint", "--write --fix --apply --apply-unsafe", Formats)],
        values: "--config-path --max-diagnostics --line-width --indent-style",
        ..TOOL
    },
    Program {
        names: "ruff",
        rules: &[
            ("", "--check --diff --stdin-filename", Reads),
            ("format", "", Formats),
            ("check", "--fix --fix-only", Formats),
            ("", "--fix", Formats),
        ],
        values: "--config --select --ignore --extend-select --extend-ignore --exclude \
            --extend-exclude --line-length --target-version --output-format --cache-dir --fixable \
            --unfixable --range",
        ..CHECKER
    },
    Program {
        names: "black",
        usual: Rewrites,
        rules: &[("", "--check --diff -c --code", Reads)],
        values: "-l --line-length -t --target-version --config --exclude --extend-exclude \
            --include -c --code -W --workers",
        ..UNKNOWN
    },
    Program {
        names: "isort",
        usual: Rewrites,
        rules: &[("", "-c --check --check-only --diff -d --stdout", Reads)],
        values: "-l --line-length --profile --settings-path --sp -s --skip -p -m",
        ..UNKNOWN
    },
    Program {
        names: "rustfmt stylua",
        usual: Rewrites,
        rules: &[("", "--check -c --emit=stdout --print-config", Reads)],
        values: "--edition --style-edition --config --config-path --emit --color -f -g --glob",
        ..UNKNOWN
    },
    Program {
        names: "autopep8 yapf",
        rules: &[("", "-i --in-place", Rewrites)],
        values: "--style --max-line-length --select --ignore -e --exclude -j",
        ..TOOL
    },
    Program {
        names: "clang-format",
        rules: &[("", "-n", Reads), ("", "-i", Rewrites)],
        values: "-style --style",
        clusters: false,
        ..TOOL
    },
    Program { names: "gofmt", rules: &[("", "-w", Rewrites)], values: "-r", ..CHECKER },
    Program {
        names: "goimports gofumpt shfmt",
        rules: &[("", "-w --write", Rewrites)],
        values: "-local -lang -i -ln",
        clusters: false,
        ..TOOL
    },
    Program {
        names: "golangci-lint",
        rules: &[("run", "--fix", Formats), ("fmt", "-d --diff", Reads), ("fmt", "", Formats)],
        values: "-c --config -E --enable -D --disable --timeout",
        ..CHECKER
    },
    Program {
        names: "rubocop",
        rules: &[("", "-a -A -x --autocorrect --autocorrect-all", Formats)],
        values: "-c --config --only --except -f --format -r --require",
        ..TOOL
    },
    Program {
        names: "dprint",
        rules: &[
            ("check", "", Reads),
            ("fmt", "--check --diff --stdin", Reads),
            ("fmt", "", Formats),
        ],
        values: "-c --config",
        ..UNKNOWN
    },
    Program {
        names: "terraform tofu",
        rules: &[("fmt", "-check --check -write=false", Reads), ("fmt", "", Formats)],
        chdir: "-chdir",
        ..PROJECT
    },
];
