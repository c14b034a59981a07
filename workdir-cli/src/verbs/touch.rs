//! `touch`.

use std::path::PathBuf;

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::output;

pub(super) fn run(workdir: &Workdir, request: &Request, paths: &[PathBuf], wrote: bool) -> Outcome {
    let paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
    output::warnings(&workdir.touch(request, &paths, wrote)?);
    Ok(())
}
