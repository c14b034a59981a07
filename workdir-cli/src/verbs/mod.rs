//! One module for each group of verbs.

mod agents;
mod answer;
mod explain;
mod pin;
mod run;
mod sessions;
mod setup;
mod shell;

use std::path::{Path, PathBuf};

use workdir_signals::{BuildError, Request, Workdir};

use crate::args::{Cli, Verb};
use crate::failure::Failure;

type Outcome = Result<(), Failure>;

pub(crate) fn dispatch(cli: Cli) -> Outcome {
    let mut request = Request::from_process().with_session(cli.session.unwrap_or_default());
    if let Some(folder) = &cli.folder {
        request = request.clone().at(request.absolute(folder));
        if !request.cwd().is_dir() {
            return Err(Failure::Usage(format!(
                "-C names {}, which is not a folder",
                folder.display()
            )));
        }
    }
    let (request, moved) = (&request, cli.folder.is_some());
    let workdir = || build(request);
    match cli.verb {
        Verb::Detect(args) => answer::detect(&workdir()?, request, &args, moved),
        Verb::Focus(show) => answer::print(&workdir()?.focus(request), &show),
        Verb::Explain(args) => explain::run(&workdir()?, request, &args),
        Verb::Bind { repo, export } => pin::bind(&workdir()?, request, repo.as_deref(), export),
        Verb::Unbind { export } => pin::unbind(&workdir()?, request, export),
        Verb::Touch { write, paths } => pin::touch(&workdir()?, request, &paths, write),
        Verb::Repos { json, name } => answer::repos(&workdir()?, request, json, name),
        Verb::Run { min, words } => run::run(&workdir()?, request, min, &words),
        Verb::Init { shell } => shell::init(request, shell),
        Verb::Completions { shell } => shell::completions(shell),
        Verb::Hook { guard } => agents::hook(request, guard),
        Verb::Setup(args) => setup::run(request, &args),
        Verb::Observe { preamble: true, .. } => agents::preamble(),
        Verb::Observe { format, .. } => agents::observe(&workdir()?, request, format),
        Verb::Sessions(args) => sessions::run(&workdir()?, request, &args),
        Verb::Visit { left } => {
            Ok(workdir()?.visit(request, &left.iter().map(Path::new).collect::<Vec<_>>())?)
        }
    }
}

fn build(request: &Request) -> Result<Workdir, BuildError> {
    let builder = Workdir::builder();
    #[cfg(feature = "recall-http")]
    let builder = builder.recall_http();
    builder.build_for(request)
}

/// Each `workdir` on the `PATH`.
fn on_path(request: &Request) -> impl Iterator<Item = PathBuf> {
    let folders = request.var("PATH").into_iter().flat_map(std::env::split_paths);
    folders
        .map(|folder| folder.join("workdir"))
        .filter(|program| program.is_absolute() && program.is_file())
}
