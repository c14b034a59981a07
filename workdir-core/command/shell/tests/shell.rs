//! The shell reader.
#![cfg(test)]
#![cfg(unix)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use workdir_core::Request;
use workdir_core::quoting::quote;
use workdir_shell::{self as shell, ReadError, Script};

fn request() -> Request {
    Request::new("/").with_vars([("HOME", "/no/u"), ("OUTER", "outer")])
}

fn read(text: impl AsRef<OsStr>) -> Result<Script, ReadError> {
    shell::read(text, Path::new("/r"), &request())
}

/// Each npm call as its folder and arguments, with `?` for what is unknown.
fn npm_calls(text: &str) -> String {
    let script = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    let calls = script.invocations().iter().filter(|call| call.program() == Some("npm"));
    let calls = calls.map(|call| {
        let folder = call.folder().and_then(Path::to_str);
        let words = [folder].into_iter().chain(call.arguments().iter().map(|word| word.as_str()));
        words.map(|word| word.unwrap_or("?")).collect::<Vec<_>>().join(" ")
    });
    calls.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(npm_calls(text), *expected, "{text}");
    }
}

#[test]
fn follows_the_folder() {
    check(&[
        ("cd a && npm i; cd ../b; npm t", "/r/a i; /r/b t"),
        ("(cd a && npm i); npm t", "/r/a i; /r t"),
        ("{ cd a; }; npm i", "/r/a i"),
        ("cd a || exit 1; npm i", "/r/a i"),
        ("cd a && cd - && npm i", "/r i"),
        (
            "cd; npm i; cd ~/x; npm t; cd -P -- \"$HOME/y\"; npm ls",
            "/no/u i; /no/u/x t; /no/u/y ls",
        ),
        ("pushd a >/dev/null && npm i && popd && npm t", "/r/a i; /r t"),
        ("cd a | cat; cd b && x & npm i", "/r i"),
        ("cd a &&\n  npm i", "/r/a i"),
        ("D=a; cd \"$D/b\" && npm i", "/r/a/b i"),
        ("bash -euo pipefail -lc 'cd a; npm i'; npm t", "/r/a i; /r t"),
        ("eval 'cd a'; npm i", "/r/a i"),
        ("X=$(cd a; npm ls); npm i", "/r/a ls; /r i"),
        ("if cd a; then npm i; fi", "/r/a i"),
        ("cd a\r\nnpm i\r\n", "/r/a i"),
    ]);
}

#[test]
fn says_what_it_cannot_work_out() {
    check(&[
        ("cd \"$X\" && npm i", "? i"),
        ("cd $(mktemp -d); cd a; npm i; cd /b; npm t", "? i; /b t"),
        ("if x; then cd a; else npm t; fi; npm i", "? t; ? i"),
        ("x || cd a; npm i", "? i"),
        ("d=a; for d in b c; do (cd $d; npm i); done; npm t", "/r/b i; /r/c i; /r t"),
        ("f() { cd a; npm t; }; npm ls; f; npm i", "/r ls; ? i"),
        ("npm $VERB {a,b} ~who", "/r ? a b ?"),
        ("F='-g x'; npm i ${F}y", "/r i ?"),
    ]);
}

#[test]
fn takes_wrappers_off() {
    check(&[
        ("sudo -Eu me env -u X A=1 timeout -s KILL 5 nice -n 3 npm i", "/r i"),
        ("time -p env --chdir=a ./bin/npm i", "/r/a i"),
        ("time (cd a; npm i); time { npm t; }", "/r/a i; /r t"),
        ("command -v npm; sudo -i npm i", ""),
    ]);
}

