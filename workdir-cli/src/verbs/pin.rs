//! `bind`, `unbind` and `touch`.

use std::path::{Path, PathBuf};

use workdir_signals::support::text::quote;
use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::output;

pub(super) fn bind(
    workdir: &Workdir,
    request: &Request,
    target: Option<&Path>,
    export: bool,
) -> Outcome {
    let repo = workdir.find(request, target)?;
    let bytes = repo.as_os_str().as_encoded_bytes();
    if export {
        // The variable is trimmed when it is read, so a slash protects a name that ends in a space.
        let guard: &[u8] =
            if bytes.last().is_some_and(u8::is_ascii_whitespace) { b"/" } else { b"" };
        return print_export(workdir, &[bytes, guard].concat());
    }
    output::warnings(&workdir.bind(request, &repo)?);
    Ok(output::lines([bytes])?)
}

pub(super) fn unbind(workdir: &Workdir, request: &Request, export: bool) -> Outcome {
    if export {
        // fish has no `unset`, and a blank variable counts as unset.
        return print_export(workdir, b"");
    }
    output::warnings(&workdir.unbind(request)?);
    Ok(())
}

pub(super) fn touch(
    workdir: &Workdir,
    request: &Request,
    paths: &[PathBuf],
    wrote: bool,
) -> Outcome {
    let paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
    output::warnings(&workdir.touch(request, &paths, wrote)?);
    Ok(())
}

fn print_export(workdir: &Workdir, value: &[u8]) -> Outcome {
    let name = workdir.app().override_variable();
    Ok(output::lines([&[b"export ", name.as_bytes(), b"=", &quote(value)].concat()[..]])?)
}
