//! Bash is the judge: wherever the reader names a folder or a word, the real shell must agree.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::prelude::*;
use tempfile::TempDir;
use workdir_command::Word;
use workdir_core::Request;
use workdir_shell::{self as shell, ReadError};

/// `top/a/a`, `top/b` and a stand-in `npm` that logs its argument and its folder.
struct Tree {
    _scratch: TempDir,
    home: PathBuf,
}

impl Tree {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        // Deep enough that no script can climb out of the scratch folder.
        let home = scratch.path().canonicalize().unwrap().join("1/".repeat(24));
        for folder in ["top/a/a", "top/b", "bin"] {
            fs::create_dir_all(home.join(folder)).unwrap();
        }
        let npm = home.join("bin/npm");
        fs::write(&npm, "#!/bin/sh\necho \"$1 $(pwd -P)\" >> \"$HOME/log\"\n").unwrap();
        fs::set_permissions(npm, fs::Permissions::from_mode(0o755)).unwrap();
        Self { _scratch: scratch, home }
    }

    /// Each npm call's argument and folder, as the reader has them.
    fn read(&self, text: &str) -> Result<Vec<(String, Option<PathBuf>)>, ReadError> {
        let request = Request::new("/").with_vars([("HOME", &self.home)]);
        let script = shell::read(text, &self.home.join("top"), &request)?;
        let calls = script.invocations().iter().filter(|call| call.program() == Some("npm"));
        let name = |words: &[Word]| words[0].as_str().unwrap().to_owned();
        Ok(calls.map(|call| (name(call.arguments()), call.folder().map(Path::to_owned))).collect())
    }

    fn run(&self, text: &str) -> String {
        let path =
            format!("{}:{}", self.home.join("bin").display(), std::env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.args(["-c", text]).env_clear().env("HOME", &self.home).env("PATH", path);
        // Reading the output to its end waits for background jobs too.
        bash.current_dir(self.home.join("top")).stdin(Stdio::null()).output().unwrap();
        fs::read_to_string(self.home.join("log")).unwrap_or_default()
    }
}

fn script() -> impl Strategy<Value = String> {
    let simple = prop::sample::select(vec![
        "npm @",
        "npm @",
        "npm @",
        "npm @",
        "cd a",
        "cd a",
        "cd b",
        "cd ..",
        "cd ../b",
        "cd nope",
        "cd -",
        "cd nope/..",
        "cd a b",
        "cd ~/top",
        "cd \"$D\"",
        "cd a*",
        "D=a",
        "D=b",
        "export D=b",
        "pushd a",
        "pushd nope",
        "popd",
        "true",
        "false",
        "test -d nope",
        "[ -d a ]",
        "[[ -d nope ]]",
        "(( 0 ))",
        "mkdir nope",
        "mkdir -p nope/a",
        "rmdir b",
        "env cd a",
        "command cd a",
        "nohup cd a",
        "eval 'cd a'",
        "bash -c 'cd a; npm @'",
        "env -C a npm @",
        "X=$(cd a)",
        "exit",
        "break",
        "continue",
        "f",
        "! cd nope",
        "! true",
    ]);
    let command = simple.prop_map(str::to_owned).prop_recursive(3, 12, 3, |inner| {
        let forms = vec![
            "%1; %2",
            "%1\n%2",
            "%1 && %2",
            "%1 && %2 && %3",
            "%1 || %2",
            "%1 && %2 || %3",
            "{ %1; } | { %2; }",
            "{ %1; }",
            "( %1 )",
            "{ %1; } | cat",
            "{ { %1; } & wait; }",
            "if %1; then %2; fi",
            "if %1; then %2; else %3; fi",
            "if %1; then %2; elif true; then %3; fi",
            "for i in 1 2; do %1; done",
            "for i in 1 2; do %1; %2; done",
            "case a in b) %1;; a) %2;; esac",
            "f() { cd a; }; %1",
        ];
        (prop::sample::select(forms), inner.clone(), inner.clone(), inner)
            .prop_map(|(form, a, b, c)| form.replace("%1", &a).replace("%2", &b).replace("%3", &c))
    });
    prop::collection::vec(command, 1..4).prop_map(|commands| {
        let text = commands.join("; ") + "; npm @";
        text.split('@')
            .zip(0..)
            .map(|(part, n)| if n == 0 { part.to_owned() } else { format!("n{n}{part}") })
            .collect()
    })
}

