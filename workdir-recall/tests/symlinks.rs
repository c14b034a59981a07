//! A reply whose paths lead through symlinks.
#![cfg(test)]
#![cfg(unix)]

use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;
use workdir_core::Request;
use workdir_recall::Registry;

#[test]
fn a_session_behind_a_symlink_counts_for_its_repo() {
    let scratch = tempfile::tempdir().unwrap();
    let top = scratch.path().canonicalize().unwrap();
    std::fs::create_dir_all(top.join("api/src")).unwrap();
    std::os::unix::fs::symlink("api", top.join("link")).unwrap();
    let reply = json!({
        "repos": [{"path": top.join("api")}],
        "recent_sessions": [{"session": {"cwd": top.join("link/src"), "ended_at": 1000}}],
    });
    let registry = Registry::parse(reply.to_string().as_bytes(), &Request::new(&top)).unwrap();
    assert_eq!(registry.entries()[0].last_active(), Some(UNIX_EPOCH + Duration::from_secs(1000)));
}
