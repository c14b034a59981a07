use super::probe::{MARK, Probe};
use super::{Profile, clap_completions, config_folder};
use crate::args::Shell;

const CONFIG_FOLDER: &str = if cfg!(windows) {
    "AppData/Roaming"
} else if cfg!(target_os = "macos") {
    "Library/Application Support"
} else {
    ".config"
};

pub(super) const PROFILE: Profile = Profile {
    name: "nu",
    init: include_str!("init.nu"),
    prompt: include_str!("prompt.nu"),
    // A command cannot be wrapped at run time.
    guard: None,
    quote,
    // nushell has no `eval`, so this is a record for `from json | load-env`.
    export: |name, value| {
        serde_json::json!({name: String::from_utf8_lossy(value)}).to_string().into_bytes()
    },
    start_up: |request| {
        Some(
            config_folder(request, CONFIG_FOLDER)?
                .join("nushell")
                .join("autoload")
                .join("workdir.nu"),
        )
    },
    // For the same reason, the block holds the scripts themselves.
    block: |_, command, extras| {
        format!(
            "# made by: {command} init nu{extras}\n{}\n{}",
            Shell::Nu.script(command, extras),
            completions()
        )
    },
    completions,
    probe: Probe {
        programs: &["nu"],
        // With `-c`, nushell would skip its autoload folder.
        run: |script| ["-e".to_owned(), format!("{script}; print '' $'{MARK}($answer)'; exit")],
        as_terminal: &["-i", "--no-history"],
        // The block outlives the binary, so the test also calls a command that runs it.
        hook_test: "let answer = try { __workdir_names; \
            if '__workdir_prompt' in $env.config.hooks.pre_prompt { 0 } else { 1 } } catch { 1 }",
    },
};

/// Its strings in double quotes take JSON's escapes, and expand nothing.
fn quote(word: &str) -> String {
    serde_json::Value::from(word).to_string()
}

fn completions() -> String {
    clap_completions(clap_complete_nushell::Nushell)
}
