//! The engine's promises, over generated chains.
#![cfg(test)]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use workdir_core::*;

struct NoCheckouts;

impl Locator for NoCheckouts {
    fn holding(&self, _: &Path, _: &Request) -> Option<Checkout> {
        None
    }

    fn under(&self, _: &Path, _: &Request) -> Scan {
        Scan::default()
    }
}

struct Says<T>(T);

impl Signal for Says<Reading> {
    fn source(&self) -> Source {
        Source::new("scripted")
    }

    fn read(&self, _: &Context<'_>) -> Reading {
        self.0.clone()
    }
}

impl Gate for Says<Verdict> {
    fn review(&self, _: &Review<'_>) -> Verdict {
        self.0.clone()
    }
}

fn engine(readings: &[Reading], verdicts: &[Verdict]) -> Engine {
    Engine::new(App::default(), Arc::new(NoCheckouts))
        .with_signals(readings.iter().map(|reading| Arc::new(Says(reading.clone())) as _))
        .with_gates(verdicts.iter().map(|verdict| Arc::new(Says(verdict.clone())) as _))
}

fn readings() -> impl Strategy<Value = Vec<Reading>> {
    let bands = [Confidence::None, Confidence::Low, Confidence::Medium, Confidence::High];
    let reading =
        prop_oneof![
            Just(Reading::abstain("silent")),
            "[a-z]{12}".prop_map(|text| Reading::Unavailable(Warning::new("down", text))),
            ("src|tests", prop::sample::select(bands.to_vec()))
                .prop_map(|(name, band)| Claim::new(own_folder(&name), band, "said so").into()),
        ];
    prop::collection::vec(reading, 0..6)
}

/// A folder that exists.
fn own_folder(name: &str) -> PathBuf {
    paths::real(&std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join(name))
}

fn verdicts() -> impl Strategy<Value = Vec<Verdict>> {
    prop::collection::vec(prop_oneof![Just(Verdict::confirm()), Just(Verdict::exempt())], 0..4)
}

fn first_claim(readings: &[Reading]) -> (PathBuf, Confidence) {
    let claim = readings.iter().find_map(|reading| match reading {
        Reading::Answer(claim) => Some((claim.path().to_owned(), claim.confidence())),
        _ => None,
    });
    claim.unwrap_or((std::path::absolute("/no/a").unwrap(), Confidence::None))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_first_answer_wins_and_explain_agrees(readings in readings()) {
        let (engine, request) = (engine(&readings, &[]), Request::new("/no/a"));
        let (path, band) = first_claim(&readings);
        let before = readings.iter().take_while(|reading| !matches!(reading, Reading::Answer(_)));
        let failures = before.filter(|reading| matches!(reading, Reading::Unavailable(_))).count();
        let context = engine.context(&request);
        for answer in [engine.resolve(&context), engine.explain(&context)] {
            prop_assert_eq!(answer.confidence(), band);
            prop_assert_eq!(answer.at_least(band).unwrap(), &path);
            prop_assert_eq!(
                answer.at_least(Confidence::Medium).is_ok(),
                band >= Confidence::Medium
            );
            prop_assert_eq!(answer.warnings().len(), failures);
            prop_assert_eq!(
                answer.trace().iter().filter(|step| step.status() == Status::Won).count(),
                1
            );
        }
        prop_assert!(engine.explain(&context).trace().len() >= readings.len());
    }

    #[test]
    fn a_veto_is_final(readings in readings(), before in verdicts(), after in verdicts()) {
        let verdicts = [before, vec![Verdict::refuse(Finding::new("test", Severity::Deny, "wrong").with_fix("move"))], after].concat();
        let (engine, request) = (engine(&readings, &verdicts), Request::new("/no/a").argv(["x"]));
        let unsure =
            engine.resolve(&engine.context(&request)).at_least(Confidence::Low).unwrap_err();
        prop_assert_eq!(unsure.to_string(), "wrong; move");
        prop_assert_eq!(unsure.guess(), first_claim(&readings).0);
    }

    #[test]
    fn a_match_raises_only_medium_from_inside(readings in readings(), verdicts in verdicts()) {
        let (engine, request) = (engine(&readings, &verdicts), Request::new("/no/a").argv(["x"]));
        let (path, band) = first_claim(&readings);
        let raised = band == Confidence::Medium
            && path == request.cwd()
            && verdicts.contains(&Verdict::confirm());
        let answer = engine.resolve(&engine.context(&request));
        prop_assert_eq!(answer.confidence(), if raised { Confidence::High } else { band });
    }
}

#[test]
fn the_app_name_gives_the_folder_and_the_variable() {
    let home = std::path::absolute("/no/u").unwrap();
    let (app, request) = (App::new("my-ward"), Request::new("/").with_vars([("HOME", &home)]));
    assert_eq!(app.override_variable(), "MY_WARD_PRIMARY_DIR");
    assert_eq!(app.folder(&request), Some(home.join(".my-ward")));
    assert_eq!(app.folder(&request.with_vars([("WORKDIR_HOME", " ~/w ")])), Some(home.join("w")));
    assert_eq!(app.folder(&Request::new("/")), None);
}
