//! What the view of sessions costs.
#![cfg(test)]
#![cfg(feature = "agents")]

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use workdir_locator::FileSystem;
use workdir_signals::view::Query;
use workdir_signals::{Checkout, Locator, Request, Scan, Workdir};

struct Counting(FileSystem, Arc<AtomicUsize>);

impl Locator for Counting {
    fn holding(&self, path: &Path, request: &Request) -> Option<Checkout> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.holding(path, request)
    }

    fn under(&self, folder: &Path, request: &Request) -> Scan {
        self.0.under(folder, request)
    }
}

#[test]
fn each_removed_clone_of_one_remote_costs_a_few_looks() {
    const REMOVED: usize = 100;
    let scratch = tempfile::tempdir().unwrap();
    let home = workdir_core::paths::real(scratch.path());
    let request = Request::new(&home).with_vars([("HOME", &home)]);
    let write = |name: &str, text: &str| {
        fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
        fs::write(home.join(name), text).unwrap();
    };
    write("0/.git/HEAD", "ref: refs/heads/main\n");
    write("0/.git/objects/none", "");
    write("0/.git/refs/none", "");
    write("0/.git/config", "[remote \"origin\"]\nurl = https://git.test/acme/api\n");
    let (mut known, mut records) = (String::from("version: 1\n"), String::new());
    let now = workdir_core::time::to_millis(request.now());
    for number in 0..=REMOVED {
        let clone = home.join(number.to_string());
        known += &format!("{0}\t{0}\tgit.test/acme/api\t{now}\n", clone.display());
        let record =
            serde_json::json!({"type": "user", "sessionId": number.to_string(), "cwd": clone});
        records += &format!("{record}\n");
    }
    write(".coily/checkouts.tsv", &known);
    write(".claude/projects/p/s.jsonl", &records);

    let looks = Arc::new(AtomicUsize::new(0));
    let locator = Counting(FileSystem::new(Default::default()), Arc::clone(&looks));
    let workdir = Workdir::builder().locator(locator).build_for(&request).unwrap();
    let view = workdir.sessions(&request, &Query::default(), &|_, _| {}).unwrap();
    let filed = view.rows().iter().filter(|row| row.repo == Some(home.join("0")));
    assert_eq!(filed.count(), REMOVED + 1);
    assert!(looks.load(Ordering::Relaxed) < 10 * REMOVED, "{looks:?}");
}
