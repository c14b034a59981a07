//! What well-known programs do with their words.

/// What a program's operands are, and whether it works on its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its words are text, and its folder does not matter, as for `echo`.
    Text,
    /// Its paths are on another machine or in a container, as for `docker`.
    Remote,
    /// It asks whether files exist, as `test` does.
    Test,
    /// Its operands are files, as for `cat`.
    Files,
    /// It looks through its operands, or through its folder if it has none, as `rg` does.
    Search,
    /// It works on the project in its folder, as `make` does.
    Project,
    /// It is not in the table.
    Unknown,
}

/// Which of its operands a program writes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writes {
    None,
    All,
    /// It deletes them all.
    Removes,
    /// It copies to the last, or to the value of one of these options.
    Copies(&'static [&'static str]),
    /// As a copy, and it deletes the others.
    Moves(&'static [&'static str]),
    /// It rewrites them all when given one of these options.
    InPlace(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub(super) struct Program {
    names: &'static [&'static str],
    pub(super) role: Role,
    pub(super) writes: Writes,
    /// Options that take a value, besides those in the other lists.
    value_options: &'static [&'static str],
    /// Options whose value is the folder to work in.
    pub(super) chdir: &'static [&'static str],
    /// Options whose value is a file to write.
    pub(super) output: &'static [&'static str],
    /// The first operand is a pattern or a script, unless one of these options gives it.
    pub(super) pattern: Option<&'static [&'static str]>,
    /// Options that make it search its folder.
    pub(super) recursive: &'static [&'static str],
    /// Options that make it run other programs.
    pub(super) runs: &'static [&'static str],
    pub(super) clusters: bool,
}

const UNKNOWN: Program = Program {
    names: &[],
    role: Role::Unknown,
    writes: Writes::None,
    value_options: &[],
    chdir: &[],
    output: &[],
    pattern: None,
    recursive: &[],
    runs: &[],
    clusters: true,
};
const FILES: Program = Program { role: Role::Files, ..UNKNOWN };
const SEARCH: Program = Program { role: Role::Search, ..UNKNOWN };
const PROJECT: Program = Program { role: Role::Project, clusters: false, ..UNKNOWN };
const TARGET: &[&str] = &["-t", "--target-directory"];

