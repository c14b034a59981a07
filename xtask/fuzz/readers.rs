//! Fuzzes the reader that `$READER` names, through to what is done with its result.
#![no_main]

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use tempfile::TempDir;
use workdir_recall::Registry;
use workdir_signals::agents::{Agent, Payload};
use workdir_signals::setup::{Action, Installer};
use workdir_signals::view::Query;
use workdir_signals::{Guard, Request, Workdir};

static WORLD: LazyLock<(TempDir, Request, Workdir)> = LazyLock::new(|| {
    let home = TempDir::new().unwrap();
    for folder in
        ["api/.hg", "web/.hg", "git/.git/objects", "git/.git/refs", ".coily/session", ".gemini"]
    {
        fs::create_dir_all(home.path().join(folder)).unwrap();
    }
    fs::write(home.path().join("web/package.json"), "{}").unwrap();
    fs::write(home.path().join("git/.git/HEAD"), "ref: refs/heads/main").unwrap();
    let request = Request::new(home.path()).with_vars([("HOME", home.path())]).with_session("fuzz");
    let workdir = Workdir::builder().build_for(&request).unwrap();
    (home, request, workdir)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (home, request, workdir) = &*WORLD;
    let write = |name: &str| {
        let path = home.path().join(name);
        fs::write(&path, bytes).map(|()| path).unwrap()
    };
    let view = |name| {
        let mut query = Query::default();
        (query.from, query.titles) = (vec![write(name)], true);
        serde_json::to_string(workdir.sessions(request, &query, &|_, _| {}).unwrap().rows())
            .unwrap();
    };
    match std::env::var("READER").as_deref() {
        Ok("shell") => {
            let request = request.clone().at("api").command(std::ffi::OsStr::from_bytes(bytes));
            serde_json::to_string(&workdir.resolve(&request)).unwrap();
        }
        Ok("payload") => {
            if let Ok(payload) = Payload::read_from(None, bytes, request) {
                workdir
                    .hook(request, &payload, Guard::On)
                    .reply
                    .map(|reply| payload.output_for(Some(&reply), None));
                workdir.observe(request, &payload).to_xml();
            }
        }
        Ok("transcript") => view("t.jsonl"),
        Ok("zst") => view("t.jsonl.zst"),
        Ok("known") => {
            write(".coily/checkouts.tsv");
            serde_json::to_string(&workdir.repos(request).repos).unwrap();
        }
        Ok("git") => {
            write("git/.git/config");
            serde_json::to_string(&workdir.resolve(&request.clone().at("git"))).unwrap();
        }
        // Whatever `setup` accepts, it can read again and undo.
        Ok("settings") => {
            write(".gemini/settings.json");
            let edit =
                |action| Installer::new(workdir.app(), request).edit_agent(Agent::Gemini, action);
            if let Ok(install) = edit(Action::Install { guard: None }) {
                fs::write(install.path(), install.result()).unwrap();
                assert!(!edit(Action::Install { guard: None }).unwrap().is_change());
                edit(Action::Remove).unwrap();
            }
        }
        Ok("state") => {
            write(".coily/session/fuzz.yaml");
            serde_json::to_string(&(workdir.focus(request), workdir.repos(request).repos)).unwrap();
            let _ = workdir.detect(&request.clone().at("api"));
        }
        Ok("registry") => drop(
            Registry::parse(bytes, request).map(|registry| registry.under(request.cwd()).len()),
        ),
        Ok("config") => {
            write(".coily/workdir.toml");
            let _ = Workdir::builder().build_for(request);
            Workdir::builder().tolerate_bad_config().build_for(request).unwrap();
        }
        _ => panic!("set READER to the name of one of the readers above"),
    }
});
