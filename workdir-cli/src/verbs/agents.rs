//! `hook` and `observe`.

use std::io::{self, IsTerminal};

use workdir_signals::agents::{PREAMBLE, Payload};
use workdir_signals::{Guard, Request, Workdir};

use super::Outcome;
use crate::args::Format;
use crate::failure::Failure;
use crate::output;

pub(super) fn hook(request: &Request, guard: bool) -> Outcome {
    let payload = read_payload(request)?;
    let workdir = super::build(request)?;
    let handled = workdir.hook(request, &payload, if guard { Guard::On } else { Guard::Off });
    output::warnings(&handled.warnings);
    match handled.reply {
        Some(reply) => Ok(output::print(|out| writeln!(out, "{}", reply.to_json(&payload)))?),
        None => Ok(()),
    }
}

pub(super) fn observe(workdir: &Workdir, request: &Request, format: Format) -> Outcome {
    let payload = read_payload(request)?;
    if payload.call().is_none() {
        return Err(Failure::Usage(
            "the payload has no `tool_name`; send a tool call's payload".to_owned(),
        ));
    }
    let observation = workdir.observe(request, &payload);
    Ok(match format {
        Format::Xml => output::print(|out| writeln!(out, "{}", observation.to_xml())),
        Format::Json => output::json([&observation]),
    }?)
}

pub(super) fn preamble() -> Outcome {
    Ok(output::print(|out| out.write_all(PREAMBLE.as_bytes()))?)
}

fn read_payload(request: &Request) -> Result<Payload, Failure> {
    if io::stdin().is_terminal() {
        return Err(Failure::Usage(
            "this reads an agent's payload on stdin; see `workdir setup --help`".to_owned(),
        ));
    }
    Ok(Payload::read(io::stdin().lock(), request)?)
}