#[rustfmt::skip]
const PROGRAMS: &[Program] = &[
    Program {
        names: &[
            "echo", "printf", "cd", "pushd", "popd", "dirs", "pwd", "export", "unset", "declare",
            "typeset", "local", "readonly", "read", "set", "shopt", "trap", "alias", "type",
            "which", "command", "hash", "true", "false", ":", "exit", "return", "break",
            "continue", "sleep", "wait", "date", "whoami", "id", "uname", "hostname", "env",
            "printenv", "clear", "ps", "pgrep", "pkill", "kill", "lsof", "tr", "seq", "basename",
            "dirname", "nvm", "workdir", "}",
        ],
        role: Role::Text,
        ..UNKNOWN
    },
    Program { names: &["ssh", "docker", "podman", "kubectl"], role: Role::Remote, ..UNKNOWN },
    Program { names: &["test", "[", "[["], role: Role::Test, ..UNKNOWN },
    Program {
        names: &[
            "cat", "less", "more", "nl", "wc", "stat", "file", "diff", "cmp", "uniq", "bat",
            "chmod", "realpath", "readlink", "source", ".",
        ],
        ..FILES
    },
    Program { names: &["head", "tail", "cut"], value_options: &["-n", "-c", "-d"], ..FILES },
    Program {
        names: &["sort"],
        value_options: &["-k", "-t"],
        output: &["-o", "--output"],
        ..FILES
    },
    Program { names: &["tee"], writes: Writes::All, ..FILES },
    Program { names: &["mkdir"], writes: Writes::All, value_options: &["-m", "--mode"], ..FILES },
    Program {
        names: &["touch", "truncate"],
        writes: Writes::All,
        value_options: &["-r", "--reference", "-d", "--date", "-t", "-s", "--size"],
        ..FILES
    },
    Program { names: &["rm", "rmdir", "unlink"], writes: Writes::Removes, ..FILES },
    Program {
        names: &["cp", "ln"],
        writes: Writes::Copies(TARGET),
        value_options: &["-S", "--suffix"],
        ..FILES
    },
    Program {
        names: &["install"],
        writes: Writes::Copies(TARGET),
        value_options: &["-m", "-o", "-g"],
        ..FILES
    },
    Program {
        names: &["rsync"],
        writes: Writes::Copies(&[]),
        value_options: &[
            "-e", "--rsh", "-f", "--filter", "--exclude", "--include", "--exclude-from",
            "--files-from",
        ],
        ..FILES
    },
    Program {
        names: &["mv"],
        writes: Writes::Moves(TARGET),
        value_options: &["-S", "--suffix"],
        ..FILES
    },
    Program {
        names: &["sed", "gsed"],
        writes: Writes::InPlace(&["-i", "--in-place"]),
        pattern: Some(&["-e", "--expression", "-f", "--file"]),
        ..FILES
    },
    Program {
        names: &["perl"],
        writes: Writes::InPlace(&["-i"]),
        pattern: Some(&["-e", "-E"]),
        ..UNKNOWN
    },
    Program {
        names: &["awk", "gawk"],
        value_options: &["-F", "-v"],
        pattern: Some(&["-f"]),
        ..FILES
    },
    Program { names: &["jq", "yq"], pattern: Some(&["-f", "--from-file"]), ..FILES },
    Program {
        names: &["grep", "egrep", "fgrep"],
        value_options: &["-A", "-B", "-C", "-m", "--include", "--exclude", "--exclude-dir"],
        pattern: Some(&["-e", "--regexp", "-f", "--file"]),
        recursive: &["-r", "-R", "--recursive"],
        ..FILES
    },
    Program {
        names: &["rg", "ag", "ack"],
        value_options: &[
            "-A", "-B", "-C", "-m", "-g", "--glob", "--iglob", "-t", "--type", "-T", "-r",
            "--replace", "--max-depth",
        ],
        pattern: Some(&["-e", "--regexp", "-f", "--file"]),
        ..SEARCH
    },
    Program {
        names: &["fd"],
        value_options: &[
            "-e", "--extension", "-t", "--type", "-d", "--max-depth", "-E", "--exclude",
        ],
        pattern: Some(&[]),
        runs: &["-x", "--exec", "-X", "--exec-batch"],
        ..SEARCH
    },
    Program {
        names: &["find"],
        value_options: &[
            "-name", "-iname", "-path", "-ipath", "-regex", "-type", "-maxdepth", "-mindepth",
            "-mtime", "-mmin", "-size",
        ],
        runs: &["-exec", "-execdir"],
        clusters: false,
        ..SEARCH
    },
    Program { names: &["ls", "du", "eza"], ..SEARCH },
    Program { names: &["tree"], value_options: &["-L", "-I", "-P"], ..SEARCH },
    Program { names: &["tar", "gtar", "bsdtar"], chdir: &["-C", "--directory"], ..UNKNOWN },
    Program {
        names: &["curl"],
        output: &["-o", "--output"],
        value_options: &["-H", "-d", "-X", "-u"],
        ..UNKNOWN
    },
    Program { names: &["wget"], output: &["-O", "--output-document"], ..UNKNOWN },
    Program {
        names: &[
            "git", "gh", "glab", "jj", "hg", "sl", "make", "cmake", "ctest", "ninja", "meson",
            "bazel", "just", "task", "mise", "cargo", "rustc", "go", "gofmt", "golangci-lint",
            "npm", "npx", "pnpm", "yarn", "bun", "bunx", "deno", "node", "tsc", "eslint",
            "prettier", "vite", "vitest", "jest", "turbo", "nx", "uv", "pip", "pip3", "poetry",
            "python", "python3", "pytest", "ruff", "mypy", "tox", "dotnet", "mvn", "mvnw", "gradle",
            "gradlew", "sbt", "bundle", "rake", "rails", "rspec", "ruby", "composer", "php", "mix",
            "swift", "xcodebuild", "dart", "flutter", "zig", "colcon", "catkin_make", "catkin",
            "pixi", "cabal", "stack", "dune", "lein", "rebar3", "scons", "buck2", "pdm", "hatch", "pipenv",
            "nox", "terraform", "tofu", "pre-commit", "bash", "sh", "zsh",
        ],
        value_options: &["-c", "-m", "--message"],
        chdir: &["-C"],
        ..PROJECT
    },
];

/// Other names of the table's package managers.
const ALIASES: &[(&str, &str)] = &[
    ("yarnpkg", "yarn"),
    ("pip2", "pip"),
    ("mvnd", "mvn"),
    ("bundler", "bundle"),
    ("composer.phar", "composer"),
];

impl Program {
    /// A program that works on a project is also found by an alias, or with a version.
    pub(super) fn named(name: &str) -> &'static Self {
        let by_other_name = || {
            let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
            let usual = alias.map(|(_, usual)| *usual).or_else(|| without_version(name))?;
            Self::listed(usual).filter(|program| program.role == Role::Project)
        };
        Self::listed(name).or_else(by_other_name).unwrap_or(&UNKNOWN)
    }

    /// The row that has exactly this name.
    pub(super) fn listed(name: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.names.contains(&name))
    }

    pub(super) fn takes_value(&self, option: &str) -> bool {
        let target = match self.writes {
            Writes::Copies(options) | Writes::Moves(options) => options,
            _ => &[],
        };
        [self.value_options, self.chdir, self.output, self.pattern.unwrap_or_default(), target]
            .iter()
            .any(|list| list.contains(&option))
    }
}

/// `python` for `python3.12`. A version needs its dot, since `test1` is no version of `test`.
fn without_version(name: &str) -> Option<&str> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if name[stem.len()..].contains('.') { Some(stem) } else { None }
}
