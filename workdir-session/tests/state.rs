//! The state file and the rule that moves a session, through the public API.
#![cfg(test)]

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

#[cfg(unix)]
use proptest::prelude::*;
use tempfile::TempDir;
use workdir_core::{App, Checkout, Context, Engine, Locator, Request, Scan};
use workdir_session::{Evidence, Memory, Options, Sessions, StateError};

struct NoCheckouts;

impl Locator for NoCheckouts {
    fn holding(&self, _: &Path, _: &Request) -> Option<Checkout> {
        None
    }

    fn under(&self, _: &Path, _: &Request) -> Scan {
        Scan::default()
    }
}

struct World {
    home: TempDir,
    sessions: Sessions,
    engine: Engine,
}

impl World {
    fn new() -> Self {
        let sessions = Sessions::new(Options::default());
        let engine = Engine::new(App::default(), Arc::new(NoCheckouts))
            .with_signals([sessions.binding_signal()]);
        Self { home: TempDir::new().unwrap(), sessions, engine }
    }

    fn run<T>(
        &self,
        name: impl Into<OsString>,
        second: u64,
        action: impl FnOnce(&Context<'_>) -> T,
    ) -> T {
        let request = Request::new("/")
            .with_vars([("HOME", self.home.path())])
            .with_session(name)
            .with_now(time(second));
        action(&self.engine.context(&request))
    }

    fn visit(&self, name: &str, second: u64) -> Result<(), StateError> {
        self.run(name, second, |context| {
            self.sessions
                .record(context, &[Evidence::visit(self.home.path().join("api"), time(second))])
        })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(format!(".coily/session/{name}.yaml"))
    }

    fn warnings(&self, name: &str) -> Vec<&'static str> {
        self.run(name, 0, |context| {
            self.engine.resolve(context).warnings().iter().map(|warning| warning.code()).collect()
        })
    }
}

fn time(second: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(1_000_000_000 + second)
}

// Only there is any string of bytes a path.
#[cfg(unix)]
proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn state_survives_for_any_path_and_id(
        path in prop_oneof![any::<Vec<u8>>(), "\\PC*[ \n#:%\u{85}\u{feff}-]*".prop_map(String::into_bytes)],
        id in prop::collection::vec(any::<u8>(), 0..400),
    ) {
        use std::os::unix::ffi::OsStringExt;
        let world = World::new();
        let path = PathBuf::from(OsString::from_vec([b"/", &path[..]].concat()));
        let id = |last| OsString::from_vec([&id[..], &[last]].concat());
        world.run(id(b'a'), 0, |context| world.sessions.bind(context, &path)).unwrap();
        world
            .run(id(b'a'), 0, |context| {
                world.sessions.record(context, &[Evidence::visit(&path, time(5))])
            })
            .unwrap();

        let (answer, memory) = world.run(id(b'a'), 9, |context| {
            (world.engine.resolve(context), world.sessions.memory(context))
        });
        prop_assert_eq!(
            answer.at_least(workdir_core::Confidence::None).unwrap().as_os_str(),
            path.as_os_str()
        );
        prop_assert_eq!(memory.repos().collect::<Vec<_>>(), [(&*path, time(5))]);
        prop_assert_eq!(
            world.run(id(b'A'), 9, |context| world.sessions.memory(context)),
            Memory::default()
        );
    }
}

