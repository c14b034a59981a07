use workdir_signals::display::quote_posix;

use super::{Profile, clap_completions, export_posix};

pub(super) const PROFILE: Profile = Profile {
    name: "bash",
    init: include_str!("init.bash"),
    prompt: include_str!("prompt.bash"),
    guard: Some(include_str!("guard.bash")),
    quote: quote_posix,
    export: export_posix,
    // The terminals of macOS start login shells, which do not read `.bashrc`.
    start_up: |request| {
        Some(request.home()?.join(if cfg!(target_os = "macos") {
            ".bash_profile"
        } else {
            ".bashrc"
        }))
    },
    block: |binary, command, extras| {
        let load = |verb: &str| {
            let can_load = format!("[ -n \"${{BASH_VERSION-}}\" ] && [ -x {binary} ]");
            format!("if {can_load}; then eval \"$({command} {verb})\"; fi\n")
        };
        load(&format!("init bash{extras}")) + &load("completions bash")
    },
    completions: || clap_completions(clap_complete::Shell::Bash) + include_str!("repos.bash"),
    hook_test: Some((
        if cfg!(target_os = "macos") { &["-l", "-i"] } else { &["-i"] },
        "unset HISTFILE; answer=0; declare -F __workdir_prompt || answer=1",
    )),
};
