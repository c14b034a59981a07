//! What the tables of programs, wrappers and git subcommands say that a call writes.
#![cfg(test)]
#![cfg(unix)]

use std::path::Path;

use workdir_command::{Activity, Effects, Invocation, Word};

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
        ("perl -Mstrict -Ilib -ne print f", &[]),
        ("perl s.pl -i f", &[]),
        ("perl -0pi -e x f", &["/r/f"]),
        ("sed -Ei.safe x f", &["/r/f"]),
        ("sed x a/*.py -i", &["/r/a"]),
        ("sed x -- -i f", &[]),
        ("rsync -an a b", &[]),
        ("ln -s /b/c", &["/r/c"]),
        ("patch -d /b -p1", &["/b"]),
        ("patch a b", &["/r/a"]),
        ("patch --dry-run a b", &[]),
        ("tar xf - -C /b", &["/b"]),
        ("tar czf a.tgz -C /b c", &["/r/a.tgz"]),
        ("tar cf - a", &[]),
        ("unzip a -d b", &["/r/b"]),
        ("chmod 644 a", &["/r/a"]),
        ("chmod -x a", &["/r/a"]),
        ("dd if=a of=b", &["/r/b"]),
        ("gzip -c a", &[]),
        ("yq e -i .a f", &["/r/f"]),
        ("awk -i inplace x n=1 f", &["/r/f"]),
        ("ruff format -n", &["/r"]),
        ("npx -y prettier@3 --write a", &["/r/a"]),
        ("pnpm -C /b eslint --fix a", &["/b/a"]),
        ("uv run --project /b ruff format a", &["/r/a"]),
        ("python3 -m black -l 80 a", &["/r/a"]),
        ("find /b -name x -delete", &["/b"]),
        ("find /b -exec sed -i x {} +", &["/b"]),
        ("find /b -exec cp {} c ;", &["/r/c"]),
        ("fd x /b -x rm", &["/b"]),
        ("sed -i .bak s/a/b/ f", &["/r/f"]),
        ("sed -E -i .bak -e x f", &["/r/f"]),
        ("sed -e x -i .env f g", &["/r/.env", "/r/f", "/r/g"]),
        ("wget -nv URL", &["/r"]),
        ("wget -P /b URL", &["/b"]),
        ("wget -qO a URL", &["/r/a"]),
        ("wget -qO- URL", &[]),
        ("wget --spider URL", &[]),
        ("chmod +x a", &["/r/a"]),
        ("tar xzf a.tgz", &["/r"]),
        ("zip -r a.zip b", &["/r/a.zip"]),
        ("unzip -o a.zip", &["/r"]),
        ("gzip a", &["/r/a"]),
        ("black a", &["/r/a"]),
        ("ruff check --fix", &["/r"]),
        ("uvx ruff format a", &["/r/a"]),
        ("gofmt -w a", &["/r/a"]),
        ("rustfmt a.rs", &["/r/a.rs"]),
        ("clang-format -i a.c", &["/r/a.c"]),
        ("npm --prefix /b install", &["/b"]),
        ("cargo +nightly fmt --manifest-path /b/Cargo.toml", &["/b"]),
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

#[test]
fn each_call_has_its_activity() {
    let cases = [
        (Activity::Reads, "npm ls, npm run, cargo metadata, cargo fmt -- --check, rm --help"),
        (Activity::Reads, "npm i --dry-run, yarn --version, yarn -v, npx prettier --check ."),
        (Activity::Reads, "npm publish --dry-run, npm audit, cargo fmt --check, rsync -avn a b"),
        (Activity::Reads, "cargo update --dry-run, uv lock --check, uv sync --dry-run"),
        (Activity::Reads, "go mod tidy -diff, npx eslint --fix-dry-run a"),
        (Activity::ChangesPackage, "npm version patch, yarn, go mod tidy, uv sync, pixi add a"),
        (Activity::Builds, "npm run gen, make, cargo check, uv run pytest, npx tsc, pnpm lint"),
        (Activity::Other, "npm i -g a, pip install a, python a.py, cargo install a, ./a"),
    ];
    for (activity, commands) in cases {
        for command in commands.split(", ") {
            assert_eq!(effects(command).activity, activity, "{command}");
        }
    }
}

#[test]
fn a_link_is_spared_unless_a_slash_leads_through_it() {
    assert_eq!(effects("rm a b/").not_followed, [Path::new("/r/a")]);
    assert_eq!(effects("ln -sfn a b").not_followed, [Path::new("/r/b")]);
    assert!(effects("cp a b").not_followed.is_empty());
}

#[test]
fn a_copy_into_a_folder_names_the_entry() {
    let folder = tempfile::tempdir().unwrap();
    let call = Invocation::new(folder.path(), ["cp", "/b/c", "."]);
    assert_eq!(call.effects().written, [folder.path().join("c")]);
}

#[test]
fn a_listed_word_writes_its_folders_and_an_unknown_word_nothing() {
    let words = vec![Word::known("rm"), Word::unknown(), Word::listed(vec!["/b".into()])];
    assert_eq!(Invocation::wrapped(None, words).effects().written, [Path::new("/b")]);
}

#[test]
fn a_late_operand_counts_like_the_first() {
    let names: Vec<_> = (0..300).map(|number| format!("a{number}")).collect();
    let effects = effects(&format!("rm {} /b/c", names.join(" ")));
    let last = Path::new("/b/c");
    assert_eq!([effects.written.last().unwrap(), effects.removed.last().unwrap()], [last; 2]);
    assert!(effects.acts_on_link(last));
}
