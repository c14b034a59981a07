use std::path::{Path, PathBuf};

use workdir_signals::display::quote_posix;

use super::probe::{Probe, run_posix};
use super::{Profile, clap_completions, export_posix};

pub(super) const PROFILE: Profile = Profile {
    name: "bash",
    init: include_str!("init.bash"),
    prompt: include_str!("prompt.bash"),
    guard: Some(include_str!("guard.bash")),
    quote: quote_posix,
    export: export_posix,
    start_up: |request| {
        let home = request.home()?;
        // The terminals of macOS start login shells, which do not read `.bashrc`.
        Some(if cfg!(target_os = "macos") { login_file(home) } else { home.join(".bashrc") })
    },
    block: |binary, command, extras| {
        let load = |verb: &str| {
            let can_load = format!("[ -n \"${{BASH_VERSION-}}\" ] && [ -x {binary} ]");
            format!("if {can_load}; then eval \"$({command} {verb})\"; fi\n")
        };
        load(&format!("init bash{extras}")) + &load("completions bash")
    },
    completions: || clap_completions(clap_complete::Shell::Bash) + include_str!("repos.bash"),
    probe: Probe {
        programs: &["bash"],
        run: run_posix,
        as_terminal: if cfg!(target_os = "macos") { &["-l", "-i"] } else { &["-i"] },
        // A tool such as starship moves PROMPT_COMMAND to a variable of its own. The empty quotes
        // keep this script, which is a variable too, from matching.
        hook_test: "unset HISTFILE; answer=1; declare -F __workdir_prompt && \
                    [[ $(declare -p) == *+''__workdir_prompt* ]] && answer=0",
    },
};

/// A login shell reads only the first of these, so making an earlier one would turn off the user's.
pub(crate) fn login_file(home: &Path) -> PathBuf {
    let files = [".bash_profile", ".bash_login", ".profile"].map(|name| home.join(name));
    files.iter().find(|file| file.exists()).unwrap_or(&files[0]).clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_login_file_is_the_one_that_bash_reads() {
        let home = tempfile::tempdir().unwrap();
        assert_eq!(login_file(home.path()), home.path().join(".bash_profile"));
        for name in [".profile", ".bash_login", ".bash_profile"] {
            std::fs::write(home.path().join(name), "").unwrap();
            assert_eq!(login_file(home.path()), home.path().join(name));
        }
    }
}
