//! `bind` and `unbind`.

use std::path::PathBuf;

use workdir_signals::session::BindOptions;
use workdir_signals::{Request, Workdir};

use super::Outcome;
use crate::args::{Export, Shell};
use crate::failure::Failure;
use crate::output;

pub(super) fn run(
    workdir: &Workdir,
    request: &Request,
    targets: &[PathBuf],
    add: bool,
    to: Option<String>,
    export: &Export,
) -> Outcome {
    let mut repos = Vec::new();
    for target in targets {
        repos.push(workdir.find(request, Some(target.as_path()))?);
    }
    if repos.is_empty() {
        repos.push(workdir.find(request, None)?);
    }
    if export.export {
        let [repo] = &repos[..] else {
            let message = "the variable holds one repo; name only one, or leave out --export";
            return Err(Failure::Usage(message.to_owned()));
        };
        let bytes = repo.as_os_str().as_encoded_bytes();
        // The variable is trimmed when it is read, so a slash protects a name that ends in a space.
        let end: &[u8] = if bytes.last().is_some_and(u8::is_ascii_whitespace) { b"/" } else { b"" };
        return print_export(workdir, request, export, &[bytes, end].concat());
    }
    let mut options = BindOptions::default();
    options.add = add;
    options.to = to;
    let bound = workdir.bind_all(request, &repos, &options)?;
    output::warnings(&bound.warnings);
    Ok(output::lines(bound.pins.iter().map(|pin| pin.as_os_str().as_encoded_bytes()))?)
}

pub(super) fn undo(
    workdir: &Workdir,
    request: &Request,
    to: Option<&str>,
    export: &Export,
) -> Outcome {
    if export.export {
        // fish has no `unset`, and a blank variable counts as unset.
        return print_export(workdir, request, export, b"");
    }
    output::warnings(&match to {
        Some(id) => workdir.unbind_session(request, id)?,
        None => workdir.unbind(request)?,
    });
    Ok(())
}

fn print_export(workdir: &Workdir, request: &Request, export: &Export, value: &[u8]) -> Outcome {
    let shell = export
        .shell
        .or_else(|| Shell::named(&workdir.parent_program(request)?))
        .unwrap_or(Shell::Bash);
    Ok(output::lines([&(shell.profile().export)(&workdir.app().override_variable(), value)[..]])?)
}
