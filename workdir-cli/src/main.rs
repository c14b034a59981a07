//! The `workdir` command. It parses and prints; the decisions are in `workdir-signals`.

mod args;
mod deadline;
mod failure;
mod keyboard;
mod mounts;
mod output;
mod shells;
mod verbs;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;

use workdir_signals::Request;

use crate::args::{Cli, Verb};
use crate::deadline::Since;
use crate::failure::Failure;
use crate::mounts::Risk;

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
        Ok(cli) => run(cli, never_fails),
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

fn run(cli: Cli, never_fails: bool) -> u8 {
    let mut request = Request::from_process();
    if matches!(cli.verb, Verb::Confirm { .. }) {
        keyboard::ignore_ctrl_z();
    }
    // `run` becomes its command, which must be the process that the caller started.
    let risk = if matches!(cli.verb, Verb::Run { .. }) { Risk::None } else { mounts::risk() };
    if risk == Risk::Server {
        mounts::go_on_in_child();
    }
    if risk == Risk::Server || (risk == Risk::Unknown && cli.verb.lists_checkouts()) {
        request = request.skipping_stalls();
    }
    match cli.verb {
        Verb::Visit { .. } => deadline::start(Since::Start, request.clone()),
        // Only a visit may also give up on a lock, and watching the time costs a thread.
        _ if risk == Risk::None => {}
        Verb::Prompt { .. } => deadline::start(Since::Start, request.clone()),
        Verb::Hook(_) | Verb::Observe { .. } | Verb::Confirm { .. } => {
            deadline::start(Since::LastWork, request.clone())
        }
        _ => {}
    }
    let is_prompt = matches!(cli.verb, Verb::Prompt { .. });
    let code = exit_code(cli, &request);
    let stalls = request.stall_warnings();
    if !stalls.is_empty() {
        if !is_prompt {
            output::warnings(&stalls);
        }
        mounts::leave_threads_behind(if never_fails { 0 } else { code });
    }
    code
}

fn exit_code(cli: Cli, request: &Request) -> u8 {
    let wraps_command = matches!(cli.verb, Verb::Run { .. });
    let Err(failure) = verbs::dispatch(cli, request) else { return 0 };
    failure.report();
    match failure {
        Failure::CannotStart { .. } | Failure::Exit(_) => failure.code(),
        _ if wraps_command => failure::REFUSED,
        _ => failure.code(),
    }
}
