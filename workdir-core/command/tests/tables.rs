//! What the tables of programs, wrappers and git subcommands say that a call writes.
#![cfg(test)]
#![cfg(unix)]

use std::path::Path;

use workdir_command::{Effects, Invocation};

fn effects(command: &str) -> Effects {
    Invocation::new(Path::new("/r"), command.split(' ')).effects()
}

#[test]
fn each_program_writes_its_files() {
    let cases: &[(&str, &[&str])] = &[
        ("perl -pi -e s/a/b/ f", &["/r/f"]),
        ("perl -ne print f", &[]),
        ("sed -i s/a/b/ f", &["/r/f"]),
        ("rsync -a --exclude x a b", &["/r/b"]),
        ("rsync a host:b", &[]),
        ("ln -s a b", &["/r/b"]),
        ("tee -a a /dev/null", &["/r/a"]),
        ("cp -t d a b", &["/r/d"]),
        ("mv a b", &["/r/b", "/r/a"]),
        ("sort -o a b", &["/r/a"]),
        ("sudo -u me tee a", &["/r/a"]),
        ("env -C d timeout 5 rm a", &["/r/d/a"]),
        ("mise exec node -- touch a", &["/r/a"]),
        ("command -v rm a", &[]),
    ];
    for (command, expected) in cases {
        let expected: Vec<_> = expected.iter().map(Path::new).collect();
        assert_eq!(effects(command).written, expected, "{command}");
    }
}

#[test]
fn each_listing_names_its_folders() {
    let cases: &[(&str, &[&str])] = &[
        ("find a /b -name x", &["/r/a", "/b"]),
        ("find -name x", &["/r"]),
        ("fd x a", &["/r/a"]),
        ("ls a/*.py", &["/r/a"]),
        ("grep -rl x a", &["/r/a"]),
        ("grep -rn x a", &[]),
        ("rg --files a", &["/r/a"]),
        ("rg -l x", &["/r"]),
        ("git -C /b ls-files *.py", &["/b"]),
        ("git grep -l x -- a", &["/r/a"]),
        ("git diff --name-only main", &["/r"]),
        ("git diff main", &[]),
    ];
    for (command, expected) in cases {
        let expected: Vec<_> = expected.iter().map(Path::new).collect();
        assert_eq!(effects(command).listed, expected, "{command}");
    }
}
