//! Build tools, interpreters, and programs that start others.

use super::Action::{Other, Reads};
use super::{BUILDER, FILES, PROJECT, Program, Role, UNKNOWN};

#[rustfmt::skip]
pub(super) const ALL: &[Program] = &[
    Program {
        names: "make",
        rules: &[("", "-n --just-print -q --question", Reads)],
        values: "-I -o -W",
        attached: "-j -l -O",
        chdir: "-C --directory",
        input: "-f --file",
        clusters: true,
        ..BUILDER
    },
    Program {
        names: "ninja meson just task scons",
        rules: &[("", "-n --list --summary", Reads)],
        values: "-c",
        chdir: "-C",
        ..BUILDER
    },
    Program {
        names: "cmake ctest bazel rustc tsc vite vitest jest turbo nx pytest mypy tox sbt rake \
            rails rspec xcodebuild zig colcon catkin_make catkin cabal stack dune lein rebar3 \
            buck2 nox pre-commit",
        values: "-c -m --message",
        chdir: "-C",
        ..BUILDER
    },
    Program { names: "git", values: "-c -m --message", chdir: "-C", output: "--output", ..PROJECT },
    Program {
        names: "gh glab jj hg sl mise node php bash sh zsh",
        values: "-c -m --message",
        chdir: "-C",
        ..PROJECT
    },
    Program {
        names: "python python3",
        values: "-c -W -X",
        finds_tools: true,
        options_first: true,
        ..PROJECT
    },
    Program { names: "npx bunx", values: "-p --package -c --call", starts: Some(""), ..PROJECT },
    Program {
        names: "pnpx uvx",
        values: "--package --from --with -p --python",
        starts: Some(""),
        ..UNKNOWN
    },
    Program { names: "pipx", values: "--spec --python", starts: Some("run"), ..UNKNOWN },
    Program {
        names: "busybox parallel watch xargs sudo doas",
        starts: Some(""),
        is_wrapper: true,
        ..UNKNOWN
    },
    Program { names: "env", role: Role::Text, starts: Some(""), is_wrapper: true, ..UNKNOWN },
    Program { names: "ssh docker podman kubectl", role: Role::Remote, ..UNKNOWN },
    Program { names: "source .", usual: Other, ..FILES },
];