/// Arguments that are made of every kind of quote, escape and expansion, well formed or not.
fn arguments() -> impl Strategy<Value = String> {
    let pieces = vec![
        "a", "é", "/", "-", "#", " ", " ", "'", "\"", "\\", "\\\n", "'b c'", "\"b $A\"", "$'b'",
        "$\"b\"", "$A", "${A}", "$", "{", ",", "}", "{b,c}", "{1..2}", " ~/",
    ];
    prop::collection::vec(prop::sample::select(pieces), 1..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn wherever_the_reader_knows_the_words_bash_agrees(arguments in arguments()) {
        let text = format!("A=value; printf '<%s>' x {arguments} x");
        let mut bash = Command::new("bash");
        let output = bash.args(["-c", &text]).env_clear().env("HOME", "/h").output().unwrap();
        let request = Request::new("/").with_vars([("HOME", "/h")]);
        let script = shell::read(&text, Path::new("/"), &request);
        if output.status.success() {
            let script = script.unwrap();
            let words = script.invocations()[0].arguments()[1..].iter();
            let known: Option<String> =
                words.map(|word| Some(format!("<{}>", word.as_str()?))).collect();
            if let Some(known) = known {
                prop_assert_eq!(known, String::from_utf8(output.stdout).unwrap());
            }
        }
    }

    #[test]
    fn wherever_the_reader_names_a_folder_bash_agrees(text in script()) {
        let tree = Tree::new();
        let read = tree.read(&text).unwrap();
        for line in tree.run(&text).lines() {
            let (name, folder) = line.split_once(' ').unwrap();
            // A loop's call is listed once for each turn.
            let mut named = read.iter().filter(|call| call.0 == name).map(|call| &call.1);
            prop_assert!(
                named.any(|named| named.as_ref().is_none_or(|named| named == Path::new(folder))),
                "{} against {:?}",
                line,
                read
            );
        }
    }
}

#[test]
fn it_names_the_folder_wherever_that_is_certain() {
    let cases = [
        ("cd nope; npm i", "top"),
        ("ls; cd nope; npm i", "top"),
        ("cd nope || cd a; npm i", "a"),
        ("{ cd a; } | cat; npm i", "top"),
        ("env cd a; npm i", "top"),
        ("test -d b && cd a && npm i", "a"),
        ("mkdir -p new; cd new; npm i", "new"),
        ("if cd nope; then npm i; fi", "nope"),
        ("bash <<EOF\ncd a\nnpm i\nEOF", "a"),
        ("python3 - <<'PY' a >o\nnpm no\nPY\ncd a; npm i", "a"),
        ("cat <<A > a; cat <<B > b\nnpm no\nA\nnpm no\nB\nnpm i", "top"),
        ("echo | xargs -n 1 mise exec node@22 -- npm i", "top"),
        ("test -d nope && cd a; npm i", "?"),
        ("make; cd new; npm i", "?"),
        ("rm -r a; cd a; npm i", "?"),
        ("cd a*; npm i", "?"),
        ("source go.sh; npm i", "?"),
        (r"cd ..\b; npm i", "?"),
    ];
    let tree = Tree::new();
    for (text, expected) in cases {
        let [(_, folder)] = &tree.read(text).unwrap()[..] else { panic!("{text}") };
        let name = folder.as_ref().and_then(|folder| folder.file_name()?.to_str());
        assert_eq!(name.unwrap_or("?"), expected, "{text}");
    }
    for text in ["Set-Location a; npm i", "$env:A = 1; npm i"] {
        assert_eq!(tree.read(text), Err(ReadError::PowerShell), "{text}");
    }
}
