use std::path::PathBuf;

use workdir_signals::Request;
use workdir_signals::display::quote_posix;

use super::probe::{Probe, run_posix};
use super::{Profile, clap_completions, export_posix, probe};
use crate::args::Shell;

pub(super) const PROFILE: Profile = Profile {
    name: "zsh",
    init: include_str!("init.zsh"),
    prompt: include_str!("prompt.zsh"),
    guard: Some(include_str!("guard.zsh")),
    quote: quote_posix,
    export: export_posix,
    start_up,
    block: |binary, command, extras| {
        let load = |condition: &str, verb: &str| {
            let can_load = format!("[ -n \"${{ZSH_VERSION-}}\" ] && [ -x {binary} ]{condition}");
            format!("if {can_load}; then eval \"$({command} {verb})\"; fi\n")
        };
        load("", &format!("init zsh{extras}"))
            + &load(" && typeset -f compdef >/dev/null", "completions zsh")
    },
    completions,
    probe: Probe {
        programs: &["zsh"],
        run: run_posix,
        as_terminal: if cfg!(target_os = "macos") { &["-l", "-i"] } else { &["-i"] },
        hook_test: "unset HISTFILE; answer=1; whence __workdir_prompt && \
                    [[ ${precmd_functions[*]-} == *__workdir_prompt* ]] && answer=0",
    },
};

/// zsh is asked, because `.zshenv` may set `ZDOTDIR` without exporting it.
fn start_up(request: &Request) -> Option<PathBuf> {
    let folder = match probe::ask(Shell::Zsh, &[], "answer=${ZDOTDIR-}", request) {
        Ok(folder) if !folder.is_empty() => request.absolute(folder.as_ref()),
        _ => request.path_var("ZDOTDIR").or_else(|| request.home().map(Into::into))?,
    };
    Some(folder.join(".zshrc"))
}

fn completions() -> String {
    let script = clap_completions(clap_complete::Shell::Zsh);
    let lines = script.split_inclusive('\n').map(|line| match line {
        _ if line.starts_with("#compdef") => [line, include_str!("repos.zsh")].concat(),
        // Under `emulate sh`, a subscript needs braces, and a function's file must be marked as zsh's.
        _ if line.contains("autoload -U ") => line.replace("-U ", "-Uz "),
        _ if line.starts_with("(( $+functions[") => line.replace("$+", "${+").replace(']', "]}"),
        _ if line.contains("--to=[") => line.replace(":_default'", ":_workdir_ids'"),
        _ if ["'::repo ", "'*::repos ", "--repo=["].iter().any(|spec| line.contains(spec)) => {
            // With two colons, zsh would take a flag after the first repo for another repo.
            line.replace("'*::", "'*:").replace(":_files'", ":_workdir_repos'")
        }
        _ => line.to_owned(),
    });
    lines.collect()
}
