//! A URL's password and query are never shown or stored.

use std::net::TcpListener;

use workdir_signals::{Request, Workdir};

use crate::sandbox::Sandbox;

#[test]
fn nothing_shows_a_urls_password_or_query() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let address = format!("u:hunter2@{host}/?token=hunter2");
    let configs = [
        format!("recall.url = 'http://{address}'"),
        format!("recall.url = 'https://{address}'"),
        format!("recall.url = '{address}'"),
        format!("recall.url = http://{address}"),
        format!("recall.file = 'http://{address}'"),
        format!("recall = 'http://{address}'"),
    ];
    for config in configs {
        let sandbox = Sandbox::new();
        sandbox.write("~/.coily/workdir.toml", &config);
        let mut seen = String::new();
        for words in ["--json", "explain", "doctor"] {
            seen += &format!("{:?}", sandbox.run("", words));
        }
        assert!(seen.contains("problem"), "{seen}");
        for file in sandbox.path("~/.coily/recall").read_dir().into_iter().flatten() {
            seen += &std::fs::read_to_string(file.unwrap().path()).unwrap();
        }
        let request =
            Request::new("").with_vars([("WORKDIR_CONFIG", sandbox.path("~/.coily/workdir.toml"))]);
        seen += &format!("{:?}", Workdir::builder().build_for(&request));
        assert!(!seen.contains("hunter2"), "{config}: {seen}");
    }

    let sandbox = Sandbox::new();
    let url = format!("http://{address}");
    let ran = sandbox.finish(sandbox.command("", "explain").env("WORKDIR_RECALL_URL", url));
    let seen = format!("{ran:?}");
    assert!(seen.contains(&format!("http://{host}/")) && !seen.contains("hunter2"), "{seen}");
}
