//! Running as root in another user's home.

use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};

use crate::hook::event;
use crate::sandbox::Sandbox;

const USER: u32 = 4321;

#[test]
fn what_root_makes_in_a_users_home_is_that_users() {
    let sandbox = Sandbox::new();
    if !rustix::process::geteuid().is_root()
        || chown(&sandbox.home, Some(USER), Some(USER)).is_err()
    {
        writeln!(std::io::stderr(), "skipping a test: it needs root").unwrap();
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));

    sandbox.finish(sandbox.command("", "explain").env("WORKDIR_RECALL_URL", url));
    for words in ["bind api", "setup fish", "setup pi"] {
        assert_eq!(sandbox.run("", words).code, 0);
    }
    sandbox.hook(event("SessionStart"));

    let mut made = Vec::new();
    let mut pending: Vec<_> = ["~/.coily", "~/.config", "~/.pi"].map(|n| sandbox.path(n)).into();
    while let Some(path) = pending.pop() {
        let metadata = path.metadata().unwrap();
        assert_eq!((metadata.uid(), metadata.gid()), (USER, USER), "{path:?}");
        pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        made.push(path.to_str().unwrap().to_owned());
    }
    for part in ["test.yaml", "test.lock", "checkouts.tsv", "hooks/claude", "recall/", "workdir.js"]
    {
        assert!(made.iter().any(|path| path.contains(part)), "{part} is not in {made:?}");
    }

    // What was already there keeps its owner.
    let lock = sandbox.path("~/.coily/session/locks/test.lock");
    chown(&lock, Some(0), Some(0)).unwrap();
    sandbox.run("", "bind web");
    assert_eq!(lock.metadata().unwrap().uid(), 0);
}
