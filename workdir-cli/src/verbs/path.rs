//! `path`.

use std::path::Path;

use workdir_signals::{Confidence, Request, Workdir};

use super::Outcome;
use crate::output;

pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    name: Option<&Path>,
    min: Confidence,
) -> Outcome {
    let path = match name {
        Some(name) => workdir.find_loosely(request, name)?,
        None => workdir.focus(request).at_least(min)?.to_owned(),
    };
    Ok(output::lines([path.as_os_str().as_encoded_bytes()])?)
}
