//! `hook`.

use std::io::{self, IsTerminal};

use workdir_signals::agents::{Agent, Payload};
use workdir_signals::setup::Installer;
use workdir_signals::{Guard, Request, Workdir};

use super::Outcome;
use crate::args::Hook;
use crate::deadline::{self, Unhurried};
use crate::failure::Failure;
use crate::output;

pub(super) fn run(workdir: &Workdir, request: &Request, args: &Hook) -> Outcome {
    let payload = read_payload(args.agent, request)?;
    deadline::then_print(|| {
        payload.output_for(None, Some(&format!("workdir: {}", deadline::GAVE_UP)))
    });
    // A plugin's hook, or one in another agent's settings, may run beside the agent's own.
    let may_be_duplicate = args.plugin || args.agent.is_some_and(|agent| agent != payload.agent());
    let is_duplicate =
        may_be_duplicate && Installer::new(workdir.app(), request).is_duplicate(payload.agent());
    let reply = if is_duplicate {
        payload.output_for(None, None)
    } else {
        let guard = if args.guard { Guard::On } else { Guard::Off };
        let handled = workdir.hook(request, &payload, guard);
        output::warnings(&handled.warnings);
        handled.output(&payload)
    };
    if let Some(json) = reply {
        output::print(|out| writeln!(out, "{json}"))?;
    }
    Ok(())
}

pub(super) fn read_payload(agent: Option<Agent>, request: &Request) -> Result<Payload, Failure> {
    if io::stdin().is_terminal() {
        return Err(Failure::Usage(
            "this reads an agent's payload on stdin; see `workdir setup --help`".to_owned(),
        ));
    }
    Ok(Payload::read_from(agent, Unhurried(io::stdin().lock()), request)?)
}
