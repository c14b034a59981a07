//! Programs that write, move, pack and fetch files.

use super::Action::{
    Archives, Compresses, Copies, Creates, CreatesFirst, Dumps, Extracts, Links, Moves, Other,
    Patches, Reads, Removes, Rewrites, Syncs,
};
use super::{FILES, PROJECT, Program, UNKNOWN};

const COPIER: Program =
    Program { usual: Copies, values: "-S --suffix", target: "-t --target-directory", ..FILES };

#[rustfmt::skip]
pub(super) const ALL: &[Program] = &[
    Program { names: "tee", usual: Creates, ..FILES },
    Program { names: "mkdir", usual: Creates, values: "-m --mode", ..FILES },
    Program {
        names: "touch truncate",
        usual: Creates,
        values: "-r --reference -d --date -t -s --size",
        ..FILES
    },
    Program { names: "rm rmdir unlink", usual: Removes, ..FILES },
    Program { names: "trash trash-put rimraf del del-cli", usual: Removes, ..UNKNOWN },
    Program { names: "shred", usual: Rewrites, values: "-n --iterations -s --size", ..UNKNOWN },
    Program { names: "sponge", usual: Creates, ..UNKNOWN },
    Program { names: "cp", ..COPIER },
    Program { names: "ln", usual: Links, ..COPIER },
    Program { names: "mv", usual: Moves, ..COPIER },
    Program {
        names: "install",
        rules: &[("", "-d --directory", Creates)],
        values: "-m --mode -o --owner -g --group -S --suffix",
        ..COPIER
    },
    Program {
        names: "rsync",
        usual: Syncs,
        rules: &[("", "-n --list-only", Reads)],
        values: "-e --rsh -f --filter --exclude --include --exclude-from --include-from \
            --files-from --chmod --chown --link-dest --compare-dest --bwlimit --timeout --port \
            --max-size --min-size --rsync-path --backup-dir --suffix --log-file -T -B -M",
        may_write: Some(""),
        ..FILES
    },
    Program {
        names: "chmod",
        usual: Rewrites,
        pattern: Some("--reference -r -w -x -X -s -t"),
        attached: "-r -w -x -X -s -t",
        ..FILES
    },
    Program { names: "chown chgrp", usual: Rewrites, pattern: Some("--reference"), ..UNKNOWN },
    Program {
        names: "sed gsed",
        rules: &[("", "-i --in-place", Rewrites)],
        values: "-l --line-length",
        attached: "-i",
        pattern: Some("-e --expression -f --file"),
        loose_suffix: true,
        ..FILES
    },
    Program {
        names: "perl",
        rules: &[("", "-i", Rewrites), ("", "-n -p -c", Reads)],
        values: "-I",
        attached: "-i -M -m -F -x -C -d -D -V",
        pattern: Some("-e -E"),
        options_first: true,
        ..UNKNOWN
    },
    Program {
        names: "ruby",
        rules: &[("", "-i", Rewrites)],
        values: "-I -r -E",
        attached: "-i -F -x -W -K",
        chdir: "-C",
        pattern: Some("-e"),
        options_first: true,
        clusters: true,
        ..PROJECT
    },
    Program {
        names: "awk gawk",
        usual: Other,
        rules: &[("", "-i=inplace --include=inplace", Rewrites)],
        values: "-F -v -i --include",
        pattern: Some("-f --file -e --source"),
        may_write: Some("-i --inplace --in-place"),
        options_first: true,
        ..FILES
    },
    Program {
        names: "yq",
        rules: &[
            ("e eval ea eval-all", "-i --inplace", Rewrites),
            ("", "-i --inplace --in-place", Rewrites),
        ],
        values: "-o --output-format -p --input-format -I --indent",
        pattern: Some("-f --from-file --expression"),
        ..FILES
    },
    Program { names: "dd", usual: Dumps, ..UNKNOWN },
    Program {
        names: "patch",
        usual: Patches,
        rules: &[("", "--check -C", Reads)],
        values: "-p --strip -F --fuzz -r --reject-file -B -D -V -Y -z -g",
        chdir: "-d --directory",
        input: "-i --input",
        output: "-o --output",
        may_write: Some(""),
        ..UNKNOWN
    },
    Program {
        names: "tar gtar bsdtar",
        rules: &[
            ("", "-t --list -d --diff --compare -O --to-stdout", Reads),
            ("", "-x --extract --get", Extracts),
            ("", "-c --create -r --append -u --update -A --delete", Archives),
        ],
        values: "-T --files-from -X --exclude-from --exclude -I -b -H --format --transform \
            --strip-components",
        chdir: "-C --directory",
        input: "-f --file",
        bare_letters: true,
        ..UNKNOWN
    },
    Program {
        names: "unzip",
        usual: Extracts,
        rules: &[("", "-l -t -p -c -v -z -Z", Reads)],
        values: "-P",
        output: "-d",
        may_write: Some(""),
        ..UNKNOWN
    },
    Program {
        names: "zip",
        usual: CreatesFirst,
        values: "-P -b -n -t -x -i",
        may_write: Some(""),
        ..UNKNOWN
    },
    Program {
        names: "gzip gunzip bzip2 bunzip2 xz unxz",
        usual: Compresses,
        rules: &[("", "-c --stdout --to-stdout -l --list -t --test", Reads)],
        values: "-S --suffix -T --threads",
        may_write: Some(""),
        ..UNKNOWN
    },
    Program {
        names: "zstd unzstd",
        usual: Compresses,
        rules: &[("", "-c --stdout -l --list -t --test", Reads), ("", "-o", Other)],
        values: "-D",
        output: "-o",
        may_write: Some(""),
        ..UNKNOWN
    },
    Program { names: "7z cpio split rename scp", may_write: Some(""), ..UNKNOWN },
    Program {
        names: "curl",
        rules: &[("", "-O --remote-name", Extracts)],
        values: "-H -d -X -u -A -e -F -w -b -x",
        chdir: "--output-dir",
        output: "-o --output",
        ..UNKNOWN
    },
    Program {
        names: "wget",
        usual: Extracts,
        rules: &[("", "--spider -V -h", Reads)],
        values: "-o -a -i -e -t -T -w -U -l -A -R -D -I -X -B -Q --header --user-agent",
        attached: "-n",
        chdir: "-P --directory-prefix",
        output: "-O --output-document",
        may_write: Some(""),
        ..UNKNOWN
    },
];
