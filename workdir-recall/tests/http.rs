//! The HTTP source, against a real socket on loopback.
// The recorded reply has Unix paths.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;
use tempfile::TempDir;
use workdir_core::{Answer, App, Checkout, Confidence, Engine, Locator, Request, Scan, Source};
use workdir_recall::{Options, Recall};

/// A real reply, whose most recently active repo is `tools/lint`.
const REPLY: &str = include_str!("data/reply.json");
const REPLIED_AT: u64 = 1_798_188_136;

/// Takes any folder named `api` for a checkout.
struct ApiOnly;

impl Locator for ApiOnly {
    fn holding(&self, path: &Path, _: &Request) -> Option<Checkout> {
        path.ancestors()
            .find(|folder| folder.ends_with("api"))
            .map(|root| Checkout::new(root, "git"))
    }

    fn under(&self, _: &Path, _: &Request) -> Scan {
        Scan::default()
    }
}

type Behaviour = Arc<dyn Fn(&str, TcpStream) + Send + Sync>;

struct World {
    _scratch: TempDir,
    home: PathBuf,
    options: Options,
    behaviour: Arc<Mutex<Behaviour>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl World {
    /// A home with the reply's repos, and a service that serves the reply and honours its ETag.
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let home = scratch.path().canonicalize().unwrap();
        for repo in ["infra", "api/src", "tools/lint", "api-docs", "web"] {
            fs::create_dir_all(home.join("projects/coilysiren").join(repo)).unwrap();
        }
        let reply = REPLY.replace("/home/u", home.to_str().unwrap());
        let healthy: Behaviour =
            Arc::new(move |request, stream| match request.contains("if-none-match: \"1\"") {
                true => respond(stream, "304 Not Modified", ""),
                false => respond(stream, "200 OK\r\netag: \"1\"", &reply),
            });
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut options = Options::default();
        options.url = Some(format!("http://{}", listener.local_addr().unwrap()));
        options.timeout = Duration::from_secs(30);
        let world = Self {
            _scratch: scratch,
            home,
            options,
            behaviour: Arc::new(Mutex::new(healthy)),
            requests: Arc::default(),
        };
        let (behaviour, requests) = (world.behaviour.clone(), world.requests.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request =
                    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                requests.lock().unwrap().push(request.clone());
                let behaviour = behaviour.lock().unwrap().clone();
                behaviour(&request, stream);
            }
        });
        world
    }

    fn serve(&self, behaviour: impl Fn(TcpStream) + Send + Sync + 'static) {
        *self.behaviour.lock().unwrap() = Arc::new(move |_, stream| behaviour(stream));
    }

    fn engine(&self) -> Engine {
        let recall = Recall::new(self.options.clone()).with_http();
        Engine::new(App::default(), Arc::new(ApiOnly)).with_signals([Arc::new(recall) as _])
    }

    fn ask(&self, folder: &str, seconds_later: u64) -> Answer {
        self.ask_with(&self.engine(), folder, seconds_later)
    }

    fn ask_with(&self, engine: &Engine, folder: &str, seconds_later: u64) -> Answer {
        let request = Request::new(self.home.join("projects/coilysiren").join(folder))
            .with_vars([("HOME", &self.home)])
            .with_now(UNIX_EPOCH + Duration::from_secs(REPLIED_AT + seconds_later));
        engine.resolve(&engine.context(&request))
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    fn cache(&self) -> PathBuf {
        fs::read_dir(self.home.join(".coily/recall")).unwrap().next().unwrap().unwrap().path()
    }

    #[track_caller]
    fn assert_unavailable(&self, because: &str) {
        for seconds_later in [0, 30] {
            let answer = self.ask("", seconds_later);
            let [warning] = answer.warnings() else { panic!("{answer:?}") };
            assert_eq!((answer.source(), warning.code()), (Source::CWD, "recall-unavailable"));
            assert!(warning.message().contains(because), "{warning}");
        }
        assert!(self.requests().len() <= 1, "the failure was not remembered");
    }
}

