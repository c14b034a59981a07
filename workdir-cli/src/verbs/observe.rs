//! `observe`.

use std::fmt::Display;

use workdir_signals::agents::PREAMBLE;
use workdir_signals::{Request, Workdir};

use super::Outcome;
use super::hook::read_payload;
use crate::args::Format;
use crate::failure::Failure;
use crate::{deadline, output};

pub(super) fn run(workdir: &Workdir, request: &Request, format: Format) -> Outcome {
    let payload = read_payload(None, request)?;
    if payload.call().is_none() {
        return Err(Failure::Usage(
            "the payload has no `tool_name`; send a tool call's payload".to_owned(),
        ));
    }
    let observation = workdir.observe(request, &payload);
    drop(payload);
    deadline::cancel();
    let print = |text: &dyn Display| output::print(|out| writeln!(out, "{text}"));
    Ok(match format {
        Format::Xml => print(&observation.xml()),
        Format::Json => output::json([&observation]),
        Format::ClaudeMem => observation.to_claude_mem().map_or(Ok(()), |body| print(&body)),
    }?)
}

pub(super) fn preamble() -> Outcome {
    Ok(output::print(|out| out.write_all(PREAMBLE.as_bytes()))?)
}
