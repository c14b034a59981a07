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

    println!(
        "in a repo, with no session state: {:.0} µs",
        median(|| drop(black_box(workdir.resolve(&plain))))
    );
    let _ = workdir.detect(&plain);
    let base = median(|| drop(black_box(workdir.resolve(&plain))));
    println!("in a repo, with session state: {base:.0} µs");
    let cold = median(|| {
        drop(black_box(Workdir::builder().build_for(&plain).map(|new| new.resolve(&plain))))
    });
    println!(
        "the same with a new Workdir, which reads the config and walks the processes: {cold:.0} µs"
    );

    for repos in [200, 10_000] {
        let request = plain.clone().with_vars([("WORKDIR_RECALL_URL", serve_once(&home, repos)?)]);
        let at_parent = request.clone().at("../..").with_session("new");
        assert_eq!(workdir.resolve(&at_parent).source(), Source::RECALL);
        let inside = median(|| drop(black_box(workdir.resolve(&request))));
        let parent = median(|| drop(black_box(workdir.resolve(&at_parent))));
        println!(
            "a warm cache of {repos} repos adds {:.0} µs in a repo; at a parent the call takes \
             {parent:.0} µs",
            inside - base
        );
    }
    Ok(())
}

/// In microseconds.
fn median(mut work: impl FnMut()) -> f64 {
    let (started, mut times) = (Instant::now(), Vec::new());
    while started.elapsed() < Duration::from_secs(1) {
        let before = Instant::now();
        work();
        times.push(before.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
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
