use std::path::PathBuf;

use workdir_signals::Request;
use workdir_signals::display::quote_powershell;
use workdir_signals::setup::on_path;

use super::probe::{MARK, Probe};
use super::{Profile, clap_completions, config_folder};

pub(super) const PROFILE: Profile = Profile {
    name: "powershell",
    init: include_str!("init.ps1"),
    prompt: include_str!("prompt.ps1"),
    // A function cannot pass `--` on to a program unchanged.
    guard: None,
    quote: quote_powershell,
    export: |name, value| {
        format!("$env:{name} = {}", quote_powershell(&String::from_utf8_lossy(value))).into_bytes()
    },
    start_up,
    block: |binary, command, extras| {
        let load = |verb: String| {
            let run = format!("Invoke-Expression (& {command} {verb} | Out-String)");
            format!("if (Test-Path -LiteralPath {binary}) {{ {run} }}\n")
        };
        load(format!("init powershell{extras}")) + &load("completions powershell".to_owned())
    },
    completions: || clap_completions(clap_complete::Shell::PowerShell),
    probe: Probe {
        programs: &["pwsh", "powershell"],
        run,
        as_terminal: &[],
        // Other tools wrap or replace `prompt`, so the test draws one, and records no visit.
        hook_test: "function global:__workdir_run {}; $answer = 1; \
            try { $null = prompt; if ($global:__workdir.Here) { $answer = 0 } } catch {}",
    },
};

fn run(script: &str) -> [String; 2] {
    let print = format!(
        "[Console]::OutputEncoding = [Text.Encoding]::UTF8; \
         [Console]::WriteLine(); [Console]::WriteLine('{MARK}' + $answer)"
    );
    ["-Command".to_owned(), format!("{script}; {print}")]
}

fn start_up(request: &Request) -> Option<PathBuf> {
    let folder = if !cfg!(windows) {
        config_folder(request, ".config")?.join("powershell")
    } else if on_path("pwsh", request).next().is_some() {
        request.home()?.join("Documents").join("PowerShell")
    } else {
        request.home()?.join("Documents").join("WindowsPowerShell")
    };
    Some(folder.join("Microsoft.PowerShell_profile.ps1"))
}
