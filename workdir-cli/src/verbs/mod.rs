//! A file for each verb.

mod bind;
mod columns;
mod completions;
mod confirm;
mod detect;
mod doctor;
mod explain;
mod hook;
mod init;
mod log;
mod observe;
mod path;
mod prompt;
mod repos;
mod run;
mod sessions;
mod setup;
mod status;
mod touch;

use std::ffi::OsStr;
use std::path::Path;

use workdir_signals::{Builder, Request, Workdir};

use crate::args::{Cli, Verb};
use crate::failure::Failure;

type Outcome = Result<(), Failure>;

pub(crate) fn dispatch(cli: Cli, request: &Request) -> Outcome {
    let request = &with_flags(request.clone(), &cli)?;
    let app = cli.app.as_deref().or(request.var("WORKDIR_APP"));
    let workdir = || builder(app).build_for(request);
    // These must go on, or report it themselves, when the config is bad.
    let tolerant = || builder(app).tolerate_bad_config().build_for(request);
    match cli.verb {
        Verb::Detect(args) => detect::run(&workdir()?, request, &args, cli.folder.is_some()),
        Verb::Focus(show) => detect::print(&workdir()?.focus(request), &show),
        Verb::Explain(args) => explain::run(&workdir()?, request, &args),
        Verb::Bind { repos, add, to, export } => {
            bind::run(&workdir()?, request, &repos, add, to, &export)
        }
        Verb::Unbind { to, export } => bind::undo(&workdir()?, request, to.as_deref(), &export),
        Verb::Touch { write, paths } => touch::run(&workdir()?, request, &paths, write),
        Verb::Repos { json, name } => repos::run(&workdir()?, request, json, name),
        Verb::Path { repo, min } => path::run(&workdir()?, request, repo.as_deref(), min),
        Verb::Prompt { pid } => prompt::run(&tolerant()?, request, pid, cli.folder.is_some()),
        Verb::Run { min, quiet, words } => run::run(&workdir()?, request, min, quiet, &words),
        Verb::Init { shell, guard, prompt } => {
            init::run(tolerant()?.app(), request, shell, guard, prompt)
        }
        Verb::Completions { shell } => completions::run(shell),
        Verb::Hook(args) => hook::run(&tolerant()?, request, &args),
        Verb::Setup(args) => setup::run(tolerant()?.app(), request, &args),
        Verb::Doctor { json } => doctor::run(&tolerant()?, request, json),
        Verb::Observe { preamble: true, .. } => observe::preamble(),
        Verb::Observe { format, .. } => observe::run(&workdir()?, request, format),
        Verb::Sessions(args) => sessions::run(&workdir()?, request, &args),
        Verb::Status { json } => status::run(&workdir()?, request, json),
        Verb::Log { since, repo, json } => {
            log::run(&workdir()?, request, since, repo.as_deref(), cli.session.as_deref(), json)
        }
        Verb::Visit { left } => {
            Ok(tolerant()?.visit(request, &left.iter().map(Path::new).collect::<Vec<_>>())?)
        }
        Verb::Confirm { offer, words } => confirm::run(&tolerant()?, request, offer, &words),
    }
}

fn with_flags(request: Request, cli: &Cli) -> Result<Request, Failure> {
    let request = request.with_session(cli.session.clone().unwrap_or_default());
    let Some(folder) = &cli.folder else { return Ok(request) };
    let moved = request.clone().at(request.absolute(folder));
    if !moved.is_dir(moved.cwd()) {
        return Err(Failure::Usage(format!(
            "-C names {}, which is not a folder",
            folder.display()
        )));
    }
    Ok(moved)
}

fn builder(app: Option<&OsStr>) -> Builder {
    let mut builder = Workdir::builder();
    if let Some(name) = app {
        builder = builder.app(name.to_string_lossy().trim());
    }
    #[cfg(feature = "recall-http")]
    let builder = builder.recall_http();
    builder
}