#[test]
fn a_command_keeps_its_words_around_redirections_and_line_ends() {
    check(&[
        ("cd a && npm >log install -g 2>&1", "/r/a install -g"),
        (">log npm <<<x i", "/r i"),
        ("cat <<E >f && npm t\nnpm no\nE\nnpm i", "/r t; /r i"),
        ("a | b\nc | d | e\nnpm i && g > x", "/r i"),
        ("npm \\\n ins\\\ntall", "/r install"),
        ("if x; then\\\n npm i; fi", "/r i"),
        ("npm i - <<E\nE", "/r i -"),
        ("npm i {fd}>log 3<>file 4>&- &>>all t", "/r i t"),
        ("npm i \"a b\"'c'\\ d é \"\\$x $HOME\"", "/r i a bc d é $x /no/u"),
    ]);
}

#[test]
fn finds_commands_in_every_kind_of_group() {
    check(&[
        ("case $(npm a) in (x|@(y|z)) npm b;& *) ;; esac; npm c", "/r a; /r b; /r c"),
        ("until npm a; do npm b; done; select x; do npm c; done", "/r a; /r b; /r c"),
        ("for ((i = $(npm a); i < 2; i++)) { npm b; }", "/r a; /r b"),
        (
            "function f { npm no; }; function g() (npm no); function i (npm no); h ( )\n{ npm no; }",
            "",
        ),
        ("[[ ( -f $(npm a) ) && x =~ ^(#|y)$ ]] && npm b", "/r a; /r b"),
        ("((npm a) ); echo $((npm b) ) $((1 + ($(npm c))))", "/r a; /r b; /r c"),
        ("A=(x $(npm a)) B[$(npm b)]=${C:-\"$(npm c '}')\"}", "/r a; /r b; /r c }"),
        ("echo `echo \\`npm a\\``; echo `(`; npm b", "/r a; /r b"),
        ("echo \"$(case x in x) npm a;; esac # )\n)\"", "/r a"),
        ("x \"$(cat <<'E'\nit's )\nE\n)\" $(cat <<E\nnpm no\nE); npm a", "/r a"),
        ("cat <<-E\n E\nnpm no\n\tE\r\nnpm a; cat <<E\nnpm no", "/r a"),
    ]);
}

#[test]
fn a_variable_that_is_changed_in_part_or_by_a_sum_is_unknown() {
    check(&[
        ("A=x; A+=y; npm $A", "/r ?"),
        ("A=x; A[0]=y; npm $A", "/r ?"),
        ("A=1; B=1; ((A++)); npm $A $B", "/r ? 1"),
        ("npm {1..3} {a,b}$X {u}..HEAD {}", "/r ? ? {u}..HEAD {}"),
    ]);
}

#[test]
fn quoted_text_is_data() {
    check(&[("echo \"npm i\" 'npm i' npm i # npm i", ""), ("cat <<'E'\nnpm i\nE", "")]);
}

#[test]
fn takes_off_locks_schedulers_and_secret_stores() {
    check(&[
        ("rtk npm i; rtk proxy npm t", "/r i; /r t"),
        ("flock -w 5 lock chronic unbuffer taskset -c 0 chrt -f 1 npm i", "/r i"),
        ("dotenv -e .env -- op run --env-file x -- doppler run -- npm i", "/r i"),
        ("nix develop .#ci -c npm i -g; nix shell npm; taskset -p 1 npm", "/r i -g"),
    ]);
}

#[test]
fn an_unquoted_here_document_runs_its_substitutions() {
    check(&[
        (
            "cat <<E\n  $(cd a; npm i ')') `npm t` \\$(npm no) $((1))\nE\nnpm ls",
            "/r/a i ); /r t; /r ls",
        ),
        ("cat <<E x >f\n$(npm i)\nE", "/r i"),
        ("cat <<'E'\n$(npm i)\nE\ncat <<\\E\n`npm i`\nE", ""),
    ]);
}