fn respond(mut stream: TcpStream, status: &str, body: &str) {
    let _ = write!(
        stream,
        "HTTP/1.1 {status}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
}

#[track_caller]
fn assert_lint(answer: &Answer, band: Confidence) {
    assert_eq!((answer.source(), answer.confidence()), (Source::RECALL, band), "{answer:?}");
    assert!(answer.at_least(band).unwrap().ends_with("tools/lint"));
}

#[test]
fn the_real_reply_names_the_last_active_repo() {
    let world = World::new();
    let answer = world.ask("", 0);
    assert_lint(&answer, Confidence::Medium);
    assert!(answer.candidates()[0].ends_with("web"));
    assert!(!answer.candidates().iter().any(|path| path.ends_with("old")), "its folder is gone");
    let request = &world.requests()[0];
    assert!(
        request.starts_with("GET /?author=me ") && request.contains("accept: application/json"),
        "{request}"
    );
    let cached = fs::read_to_string(world.cache()).unwrap();
    assert!(!cached.contains("dev@example.com") && !cached.contains("change 1"), "{cached}");
}

#[test]
fn a_commit_that_the_service_hides_counts_and_a_pull_does_not() {
    for (log, action, seconds, expected) in [
        ("logs", "commit: Mend it", REPLIED_AT - 1, "infra"),
        ("worktrees/fix/logs", "commit (amend): Mend it", REPLIED_AT - 1, "infra"),
        ("logs", "pull: Fast-forward", REPLIED_AT - 1, "tools/lint"),
        ("logs", "commit: From the future", REPLIED_AT + 86_400, "tools/lint"),
    ] {
        let world = World::new();
        let logs = world.home.join("projects/coilysiren/infra/.git").join(log);
        fs::create_dir_all(&logs).unwrap();
        let line = format!("0 1 A Dev <dev@work.example> {seconds} +0100\t{action}\n");
        fs::write(logs.join("HEAD"), line).unwrap();
        let answer = world.ask("", 0);
        assert!(answer.at_least(Confidence::Low).unwrap().ends_with(expected), "{answer:?}");
    }
}

#[test]
fn the_cache_is_used_then_revalidated_then_replaced() {
    let world = World::new();
    for seconds_later in [0, 59, 61, 90, 700] {
        assert_lint(&world.ask("", seconds_later), Confidence::Medium);
    }
    let revalidated: Vec<_> =
        world.requests().iter().map(|request| request.contains("if-none-match")).collect();
    assert_eq!(revalidated, [false, true, false]);
}

#[test]
fn a_checkout_reads_only_the_cache() {
    let world = World::new();
    assert_eq!(world.ask("api/src", 0).source(), Source::CWD);
    assert!(world.requests().is_empty());
    assert_lint(&world.ask("", 0), Confidence::Medium);
    assert!(world.ask("api/src", 9000).at_least(Confidence::Medium).unwrap().ends_with("api"));
    assert_eq!(world.requests().len(), 1);
}

#[test]
fn a_wrong_reply_is_one_remembered_warning() {
    let cases = [
        ("500 Oops", "", "status 500"),
        ("302 Found\r\nlocation: /elsewhere", "", "status 302"),
        ("304 Not Modified", "", "status 304"),
        ("200 OK", "<html>", "not a registry"),
        ("200 OK", &REPLY[..2000], "not a registry"),
        ("200 OK", r#"{"error": "locked"}"#, "error report"),
        ("200 OK", r#"{"repos": [], "last_scan": null}"#, "first scan"),
    ];
    for (status, body, because) in cases {
        let world = World::new();
        world.serve(move |stream| respond(stream, status, body));
        world.assert_unavailable(because);
    }
}

#[test]
fn a_reply_over_the_limit_is_refused() {
    for header in ["content-length: 40000000\r\n", ""] {
        let world = World::new();
        world.serve(move |mut stream| {
            let _ = write!(stream, "HTTP/1.1 200 OK\r\n{header}\r\n");
            let _ = stream.write_all(&vec![b' '; 40_000_000]);
        });
        world.assert_unavailable("32 MiB");
    }
}

#[test]
fn a_service_that_hangs_or_drips_meets_the_deadline() {
    let hang = |mut stream: TcpStream| drop(stream.read(&mut [0]));
    let drip = |mut stream: TcpStream| {
        let _ = write!(stream, "HTTP/1.1 200 OK\r\n\r\n");
        for _ in (0..2000).take_while(|_| stream.write_all(b" ").is_ok()) {
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    for behaviour in [hang, drip] {
        let mut world = World::new();
        world.options.timeout = Duration::from_millis(100);
        world.serve(behaviour);
        world.assert_unavailable("within the 100ms");
    }
}

#[test]
fn a_wrong_address_says_what_is_wrong() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let cases = [
        (format!("http://{closed}"), "refused"),
        (format!("https://{closed}"), "https is not supported"),
        ("junk".into(), "not an address"),
    ];
    for (url, because) in cases {
        let mut world = World::new();
        world.options.url = Some(url);
        world.assert_unavailable(because);
    }
}

#[test]
fn a_stale_cache_answers_low_and_outlives_a_first_scan() {
    for body in ["<html>", r#"{"repos": [], "last_scan": null}"#] {
        let world = World::new();
        assert_lint(&world.ask("", 0), Confidence::Medium);
        world.serve(move |stream| respond(stream, "200 OK", body));
        let answer = world.ask("", 100);
        assert_lint(&answer, Confidence::Low);
        assert_eq!(answer.warnings().len(), 1);
    }
}

#[test]
fn a_corrupt_or_unwritable_cache_costs_only_a_request() {
    let world = World::new();
    assert_lint(&world.ask("", 0), Confidence::Medium);
    fs::write(world.cache(), "{").unwrap();
    assert_lint(&world.ask("", 1), Confidence::Medium);
    fs::remove_dir_all(world.home.join(".coily")).unwrap();
    fs::write(world.home.join(".coily"), "").unwrap();
    assert!(world.ask("", 2).warnings().is_empty());
    assert_eq!(world.requests().len(), 3);
}

/// Every later release must open this file. Add a fixture for a new format; never edit this one.
#[test]
fn a_version_1_cache_opens_whole() {
    let world = World::new();
    assert_lint(&world.ask("", 0), Confidence::Medium);
    let cache = include_str!("data/cache-v1.json").replace("/home/u", world.home.to_str().unwrap());
    fs::write(world.cache(), cache).unwrap();
    let answer = world.ask("", 10);
    assert!(answer.at_least(Confidence::Medium).unwrap().ends_with("infra"));
    assert_eq!((answer.candidates().len(), world.requests().len()), (2, 1));
}

#[test]
fn it_works_inside_an_async_runtime() {
    let (world, runtime) =
        (World::new(), tokio::runtime::Builder::new_current_thread().build().unwrap());
    assert_lint(&runtime.block_on(async { world.ask("", 0) }), Confidence::Medium);
}

#[test]
fn a_sessions_list_of_repos_is_no_activity_and_a_rescan_is_low() {
    let world = World::new();
    let [web, infra] =
        ["web", "infra"].map(|name| world.home.join("projects/coilysiren").join(name));
    let reply = |commits| {
        let session = json!({
            "session": {"cwd": web, "started_at": REPLIED_AT - 60}, "repos": [[1, "infra", infra]],
        });
        json!({
            "repos": [{"path": infra}, {"path": web}], "recent_sessions": [session],
            "recent_commits": commits, "last_scan": 1,
        })
        .to_string()
    };
    let (rescanning, whole) =
        (reply(json!([])), reply(json!([{"commit": {"timestamp": 1}, "repo_path": infra}])));
    let steps = [
        (&rescanning, Confidence::Low),
        (&whole, Confidence::Medium),
        (&rescanning, Confidence::Low),
    ];
    for ((body, band), step) in steps.into_iter().zip(0..) {
        let body = body.clone();
        world.serve(move |stream| respond(stream, "200 OK", &body));
        let answer = world.ask("", step * 100);
        assert_eq!((answer.at_least(Confidence::Low).unwrap(), answer.confidence()), (&*web, band));
    }
}

#[test]
fn two_instances_do_not_share_what_they_have_loaded() {
    let world = World::new();
    let signals = [Options::default(), world.options.clone()]
        .map(|options| Arc::new(Recall::new(options).with_http()) as _);
    let engine = Engine::new(App::default(), Arc::new(ApiOnly)).with_signals(signals);
    let request = Request::new(world.home.join("projects/coilysiren"))
        .with_now(UNIX_EPOCH + Duration::from_secs(REPLIED_AT));
    assert_lint(&engine.resolve(&engine.context(&request)), Confidence::Medium);
}

#[test]
fn threads_share_one_request_and_a_checkout_does_not_wait_for_it() {
    for (is_healthy, has_cache) in [(true, true), (true, false), (false, true), (false, false)] {
        let world = World::new();
        if !has_cache {
            fs::write(world.home.join(".coily"), "").unwrap();
        }
        // The service holds its first reply between two meetings with this thread.
        let meeting = Arc::new(std::sync::Barrier::new(2));
        let (held, first) = (meeting.clone(), std::sync::Once::new());
        let reply = REPLY.replace("/home/u", world.home.to_str().unwrap());
        world.serve(move |stream| {
            first.call_once(|| {
                held.wait();
                held.wait();
            });
            respond(stream, if is_healthy { "200 OK" } else { "500 Oops" }, &reply);
        });
        let engine = world.engine();
        std::thread::scope(|scope| {
            let threads = [(); 16].map(|()| scope.spawn(|| world.ask_with(&engine, "", 0)));
            meeting.wait();
            let in_checkout = world.ask_with(&engine, "api/src", 0);
            meeting.wait();
            assert!(in_checkout.warnings().is_empty());
            for answer in threads.map(|thread| thread.join().unwrap()) {
                if is_healthy {
                    assert_lint(&answer, Confidence::Medium);
                } else {
                    assert!(answer.warnings()[0].message().contains("status 500"), "{answer:?}");
                }
            }
        });
        assert_eq!(world.requests().len(), 1);
        let _ = world.ask_with(&engine, "", 61);
        assert_eq!(world.requests().len(), 2, "the result outlived recall.cache_for");
    }
}
