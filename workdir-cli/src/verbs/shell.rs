//! `init` and `completions`.

use clap::{Command, CommandFactory};
use workdir_signals::Request;
use workdir_signals::support::text::quote;

use super::Outcome;
use crate::args::{Cli, Shell};
use crate::output;

pub(super) fn init(request: &Request, shell: Shell) -> Outcome {
    let script = match shell {
        Shell::Bash => include_str!("../../shell/init.bash"),
        Shell::Zsh => include_str!("../../shell/init.zsh"),
        Shell::Fish => include_str!("../../shell/init.fish"),
    };
    // A build that is not installed must still be found from every folder.
    let own = std::env::current_exe().ok().filter(|_| super::on_path(request).next().is_none());
    let program = own.map_or(b"workdir".to_vec(), |own| quote(own.as_os_str().as_encoded_bytes()));
    let pieces: Vec<_> = script.split("@WORKDIR@").map(str::as_bytes).collect();
    Ok(output::print(|out| out.write_all(&pieces.join(&program[..])))?)
}

/// clap's completions, plus repo names for `bind`.
pub(super) fn completions(shell: Shell) -> Outcome {
    let generate = |shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut completable(), "workdir", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let script = match shell {
        Shell::Bash => {
            generate(clap_complete::Shell::Bash) + include_str!("../../shell/repos.bash")
        }
        Shell::Fish => {
            generate(clap_complete::Shell::Fish) + include_str!("../../shell/repos.fish")
        }
        Shell::Zsh => {
            let script = generate(clap_complete::Shell::Zsh);
            let lines = script.split_inclusive('\n').map(|line| match line {
                _ if line.starts_with("#compdef") => {
                    [line, include_str!("../../shell/repos.zsh")].concat()
                }
                _ if line.starts_with("'::repo ") => line.replace(":_files'", ":_workdir_repos'"),
                _ => line.to_owned(),
            });
            lines.collect()
        }
    };
    Ok(output::print(|out| out.write_all(script.as_bytes()))?)
}

/// The command without its hidden verb, which clap_complete would offer.
fn completable() -> Command {
    let whole = Cli::command();
    Command::new("workdir")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments())
        .subcommands(whole.get_subcommands().filter(|verb| !verb.is_hide_set()))
}
