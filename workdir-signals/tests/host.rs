//! What a program that embeds the library can rely on, under any features.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use workdir_signals::{
    Builder, Claim, Confidence, Context, Reading, Request, Signal, Source, Workdir,
};

/// A home folder with the repos `api` and `web`.
struct Home {
    _scratch: TempDir,
    path: PathBuf,
}

impl Home {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let path = Request::new(scratch.path()).cwd().to_owned();
        for folder in ["api/.hg", "web/.hg", "web/ui"] {
            fs::create_dir_all(path.join(folder)).unwrap();
        }
        fs::write(path.join("web/ui/package.json"), "{}").unwrap();
        Self { _scratch: scratch, path }
    }

    fn request(&self, folder: &str) -> Request {
        Request::new(self.path.join(folder)).with_vars([("HOME", &self.path)]).with_session("job")
    }

    fn build(&self, builder: Builder) -> Workdir {
        builder.build_for(&self.request("")).unwrap()
    }
}

struct Claims(PathBuf);

impl Signal for Claims {
    fn source(&self) -> Source {
        Source::new("host")
    }

    fn read(&self, _: &Context<'_>) -> Reading {
        Claim::new(&self.0, Confidence::Medium, "the host says so").into()
    }
}

#[test]
fn a_command_is_launched_where_the_caller_stands_in_the_repo() {
    let home = Home::new();
    let request = home.request("web/ui").argv(["npm", "ci"]);
    let launch = home.build(Workdir::builder()).launch(&request, Confidence::Medium);
    assert_eq!(launch.folder().unwrap(), home.path.join("web/ui"));
}

#[test]
fn remedies_name_the_hosts_command() {
    let home = Home::new();
    let answer = home.build(Workdir::builder().command("coily")).resolve(&home.request(""));
    assert!(answer.remedy().contains("`coily bind "), "{}", answer.remedy());
}

#[cfg(feature = "session")]
#[test]
fn a_request_built_by_hand_has_the_same_pins() {
    let home = Home::new();
    let workdir = home.build(Workdir::builder().home(home.path.join("state")));
    workdir.bind(&home.request(""), Path::new("web")).unwrap();
    assert!(home.path.join("state/session/job.yaml").is_file());
    let bare = Request::new(home.path.join("api"));
    let sources = [
        bare.clone(),
        bare.clone().with_session("job"),
        bare.clone().with_session("other"),
        bare.with_session(""),
    ]
    .map(|request| workdir.resolve(&request).source());
    assert_eq!(sources, [Source::BINDING, Source::BINDING, Source::VCS, Source::VCS]);
}

#[test]
fn a_command_that_cannot_be_judged_is_reported_and_never_moved() {
    let home = Home::new();
    let workdir = home.build(Workdir::builder());
    let pinned = home.request("").with_vars([("COILY_PRIMARY_DIR", "web")]);
    for (words, is_judged) in [
        (&["ls"][..], cfg!(feature = "gate")),
        (&["bash", "-c", "ls"], cfg!(all(feature = "gate", feature = "shell"))),
    ] {
        let launch = workdir.launch(&pinned.clone().argv(words), Confidence::Medium);
        let warnings = launch.answer().warnings();
        let is_reported = warnings.iter().any(|warning| warning.code() == "command-unreadable");
        assert_eq!((launch.folder().is_ok(), is_reported), (is_judged, !is_judged), "{words:?}");
    }
}

#[test]
fn a_claim_on_a_folder_that_does_not_exist_is_none() {
    let home = Home::new();
    for (name, band) in [("gone", Confidence::None), ("api", Confidence::Medium)] {
        let builder = Workdir::builder().signal_before(Source::GIT, Claims(home.path.join(name)));
        assert_eq!(home.build(builder).resolve(&home.request("")).confidence(), band);
    }
}

#[cfg(unix)]
#[test]
fn a_hosts_gate_sees_every_write_with_links_resolved() {
    use workdir_signals::{Gate, Review, Verdict};

    struct Protects(PathBuf);

    impl Gate for Protects {
        fn review(&self, review: &Review<'_>) -> Verdict {
            if review.writes().iter().any(|path| path.starts_with(&self.0)) {
                return Verdict::reject("that folder is generated").with_fix("Edit its source");
            }
            Verdict::exempt()
        }
    }

    let home = Home::new();
    std::os::unix::fs::symlink("ui", home.path.join("web/link")).unwrap();
    let workdir = home.build(Workdir::builder().gate(Protects(home.path.join("web/ui"))));
    let web = || home.request("web");
    for request in [
        web().writing([Path::new("link/a")]),
        web().argv(["touch", "link/a"]),
        web().argv(["git", "rm", "ui/a"]),
    ] {
        assert_eq!(workdir.resolve(&request).remedy(), "Edit its source");
    }
    assert_eq!(workdir.resolve(&web().argv(["touch", "a"])).confidence(), Confidence::Medium);
}