#[test]
fn the_band_follows_the_evidence() {
    // A letter is a repo; `.` reads it, `!` writes it, `@` visits it and `?` is a subagent's write.
    let cases = [
        ("a. a.", "a low"),
        ("a. a. a.", "a medium"),
        ("a! a.", "a medium"),
        ("a@ a.", "a medium"),
        ("a! b.", "b low"),
        ("a. a. b. a.", "a low"),
        ("a! b. a.", "a low"),
        ("a? a? a?", "a low"),
        ("a. b?", "a low"),
        ("a@ b?", "b low"),
        ("a? a? a.", "a low"),
    ];
    for (history, expected) in cases {
        let mut memory = Memory::default();
        for (repo, kind) in history.split(' ').map(|step| step.split_at(1)) {
            memory.fold(&match kind {
                "@" => Evidence::visit(repo, time(0)),
                "?" => Evidence::touch(repo, time(0), true).by_subagent(),
                _ => Evidence::touch(repo, time(0), kind == "!"),
            });
        }
        assert_eq!(
            format!(
                "{} {}",
                memory.repos().next().unwrap().0.display(),
                memory.band_with(Options::default().sticky_for)
            ),
            expected,
            "{history}"
        );
    }
}

#[test]
fn a_small_change_of_time_is_not_written() {
    let world = World::new();
    let written_after = |second| {
        world.visit("s", second).unwrap();
        fs::metadata(world.file("s")).unwrap().modified().unwrap()
    };
    assert_eq!([100, 159, 160, 0].map(written_after), [100, 100, 160, 0].map(time));
}

#[cfg(unix)]
#[test]
fn state_is_private() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let world = World::new();
    world.visit("s", 0).unwrap();
    assert_eq!(fs::metadata(world.file("s")).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(fs::metadata(world.file("s").parent().unwrap()).unwrap().mode() & 0o777, 0o700);
}

#[test]
fn a_corrupt_or_oversized_file_warns_and_is_replaced() {
    let world = World::new();
    world.visit("s", 0).unwrap();
    for text in ["}{".to_owned(), format!("version: 1\n#{}", "x".repeat(256 * 1024))] {
        fs::write(world.file("s"), text).unwrap();
        assert_eq!(world.warnings("s"), ["state-corrupt"]);
        world.visit("s", 0).unwrap();
        assert!(world.warnings("s").is_empty());
    }
}

#[test]
fn expired_state_is_swept_but_a_newer_format_is_left_alone() {
    let world = World::new();
    let (day, later) = (86_400, "version: 2\nshape: other\n");
    world.visit("old", 0).unwrap();
    world.visit("recent", day - 60).unwrap();
    fs::write(world.file("newer"), later).unwrap();
    fs::File::options()
        .write(true)
        .open(world.file("newer"))
        .unwrap()
        .set_modified(time(0))
        .unwrap();
    assert_eq!(world.warnings("newer"), ["state-newer"]);
    assert!(matches!(world.visit("newer", day), Err(StateError::Newer { .. })));
    assert_eq!(world.run("old", day, |context| world.sessions.memory(context)), Memory::default());

    world.visit("fresh", day).unwrap();
    assert_eq!(
        ["old", "recent", "fresh"].map(|name| world.file(name).exists()),
        [false, true, true]
    );
    assert_eq!(fs::read_to_string(world.file("newer")).unwrap(), later);
}

#[test]
fn a_held_lock_is_waited_for_only_so_long_and_by_no_other_session() {
    let world = World::new();
    world.visit("s", 0).unwrap();
    let lock = fs::File::open(world.file("s").with_file_name("locks/s.lock")).unwrap();
    lock.lock().unwrap();
    assert!(matches!(world.visit("s", 600), Err(StateError::Busy { .. })));
    world.visit("other", 600).unwrap();
}

#[cfg(unix)]
#[test]
fn a_lock_that_is_removed_while_others_wait_still_has_one_holder() {
    use std::sync::atomic::{AtomicBool, Ordering};

    let world = World::new();
    let (path, is_held) = (world.file("shared"), AtomicBool::new(false));
    let take_turns = |context: &Context<'_>| {
        for _ in 0..10 {
            let lock = workdir_session::LockedFile::take(&path, context).unwrap();
            assert!(!is_held.swap(true, Ordering::SeqCst));
            std::thread::sleep(Duration::from_millis(2));
            is_held.store(false, Ordering::SeqCst);
            lock.remove();
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| world.run("shared", 0, take_turns));
        }
    });
}
