//! `hook`.

use std::io::{self, IsTerminal};

use workdir_signals::agents::{Agent, Payload};
use workdir_signals::setup::Installer;
use workdir_signals::{Guard, Request, Workdir};

use super::Outcome;
use crate::args::Hook;
use crate::failure::Failure;
use crate::output;

pub(super) fn run(workdir: &Workdir, request: &Request, args: &Hook) -> Outcome {
    let payload = read_payload(args.agent, request)?;
    let is_borrowed = args.plugin || args.agent.is_some_and(|agent| agent != payload.agent());
    if is_borrowed && Installer::new(workdir.app(), request).is_duplicate(payload.agent()) {
        return Ok(());
    }
    let handled = workdir.hook(request, &payload, if args.guard { Guard::On } else { Guard::Off });
    output::warnings(&handled.warnings);
    Ok(handled
        .output(&payload)
        .map_or(Ok(()), |json| output::print(|out| writeln!(out, "{json}")))?)
}

pub(super) fn read_payload(agent: Option<Agent>, request: &Request) -> Result<Payload, Failure> {
    if io::stdin().is_terminal() {
        return Err(Failure::Usage(
            "this reads an agent's payload on stdin; see `workdir setup --help`".to_owned(),
        ));
    }
    Ok(Payload::read_from(agent, io::stdin().lock(), request)?)
}
