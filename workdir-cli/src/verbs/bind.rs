//! `bind` and `unbind`.

use std::path::Path;

use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::args::{Export, Shell};
use crate::output;

pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    target: Option<&Path>,
    export: &Export,
) -> Outcome {
    let repo = workdir.find(request, target)?;
    let bytes = repo.as_os_str().as_encoded_bytes();
    if export.export {
        // The variable is trimmed when it is read, so a slash protects a name that ends in a space.
        let end: &[u8] = if bytes.last().is_some_and(u8::is_ascii_whitespace) { b"/" } else { b"" };
        return print_export(workdir, request, export, &[bytes, end].concat());
    }
    output::warnings(&workdir.bind(request, &repo)?);
    Ok(output::lines([bytes])?)
}

pub(super) fn undo(workdir: &Workdir, request: &Request, export: &Export) -> Outcome {
    if export.export {
        // fish has no `unset`, and a blank variable counts as unset.
        return print_export(workdir, request, export, b"");
    }
    output::warnings(&workdir.unbind(request)?);
    Ok(())
}

fn print_export(workdir: &Workdir, request: &Request, export: &Export, value: &[u8]) -> Outcome {
    let shell = export
        .shell
        .or_else(|| Shell::named(&workdir.parent_program(request)?))
        .unwrap_or(Shell::Bash);
    Ok(output::lines([&(shell.profile().export)(&workdir.app().override_variable(), value)[..]])?)
}