#[test]
fn keeps_the_whole_statements_before_the_trouble() {
    let deep = format!("npm i; f() {{ npm t; {}x{}; }}", "( ".repeat(99), " )".repeat(99));
    for (text, kept) in [
        ("npm i\nls (a|b)", 1),
        ("npm i; npm t; echo 'open\nnpm no\n", 2),
        ("f() {\nnpm i\nls (a|b)\n}", 0),
        ("npm i \\\n (a|b)", 0),
        ("cat <<E\nnpm i\nE\nls (a|b)", 0),
        ("npm i; Set-Location a", 0),
        (&deep, 1),
    ] {
        let script = shell::read_past_partly(text, Path::new("/r"), &request());
        let calls = script.invocations().iter().filter(|call| call.program() == Some("npm"));
        assert_eq!(calls.count(), kept, "{text}");
        assert!(script.unread().is_some() && read(text).is_err(), "{text}");
    }
}

#[track_caller]
fn check_listed(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let script = read(text).unwrap();
        let rm = script.invocations().iter().find(|call| call.program() == Some("rm")).unwrap();
        let folders = rm.arguments().iter().flat_map(|word| word.listed_in());
        let folders: Vec<_> = folders.map(|folder| folder.to_str().unwrap()).collect();
        assert_eq!(folders.join(" "), *expected, "{text}");
    }
}

#[test]
fn a_name_from_a_listing_keeps_its_folder() {
    check_listed(&[
        ("find a | sort -u | grep -v x | head -n 3 | tr '\\n' '\\0' | xargs -0 rm", "/r/a"),
        ("find a | xargs -I{} rm {}.bak /other/{} x{}", "/r/a /other"),
        ("find a -print0 | while IFS= read -r -d '' f; do rm \"$f\"; done", "/r/a"),
        ("while read f; do rm $f; done < <(find a)", "/r/a"),
        ("F=$(find a); rm $F `find b` \"$(find c | head -1)\"", "/r/a /r/b /r/c"),
        ("for f in $(find a); do rm $f; done", "/r/a"),
        ("find a | sed s/a/b/ | xargs rm", ""),
        ("find a | grep x names | xargs rm", ""),
        ("find a | xargs rm <names", ""),
        ("find a; xargs rm", ""),
        ("ls /usr | xargs rm", ""),
        ("ls /usr | xargs -I{} rm /usr/{}", "/usr"),
        ("ls a/*.py | xargs rm", "/r/a"),
        ("rm $(cd a; find .) $(basename $(find b))", ""),
        ("git -C a ls-files | xargs rm", ""),
    ]);
}

#[test]
fn a_name_from_a_pattern_keeps_its_folder() {
    check_listed(&[
        ("for f in a/*.py; do rm $f \"$f.bak\" \"${f%.py}.c\"; done", "/r/a /r/a /r/a"),
        ("for f in *.py /b/*; do rm \"$f\"; done", "/r /b"),
        ("for f in a/*; do rm /other/$f x$f \"${f##*/}\" $f/../..; done", "/other"),
        ("for f in a/*; do (cd /b; rm $f); done", ""),
        ("for f in /a/*; do (cd /b; rm $f); done", "/a"),
        ("for f in a 'b/*'; do rm $f /other/$X; done", ""),
    ]);
}

#[test]
fn a_call_sees_exported_variables_only() {
    let value = |text: &str, name| {
        let call = read(text).unwrap().invocations().last().unwrap().clone();
        call.var(name, &request()).map(|word| word.as_str().unwrap_or("?").to_owned())
    };
    assert_eq!(value("A=1 x", "A").as_deref(), Some("1"));
    assert_eq!(value("export A=1; x", "A").as_deref(), Some("1"));
    assert_eq!(value("A=1; export A; bash -c x", "A").as_deref(), Some("1"));
    assert_eq!(value("A=$B x", "A").as_deref(), Some("?"));
    assert_eq!(value("x", "OUTER").as_deref(), Some("outer"));
    for (text, name) in
        [("A=1; x", "A"), ("A=1 y; x", "A"), ("unset OUTER; x", "OUTER"), ("env -i x", "OUTER")]
    {
        assert_eq!(value(text, name), None, "{text}");
    }
}

