//! The chain and the gates, as a host program sees them under the features of this build.
#![cfg(test)]

use std::fs;

use tempfile::TempDir;
use workdir_signals::*;

#[test]
fn the_chain_has_the_signals_of_the_features_that_are_on() {
    let request = Request::new("");
    let answer = Workdir::builder().build_for(&request).unwrap().explain(&request);
    let order: Vec<_> = answer.trace().iter().map(|step| step.source().as_str()).collect();
    let session = if cfg!(feature = "session") { "binding sticky " } else { "" };
    let recall = if cfg!(feature = "recall") { "recall " } else { "" };
    assert_eq!(order.join(" "), format!("env {session}{recall}git vcs recent workspace cwd"));
}

struct Objects(&'static str);

impl Gate for Objects {
    fn review(&self, _: &Review<'_>) -> Verdict {
        Verdict::reject(self.0)
    }
}

#[test]
fn no_objection_is_lost() {
    let repo = TempDir::new().unwrap();
    fs::create_dir(repo.path().join(".hg")).unwrap();
    fs::write(repo.path().join("package.json"), "{}").unwrap();
    let request = Request::new(repo.path()).argv(["npm", "ci"]);
    let workdir =
        Workdir::builder().gate(Objects("one")).gate(Objects("two")).build_for(&request).unwrap();
    let answer = workdir.resolve(&request);
    let verdict = answer.gate().unwrap();
    let problems: Vec<_> = verdict.findings().iter().map(Finding::problem).collect();
    assert_eq!((answer.confidence(), verdict.outcome()), (Confidence::None, Outcome::Mismatch));
    assert_eq!(problems, ["one", "two"]);
    assert!(workdir.launch(&request, Confidence::None).folder().is_err());
}

#[cfg(feature = "gate")]
#[test]
fn the_checkout_gate_needs_no_shell_reader() {
    let top = TempDir::new().unwrap();
    let [api, web] = ["api", "web"].map(|name| top.path().join(name));
    [&api, &web].iter().for_each(|repo| fs::create_dir_all(repo.join(".hg")).unwrap());
    let request = Request::new(&web).with_vars([("COILY_PRIMARY_DIR", &api)]);
    let workdir = Workdir::builder().build_for(&request).unwrap();
    let outcome = |request: Request| workdir.resolve(&request).gate().unwrap().outcome();
    assert_eq!(outcome(request.clone().argv(["git", "log"])), Outcome::Exempt);
    assert_eq!(outcome(request.clone().argv(["env", "git", "push"])), Outcome::Mismatch);
    assert_eq!(outcome(request.writing([web.join("file")])), Outcome::Mismatch);
}
