//! The answer's JSON form, which is a public contract: it only ever gains fields.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::{Answer, Confidence, Outcome, Source, Warning, paths};

type Text<'a> = Cow<'a, str>;

#[derive(Serialize)]
struct AnswerJson<'a> {
    path: Text<'a>,
    source: Source,
    confidence: Confidence,
    reason: &'a str,
    repo: Option<RepoJson<'a>>,
    candidates: Vec<Text<'a>>,
    warnings: Vec<Warning>,
    gate: Option<GateJson<'a>>,
    package: Option<Text<'a>>,
    working_set: Vec<UsedJson<'a>>,
    remedy: Option<&'a str>,
    pins: Vec<Text<'a>>,
}

#[derive(Serialize)]
struct UsedJson<'a> {
    path: Text<'a>,
    wrote: bool,
}

#[derive(Serialize)]
struct RepoJson<'a> {
    name: Text<'a>,
    vcs: &'a str,
    main: Text<'a>,
    superproject: Option<Text<'a>>,
    project: Text<'a>,
    remote: Option<&'a str>,
    branch: Option<&'a str>,
}

#[derive(Serialize)]
struct GateJson<'a> {
    outcome: Outcome,
    manager: Option<&'a str>,
    manifest: Option<Text<'a>>,
    run_in: Option<Text<'a>>,
    message: Option<String>,
}

impl Confidence {
    /// The band that is left once `path` is written as text, as in JSON. A path that is not UTF-8
    /// then names another folder, so its band is none.
    #[must_use]
    pub fn for_text(self, path: &Path) -> Self {
        if path.to_str().is_some() { self } else { Self::None }
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut lossy = Lossy(false);
        let mut json = AnswerJson {
            path: lossy.text(&self.subject.claim.path),
            source: self.source(),
            confidence: self.confidence(),
            reason: self.reason(),
            repo: self.subject.checkout().map(|checkout| RepoJson {
                name: paths::last_part(checkout.root()).to_string_lossy(),
                vcs: checkout.vcs(),
                main: lossy.text(checkout.main()),
                superproject: checkout.superproject().map(|path| lossy.text(path)),
                project: checkout.project().to_string_lossy(),
                remote: checkout.remote(),
                branch: checkout.branch(),
            }),
            candidates: self
                .candidates()
                .iter()
                .map(PathBuf::as_path)
                .map(|path| lossy.text(path))
                .collect(),
            warnings: self.warnings().to_vec(),
            gate: self.gate().map(|verdict| GateJson {
                outcome: verdict.outcome(),
                manager: verdict.manager(),
                manifest: verdict.manifest().map(|path| lossy.text(path)),
                run_in: verdict.run_in().map(|path| lossy.text(path)),
                message: verdict.message(),
            }),
            package: self.package().map(|path| lossy.text(path)),
            working_set: self
                .working_set()
                .map(|used| UsedJson { path: lossy.text(used.path()), wrote: used.wrote() })
                .collect(),
            remedy: (self.confidence() < Confidence::Medium).then(|| self.remedy()),
            pins: self.pins().into_iter().map(|path| lossy.text(path)).collect(),
        };
        if json.confidence.for_text(&self.subject.claim.path) < json.confidence {
            json.confidence = Confidence::None;
            json.reason = "the repo's path is not UTF-8, so JSON cannot hold it";
            json.remedy = Some("use the plain output, or rename the folder");
            json.repo = None;
            json.package = None;
        }
        if lossy.0 {
            json.warnings.push(Warning::new(
                Warning::PATH_NOT_UTF8,
                "a path is not UTF-8, so JSON shows it with replacement characters; plain output \
                 has its exact bytes",
            ));
        }
        json.serialize(serializer)
    }
}

/// Notes whether any path lost bytes on its way to text.
struct Lossy(bool);

impl Lossy {
    fn text<'a>(&mut self, path: &'a Path) -> Text<'a> {
        let text = path.to_string_lossy();
        self.0 |= matches!(text, Cow::Owned(_));
        text
    }
}