#[test]
fn redirections_belong_to_their_command() {
    let script = read("cd a && sort <in >>out 2>&1 | uniq").unwrap();
    let [cd, sort, uniq] = script.invocations() else { panic!("{script:?}") };
    assert!(cd.writes().is_empty() && !cd.is_piped() && uniq.is_piped());
    assert_eq!(sort.reads(), [Path::new("/r/a/in")]);
    assert_eq!(sort.writes(), [Path::new("/r/a/out")]);
}

#[test]
fn refuses_what_would_be_slow() {
    let nested =
        |open: &str, close: &str| format!("{}npm i{}", open.repeat(20_000), close.repeat(20_000));
    for text in [
        nested("( ", " )"),
        nested("{ ", "; }"),
        nested("$(", ")"),
        nested("${A:-", "}"),
        format!("echo {}x{}", "$((".repeat(30), ") )".repeat(30)),
        "A=1;".repeat(60_000),
        "eval ".repeat(700) + "x",
    ] {
        assert_eq!(read(text), Err(ReadError::TooIntricate));
    }
    assert_eq!(read("x".repeat(256 * 1024 + 1)), Err(ReadError::TooLong));
    assert_eq!(read("npm i 'open"), Err(ReadError::Syntax));
    assert_eq!(npm_calls(&format!("A=x; {}npm $A", "A=$A$A; ".repeat(100))), "/r ?");
    assert_eq!(npm_calls(&format!("{}npm i", "true && ".repeat(1000))), "/r i");
}

#[test]
fn a_high_code_point_after_a_brace_is_a_word() {
    assert_eq!(npm_calls("npm {\u{10ffff}"), "/r {\u{10ffff}");
}

fn shell_like() -> impl Strategy<Value = String> {
    let pieces = "npm i cd a .. - ( ) { } $( ` ' \" \\ $ ${ ; && || | & > < << E >& = A if then \
                  fi for do done case esac [[ ]] bash -c eval sudo env ~ # é";
    let pieces: Vec<_> = pieces.split(' ').chain([" "; 20]).chain(["\n"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_gives_an_error_or_absolute_folders(
        text in prop_oneof![shell_like().prop_map(String::into_bytes), any::<Vec<u8>>()],
    ) {
        if let Ok(script) = read(OsStr::from_bytes(&text)) {
            prop_assert!(
                script.invocations().iter().all(|call| call.folder().is_none_or(Path::is_absolute))
            );
        }
    }

    #[test]
    fn quoting_makes_any_text_one_argument(text in shell_like()) {
        let line = [b"echo ", &quote(text.as_bytes())[..]].concat();
        let script = read(OsStr::from_bytes(&line)).unwrap();
        let words: Vec<_> = script
            .invocations()
            .iter()
            .flat_map(|call| call.words())
            .map(|word| word.as_str())
            .collect();
        prop_assert_eq!(words, [Some("echo"), Some(&*text)]);
    }
}

#[test]
fn pwd_prints_the_folder_unless_it_is_a_fallback() {
    check(&[
        ("R=$(pwd); cd a; cd \"$R/b\"; npm i", "/r/b i"),
        ("npm i \"$(cd a && pwd)\"", "/r i /r/a"),
        ("npm i \"$(cd \"$X\" && pwd)\"", "/r i ?"),
        ("npm i \"$(top || pwd)\" \"$(pwd -P)\"", "/r i ? ?"),
    ]);
}

#[test]
fn an_unquoted_variable_is_split_into_its_words() {
    check(&[
        ("R=' a  b'; for d in $R; do npm -C $d i; done", "/r -C a i; /r -C b i"),
        ("A='--prefix ui'; npm ci $A x$A", "/r ci --prefix ui ?"),
        ("IFS=,; A='a b,c'; npm i $A", "/r i ?"),
    ]);
}

#[test]
fn an_extended_pattern_is_an_unknown_word() {
    check(&[("shopt -s extglob\nnpm rm a/!(src|b).js x; npm i", "/r rm ? x; /r i")]);
}
