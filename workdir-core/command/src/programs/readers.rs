//! Programs that mostly read or print.

use super::Action::{Other, Prunes, Reads};
use super::{FILES, Program, Role, UNKNOWN};

const TEXT: Program = Program { role: Role::Text, ..UNKNOWN };
const SEARCH: Program = Program { role: Role::Search, ..FILES };

#[rustfmt::skip]
pub(super) const ALL: &[Program] = &[
    Program {
        names: "echo printf cd pushd popd dirs pwd export unset set read type which true false : \
            exit sleep date whoami id uname printenv tr seq basename dirname",
        usual: Reads,
        ..TEXT
    },
    Program {
        names: "declare typeset local readonly shopt trap alias command hash return break \
            continue wait hostname clear ps pgrep pkill kill lsof nvm workdir }",
        ..TEXT
    },
    Program { names: "test [ [[", role: Role::Test, ..FILES },
    Program { names: "cat less more nl wc stat file diff cmp bat realpath readlink", ..FILES },
    Program { names: "uniq", values: "-f -s -w", ..FILES },
    Program { names: "head tail cut", values: "-n -c -d", ..FILES },
    Program { names: "sort", values: "-k -t", output: "-o --output", ..FILES },
    Program { names: "jq", pattern: Some("-f --from-file"), ..FILES },
    Program {
        names: "grep egrep fgrep",
        values: "-A -B -C -m --include --exclude --exclude-dir",
        pattern: Some("-e --regexp -f --file"),
        recursive: "-r -R --recursive",
        lists: Some("-l -L --files-with-matches --files-without-match"),
        ..FILES
    },
    Program {
        names: "rg ag ack",
        rules: &[("", "--pre", Other)],
        values: "-A -B -C -m -g --glob --iglob -t --type -T -r --replace --max-depth",
        pattern: Some("-e --regexp -f --file"),
        lists: Some("-l --files --files-with-matches --files-without-match"),
        ..SEARCH
    },
    Program {
        names: "fd fdfind",
        values: "-e --extension -t --type -d --max-depth -E --exclude -S --size -j \
            --changed-within --changed-before",
        chdir: "--base-directory",
        pattern: Some(""),
        lists: Some(""),
        runs: "-x --exec -X --exec-batch",
        may_write: Some("-x --exec -X --exec-batch"),
        ..SEARCH
    },
    Program {
        names: "find",
        rules: &[("", "-delete", Prunes)],
        values: "-name -iname -path -ipath -regex -type -maxdepth -mindepth -mtime -mmin -size",
        output: "-fprint -fprint0 -fprintf -fls",
        lists: Some(""),
        runs: "-exec -execdir -ok -okdir",
        may_write: Some("-exec -execdir -ok -okdir"),
        operands_first: true,
        clusters: false,
        ..SEARCH
    },
    Program { names: "ls", values: "-I --ignore", lists: Some(""), ..SEARCH },
    Program { names: "du eza", ..SEARCH },
    Program { names: "tree", values: "-L -I -P", output: "-o", ..SEARCH },
];
