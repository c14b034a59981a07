//! `setup`.

use std::path::PathBuf;

use workdir_signals::Request;
use workdir_signals::support::text::quote;

use super::Outcome;
use crate::args::{Agent, Setup};
use crate::output;
use crate::settings::{Hooks, SettingsFile};

pub(super) fn run(request: &Request, args: &Setup) -> Outcome {
    let file = SettingsFile::open(args.agent, request)?;
    let program = String::from_utf8_lossy(&quote(program(request).as_os_str().as_encoded_bytes()))
        .into_owned();
    let hooks = Hooks { agent: args.agent, program: &program, guard: args.guard };
    let text =
        file.edited(
            |settings| if args.remove { hooks.remove(settings) } else { hooks.add(settings) },
        )?;
    if args.print {
        output::print(|out| out.write_all(text.as_bytes()))?;
    } else {
        let changed = file.save(&text)?;
        let what = match (args.remove, changed) {
            (false, true) => "added the hooks to",
            (false, false) => "the hooks are already in",
            (true, true) => "removed the hooks from",
            (true, false) => "there are no workdir hooks in",
        };
        output::note(&format!("{what} {}", request.show(file.path())));
    }
    if args.agent == Agent::Codex && !args.remove {
        output::note(
            "Codex runs a hook only once you trust it: start codex, then review and trust the new \
             hooks",
        );
    }
    Ok(())
}

/// In full, because an agent's `PATH` may not be the shell's. A link on the `PATH` is preferred
/// to its target, which a package manager moves at each upgrade.
fn program(request: &Request) -> PathBuf {
    let own = std::env::current_exe().and_then(|own| own.canonicalize()).ok();
    let link = super::on_path(request).find(|program| program.canonicalize().ok() == own);
    link.or(own).unwrap_or_else(|| "workdir".into())
}
