//! The cost of one resolve in the library: `cargo xtask bench library`.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::time::{Duration, Instant};

use workdir_signals::{Request, Source, Workdir};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 100;

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let home = scratch.path().canonicalize()?;
    for folder in ["org/r0/.git/objects", "org/r0/.git/refs", "org/r0/src"] {
        fs::create_dir_all(home.join(folder))?;
    }
    fs::write(home.join("org/r0/.git/HEAD"), "ref: refs/heads/main\n")?;
    fs::write(home.join("org/r0/.git/config"), "[core]\n\tbare = false\n")?;
    let plain = Request::new(home.join("org/r0/src"))
        .with_vars([("HOME", &home)])
        .with_pid(std::process::id());
    let workdir = Workdir::builder().recall_http().build_for(&plain)?;

    let _ = workdir.detect(&plain);
    let stateless = plain.clone().with_vars([("WORKDIR_HOME", home.join("none"))]);
    let mut cases = vec![
        ("in a repo".to_owned(), plain.clone()),
        ("in a repo, with no session state".to_owned(), stateless),
    ];
    for repos in [200, 10_000] {
        let inside = plain.clone().with_vars([("WORKDIR_RECALL_URL", serve_once(&home, repos)?)]);
        let at_parent = inside.clone().at("../..").with_session("new");
        assert_eq!(workdir.resolve(&at_parent).source(), Source::RECALL);
        cases.push((format!("in a repo, with a warm cache of {repos} repos"), inside));
        cases.push((format!("at a parent, with a warm cache of {repos} repos"), at_parent));
    }

    // Short bursts in turn, so that a change in the machine's speed falls on every case alike.
    let mut times = vec![Vec::new(); cases.len()];
    let mut cold = Vec::new();
    for _ in 0..ROUNDS {
        for ((_, request), times) in cases.iter().zip(&mut times) {
            times.extend(burst(|| workdir.resolve(request)));
        }
        cold.extend(burst(|| Workdir::builder().build_for(&plain).map(|new| new.resolve(&plain))));
    }
    let names = cases.iter().map(|(name, _)| name.as_str());
    for (name, mut times) in names.zip(times).chain([("in a repo, with a new Workdir", cold)]) {
        times.sort();
        println!("{name}: {} µs", times[times.len() / 2].as_micros());
    }
    Ok(())
}

fn burst<T>(work: impl Fn() -> T) -> impl Iterator<Item = Duration> {
    (0..20).map(move |_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    })
}

/// Answers one request with a registry of this many repos, and returns its address.
fn serve_once(home: &Path, repos: usize) -> Result<String> {
    let folders: Vec<_> = (0..repos).map(|number| home.join(format!("org/r{number}"))).collect();
    folders.iter().try_for_each(fs::create_dir_all)?;
    let items: Vec<_> = folders.iter().map(|folder| format!("{{\"path\": {folder:?}}}")).collect();
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept()?;
        BufReader::new(&stream).lines().map_while(std::io::Result::ok).find(String::is_empty);
        stream.write_all(
            format!("HTTP/1.1 200 OK\r\n\r\n{{\"repos\": [{}]}}", items.join(",")).as_bytes(),
        )
    });
    Ok(url)
}
