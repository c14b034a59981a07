//! The `workdir` command. It parses and prints; the decisions are in `workdir-signals`.

mod args;
mod deadline;
mod failure;
mod keyboard;
mod output;
mod shells;
mod verbs;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;

use crate::args::{Cli, Verb};
use crate::failure::Failure;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    // A hook that fails blocks its agent, and a segment that fails can spoil a prompt.
    let never_fails = args::verb_in(&words).is_some_and(|verb| verb == "hook" || verb == "prompt");
    if never_fails {
        std::panic::set_hook(Box::new(|panic| {
            output::error(&panic.to_string(), None);
            std::process::exit(0);
        }));
    }
    let code = match Cli::read(&words) {
        Ok(cli) => run(cli),
        Err(error) => {
            let _ = error.print();
            if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
                0
            } else {
                failure::USAGE
            }
        }
    };
    ExitCode::from(if never_fails { 0 } else { code })
}

fn run(cli: Cli) -> u8 {
    if matches!(cli.verb, Verb::Prompt { .. } | Verb::Visit { .. }) {
        deadline::start();
    }
    let wraps_command = matches!(cli.verb, Verb::Run { .. });
    let Err(failure) = verbs::dispatch(cli) else { return 0 };
    failure.report();
    match failure {
        Failure::CannotStart { .. } | Failure::Exit(_) => failure.code(),
        _ if wraps_command => failure::REFUSED,
        _ => failure.code(),
    }
}
