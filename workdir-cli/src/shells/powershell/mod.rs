use std::path::PathBuf;
use std::sync::OnceLock;

use workdir_signals::Request;
use workdir_signals::display::quote_powershell;
use workdir_signals::setup::on_path;

use super::probe::{self, MARK, Probe};
use super::{Profile, clap_completions, config_folder};
use crate::args::Shell;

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
    const FILE: &str = "Microsoft.PowerShell_profile.ps1";
    // PowerShell is slow to start, so it is asked once, and only where the place varies.
    static ASKED: OnceLock<Option<PathBuf>> = OnceLock::new();
    if !cfg!(windows) {
        return Some(config_folder(request, ".config")?.join("powershell").join(FILE));
    }
    if let Some(path) = ASKED.get_or_init(|| ask_for_profile(request)) {
        return Some(path.clone());
    }
    let has_pwsh = on_path("pwsh", request).next().is_some();
    let folder = if has_pwsh { "PowerShell" } else { "WindowsPowerShell" };
    Some(request.home()?.join("Documents").join(folder).join(FILE))
}

/// OneDrive and group policy move the Documents folder, which holds the profile.
fn ask_for_profile(request: &Request) -> Option<PathBuf> {
    let answer = probe::ask(Shell::Powershell, &["-NoProfile"], "$answer = $PROFILE", request);
    Some(PathBuf::from(answer.ok()?)).filter(|path| path.is_absolute())
}
