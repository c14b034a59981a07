//! `repos`.

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::output;

pub(super) fn run(workdir: &Workdir, request: &Request, json: bool, name: bool) -> Outcome {
    let known = workdir.repos(request);
    output::warnings(&known.warnings);
    if json {
        return Ok(output::json([&known.repos])?);
    }
    let texts =
        known.repos.iter().map(|repo| if name { repo.name() } else { repo.path().as_os_str() });
    Ok(output::lines(texts.map(|text| text.as_encoded_bytes()))?)
}
