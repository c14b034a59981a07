//! A host with its own verbs: `cargo run -p workdir-signals --example coily -- where`.

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use workdir_signals::display::printable;
use workdir_signals::{Confidence, Request, Warning, Workdir, exec};

const USAGE: &str = "usage: coily bind [NAME] | unbind | where | run COMMAND...";

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    coily(&words).unwrap_or_else(|error| {
        eprintln!("coily: {error}");
        ExitCode::FAILURE
    })
}

fn coily(words: &[OsString]) -> Result<ExitCode, Box<dyn Error>> {
    let (verb, rest) = words.split_first().ok_or(USAGE)?;
    let workdir = Workdir::builder().command("coily").build()?;
    let request = Request::from_process();
    match (verb.to_str(), rest) {
        (Some("bind"), [] | [_]) => {
            let repo = workdir.find(&request, rest.first().map(Path::new))?;
            warn(&workdir.bind(&request, &repo)?);
            println!("pinned {}", request.show(&repo));
        }
        (Some("unbind"), []) => warn(&workdir.unbind(&request)?),
        (Some("where"), []) => {
            let answer = workdir.detect(&request);
            warn(answer.warnings());
            let repo = answer.at_least(Confidence::Medium)?;
            println!("{} ({})", printable(&repo.to_string_lossy()), answer.source());
        }
        (Some("run"), [program, arguments @ ..]) => {
            let request = request.argv(rest);
            let launch = workdir.launch(&request, Confidence::Medium);
            warn(launch.answer().warnings());
            let folder = launch.folder().map_err(Clone::clone)?;
            if folder != request.cwd() {
                eprintln!("coily: running in {}", request.show(folder));
            }
            let code = exec(program, arguments, folder)?.code();
            return Ok(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into());
        }
        _ => return Err(USAGE.into()),
    }
    Ok(ExitCode::SUCCESS)
}

fn warn(warnings: &[Warning]) {
    for warning in warnings {
        eprintln!("coily: warning: {warning}");
    }
}
