//! Fuzzes the reader that `$READER` names, through to what is done with its result.
#![no_main]

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use tempfile::TempDir;
use workdir_signals::agents::{Payload, read_transcript};
use workdir_signals::recall::Registry;
use workdir_signals::{Config, Guard, Request, Workdir};

static WORLD: LazyLock<(TempDir, Request, Workdir)> = LazyLock::new(|| {
    let home = TempDir::new().unwrap();
    for folder in ["api/.hg", "web/.hg", ".coily/session"] {
        fs::create_dir_all(home.path().join(folder)).unwrap();
    }
    fs::write(home.path().join("web/package.json"), "{}").unwrap();
    let request = Request::new(home.path()).with_vars([("HOME", home.path())]).with_session("fuzz");
    let workdir = Workdir::builder().build_for(&request).unwrap();
    (home, request, workdir)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (home, request, workdir) = &*WORLD;
    match std::env::var("READER").as_deref() {
        Ok("shell") => {
            let request = request.clone().at("api").command(std::ffi::OsStr::from_bytes(bytes));
            serde_json::to_string(&workdir.resolve(&request)).unwrap();
        }
        Ok("payload") => {
            if let Ok(payload) = Payload::read(bytes, request) {
                workdir
                    .hook(request, &payload, Guard::On)
                    .reply
                    .map(|reply| reply.to_json(&payload));
                workdir.observe(request, &payload).to_xml();
            }
        }
        Ok("transcript") => {
            read_transcript(bytes, |entry| drop(entry.call.map(|call| call.targets(request))))
                .unwrap();
        }
        Ok("state") => {
            fs::write(home.path().join(".coily/session/fuzz.yaml"), bytes).unwrap();
            serde_json::to_string(&(workdir.focus(request), workdir.repos(request).repos)).unwrap();
            let _ = workdir.detect(&request.clone().at("api"));
        }
        Ok("registry") => drop(
            Registry::parse(bytes, request).map(|registry| registry.under(request.cwd()).len()),
        ),
        Ok("config") => drop(Config::parse(bytes, home.path())),
        _ => panic!("set READER to shell, payload, transcript, state, registry or config"),
    }
});
