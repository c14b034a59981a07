//! A hostile machine: odd names, no home, no rights, and writers that race or die.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::sandbox::{BINARY, Sandbox};

#[test]
fn without_a_home_only_bind_fails() {
    let sandbox = Sandbox::new();
    let run = |words| sandbox.finish(sandbox.command("api", words).env_remove("HOME"));
    run("--name").assert_prints("api\n");
    run("bind").assert_fails(3, "set HOME or WORKDIR_HOME");
    assert_eq!(
        ["unbind", "touch x", "explain", "repos", "sessions"].map(|words| run(words).code),
        [0; 5]
    );
}

#[test]
fn with_a_read_only_home_only_bind_fails() {
    let sandbox = Sandbox::new();
    // Root writes anywhere, so it runs a copy of the binary as another user.
    let copy = sandbox.path("~/workdir");
    assert!(Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success());
    let set_mode =
        |path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    sandbox.write("~/.gitconfig", "[safe]\ndirectory = *");
    set_mode(sandbox.home.parent().unwrap(), 0o755);
    set_mode(&sandbox.home, 0o555);
    let run = |words: &str| {
        let mut command = sandbox.program(&copy, "api");
        if rustix::process::geteuid().is_root() {
            command.uid(65_534);
        }
        sandbox.finish(command.args(words.split(' ')))
    };
    run("--name").assert_prints("api\n");
    run("bind").assert_fails(3, "COILY_PRIMARY_DIR");
    assert_eq!(["unbind", "touch x", "bind --export"].map(|words| run(words).code), [0; 3]);
    set_mode(&sandbox.home, 0o755);
}

#[test]
fn a_write_that_fails_keeps_the_old_state() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind web");
    let with_no_room = |words| {
        sandbox.finish(
            sandbox
                .program("sh", "web")
                .args(["-c", &format!("trap '' XFSZ; ulimit -f 0; workdir {words}")]),
        )
    };
    with_no_room("bind api").assert_fails(3, "cannot write");
    let answer = with_no_room("--json");
    assert_eq!(
        (&*answer.answer(), answer.json()["warnings"][0]["code"].as_str()),
        ("web binding high", Some("state-not-saved"))
    );
}

#[test]
fn a_deleted_folder_is_found_by_pwd() {
    let sandbox = Sandbox::new();
    let run = |ask| {
        sandbox.finish(
            sandbox
                .program("sh", "api")
                .args(["-c", &format!("mkdir x && cd x && rmdir ../x && {ask}")]),
        )
    };
    assert_eq!(run("export PWD; workdir --json").answer(), "api git low");
    assert_eq!(run("env -u PWD workdir --json").answer(), " cwd none");
}

/// macOS has no such names.
#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_exact_except_in_json() {
    use std::os::unix::ffi::OsStrExt;
    let (sandbox, name) = (Sandbox::new(), std::ffi::OsStr::from_bytes(b"caf\xe9"));
    sandbox.repo(name);
    sandbox.finish(sandbox.command("", "bind").arg(name));
    assert_eq!(sandbox.command("", "--name").output().unwrap().stdout, b"caf\xe9\n");
    let answer = sandbox.run("", "--json");
    assert_eq!(
        (&*answer.answer(), answer.json()["warnings"][0]["code"].as_str()),
        ("caf\u{fffd} binding none", Some("path-not-utf8"))
    );
}

#[test]
fn messages_do_not_pass_on_escape_codes() {
    let sandbox = Sandbox::new();
    sandbox.repo("~/solo/a\x1b[2Jb");
    sandbox.write("~/solo/a\x1b[2Jb/package.json", "{}");
    for ran in ["", "explain", "bind x", "-- npm i"].map(|words| sandbox.run("~/solo", words)) {
        let shown = ran.out + &ran.err;
        assert!(shown.contains("[2Jb") && !shown.contains('\x1b'), "{shown:?}");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = Sandbox::new();
    for words in ["", "repos", "explain", "--json", "completions zsh", "--help"] {
        let (_, writer) = std::io::pipe().unwrap();
        sandbox.finish(sandbox.command("api", words).stdout(writer)).assert_prints("");
    }
}

#[test]
fn sixteen_parallel_writers_lose_nothing() {
    let sandbox = Sandbox::new();
    (0..7).for_each(|number| sandbox.repo(format!("r{number}")));
    for round in 0..4 {
        let words = (0..16).map(|writer| match writer {
            7 => format!("--session {round} bind web"),
            ..7 => format!("--session {round} touch r{writer}"),
            _ => format!("--session {round}-{writer} bind api"),
        });
        let writers: Vec<_> = words
            .map(|words| sandbox.command("", &words).stdout(Stdio::null()).spawn().unwrap())
            .collect();
        let succeeded: Vec<_> =
            writers.into_iter().map(|mut writer| writer.wait().unwrap().success()).collect();
        assert_eq!(
            sandbox.run("", &format!("--session {round} --json")).answer(),
            "web binding high"
        );
        assert!(succeeded[7..].iter().all(|bound| *bound));
        assert_eq!(
            sandbox.run("", &format!("--session {round}-15 --json")).answer(),
            "api binding high"
        );
        // On a slow disk a touch may give up waiting, but then it says so.
        let kept = sandbox.read(&format!("~/.coily/session/{round}.yaml")).matches("  by:").count();
        assert_eq!(kept, succeeded[..7].iter().filter(|touched| **touched).count());
    }
}

#[test]
fn a_killed_writer_leaves_the_old_state_or_the_new() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api");
    for step in 0..100 {
        let mut writer = sandbox
            .command("", ["bind web", "bind api"][step % 2])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(step as u64 * 120));
        writer.kill().and_then(|()| writer.wait()).unwrap();
        let ran = sandbox.run("", "--name");
        assert!(["api\n", "web\n"].contains(&&*ran.out) && ran.err.is_empty(), "{ran:?}");
    }
    assert_eq!(sandbox.run("", "bind web").code, 0);
}

#[test]
fn a_fifo_in_place_of_a_file_is_a_warning_and_no_hang() {
    let files =
        ["api/.git/commondir", "~/.coily/session/locks/test.lock", "~/.coily/checkouts.tsv"];
    for file in files {
        let sandbox = Sandbox::new();
        fs::create_dir_all(sandbox.path(file).parent().unwrap()).unwrap();
        assert!(Command::new("mkfifo").arg(sandbox.path(file)).status().unwrap().success());
        assert!(sandbox.run("api", "--json").json()["warnings"][0].is_object(), "{file}");
    }
}

#[test]
fn memory_that_has_missed_a_write_is_low() {
    let sandbox = Sandbox::new();
    sandbox.run("api", "");
    sandbox.finish(sandbox.program("sh", "web").args(["-c", "trap '' XFSZ; ulimit -f 0; workdir"]));
    assert_eq!(sandbox.run("", "--json").answer(), "api sticky low");
    sandbox.run("web", "");
    assert_eq!(sandbox.run("", "--json").answer(), "web sticky medium");
}
