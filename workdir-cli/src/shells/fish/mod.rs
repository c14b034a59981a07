use workdir_signals::display::quote_posix;

use super::probe::{Probe, run_posix};
use super::{Profile, clap_completions, config_folder, export_posix};

pub(super) const PROFILE: Profile = Profile {
    name: "fish",
    init: include_str!("init.fish"),
    prompt: include_str!("prompt.fish"),
    guard: Some(include_str!("guard.fish")),
    quote: quote_posix,
    export: export_posix,
    start_up: |request| Some(config_folder(request, ".config")?.join("fish").join("config.fish")),
    // fish reads this file for scripts too.
    block: |binary, command, extras| {
        let load = |verb: String| {
            format!(
                "if status is-interactive; and test -x {binary}; {command} {verb} | source; end\n"
            )
        };
        load(format!("init fish{extras}")) + &load("completions fish".to_owned())
    },
    completions,
    probe: Probe {
        programs: &["fish"],
        run: run_posix,
        as_terminal: &["-i"],
        hook_test: "functions --query __workdir_prompt; set answer $status",
    },
};

fn completions() -> String {
    let mut script = String::new();
    for line in clap_completions(clap_complete::Shell::Fish).split_inclusive('\n') {
        // `-F` would put every file among the names of the repos.
        if line.contains(" -l repo ") {
            script.push_str(&line.replace(" -r -F", " -r"));
        } else {
            script.push_str(line);
        }
    }
    script + include_str!("repos.fish")
}
