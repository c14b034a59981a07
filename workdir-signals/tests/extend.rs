//! What a host program can add.
#![cfg(test)]

use std::fs;

use tempfile::TempDir;
use workdir_signals::*;

struct Silent(&'static str);

impl Signal for Silent {
    fn source(&self) -> Source {
        Source::new(self.0)
    }

    fn read(&self, _: &Context<'_>) -> Reading {
        Reading::abstain("silent")
    }
}

#[test]
fn signals_land_where_they_are_placed_under_any_features() {
    let request = Request::new("");
    let builder = Workdir::builder()
        .signal_before(Source::RECALL, Silent("a"))
        .signal_after(Source::new("a"), Silent("b"))
        .signal_before(Source::CWD, Silent("c"));
    let answer = builder.build_for(&request).unwrap().explain(&request);
    let order = answer.trace().iter().map(|step| step.source().as_str());
    let order: Vec<_> =
        order.filter(|name| !["binding", "sticky", "recall"].contains(name)).collect();
    assert_eq!(order, ["env", "a", "b", "git", "vcs", "recent", "workspace", "c", "cwd"]);

    let unplaced =
        Workdir::builder().signal_before(Source::new("missing"), Silent("a")).build_for(&request);
    assert!(matches!(unplaced, Err(BuildError::UnknownSource(_))));
}

#[test]
fn a_host_has_its_own_variable_and_config() {
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join(".ward")).unwrap();
    fs::write(home.path().join(".ward/workdir.toml"), "typo = 1").unwrap();
    let request =
        Request::new("/").with_vars(["HOME", "WARD_PRIMARY_DIR"].map(|name| (name, home.path())));
    let answer = Workdir::builder().app("ward").build_for(&request).unwrap().resolve(&request);
    assert_eq!((answer.source(), answer.confidence()), (Source::ENV, Confidence::High));
    assert_eq!(answer.warnings()[0].code(), "config-unknown-key");
}

#[cfg(feature = "gate")]
#[test]
fn a_host_can_add_a_manager() {
    use workdir_signals::gate::{Manager, Rule, Search};
    const CABAL: Manager =
        Manager::new("cabal", "*.{cabal,project}", Search::Up).rules(&[Rule::needs("build")]);

    let repo = TempDir::new().unwrap();
    fs::create_dir(repo.path().join(".hg")).unwrap();
    let request = Request::new(repo.path()).argv(["env", "A=1", "cabal", "build"]);
    let workdir = Workdir::builder().manager(CABAL).build_for(&request).unwrap();
    assert_eq!(workdir.resolve(&request).confidence(), Confidence::None);
    fs::write(repo.path().join("app.cabal"), "").unwrap();
    assert_eq!(workdir.resolve(&request).confidence(), Confidence::High);
}

#[cfg(feature = "recall")]
#[test]
fn http_needs_a_builder_call() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let (parent, url) =
        (TempDir::new().unwrap(), format!("http://{}", listener.local_addr().unwrap()));
    let request = Request::new(parent.path()).with_vars([("WORKDIR_RECALL_URL", url)]);
    let answer = Workdir::builder().build_for(&request).unwrap().resolve(&request);
    assert_eq!(answer.warnings()[0].code(), "recall-unavailable");
    assert!(listener.accept().is_err());
}

#[test]
fn an_apps_name_must_be_a_plain_word() {
    for name in ["", "../x", "a b", "1st"] {
        let built = Workdir::builder().app(name).build_for(&Request::new(""));
        assert!(matches!(built, Err(BuildError::AppName(_))), "{name}");
    }
}
