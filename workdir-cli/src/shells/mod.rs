//! What differs by shell. Each has a folder here with its scripts, and a row in [`Shell::profile`].
//! In a script, `@WORKDIR@` stands for the command and `@MANAGERS@` for the package managers.

pub(crate) mod bash;
mod fish;
mod nu;
mod powershell;
pub(crate) mod probe;
pub(crate) mod theme;
mod zsh;

use std::fmt;
use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory, ValueEnum};
use clap_complete::Generator;
use workdir_signals::display::quote;
use workdir_signals::gate::ManifestGate;
use workdir_signals::setup::Installer;
use workdir_signals::{App, Request};

use self::probe::Probe;
use crate::args::{Cli, Shell};

pub(crate) struct Profile {
    pub(crate) name: &'static str,
    /// Records visits, and defines `wcd`.
    init: &'static str,
    /// Puts the segment in front of the prompt.
    prompt: &'static str,
    /// Asks before a typed package manager runs in the wrong place.
    pub(crate) guard: Option<&'static str>,
    quote: fn(&str) -> String,
    /// The line that sets a variable.
    pub(crate) export: fn(&str, &[u8]) -> Vec<u8>,
    pub(crate) start_up: fn(&Request) -> Option<PathBuf>,
    /// What `setup` puts in the start-up file, given the quoted binary and the command. It is
    /// silent once the binary is gone. `setup` knows its lines by their words, which `block.rs`
    /// in `workdir-setup` lists.
    pub(crate) block: fn(&str, &str, Extras) -> String,
    pub(crate) completions: fn() -> String,
    pub(crate) probe: Probe,
}

/// The optional parts of `init`.
#[derive(Clone, Copy)]
pub(crate) struct Extras {
    pub(crate) guard: bool,
    pub(crate) prompt: bool,
}

impl Extras {
    /// Those that a start-up file's block asks for, if it is for this shell.
    pub(crate) fn in_block(block: &str, shell: Shell) -> Option<Self> {
        let (_, rest) = block.split_once(&format!(" init {shell}"))?;
        let flags = rest.lines().next().unwrap_or_default();
        Some(Self { guard: flags.contains("--guard"), prompt: flags.contains("--prompt") })
    }
}

impl fmt::Display for Extras {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.prompt {
            f.write_str(" --prompt")?;
        }
        if self.guard {
            f.write_str(" --guard")?;
        }
        Ok(())
    }
}

impl Shell {
    pub(crate) fn profile(self) -> &'static Profile {
        match self {
            Self::Bash => &bash::PROFILE,
            Self::Zsh => &zsh::PROFILE,
            Self::Fish => &fish::PROFILE,
            Self::Powershell => &powershell::PROFILE,
            Self::Nu => &nu::PROFILE,
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::from_str(name, true).ok()
    }

    /// The user's login shell.
    pub(crate) fn of_user(request: &Request) -> Option<Self> {
        match request.var("SHELL") {
            Some(path) => Self::named(Path::new(path).file_stem()?.to_str()?),
            None => cfg!(windows).then_some(Self::Powershell),
        }
    }

    /// Whether its start-up file has the block that `setup` writes.
    pub(crate) fn has_block(self, installer: &Installer<'_>, request: &Request) -> bool {
        self.installed(installer, request).is_some()
    }

    /// What that block asks for.
    pub(crate) fn installed(self, installer: &Installer<'_>, request: &Request) -> Option<Extras> {
        Extras::in_block(&installer.start_up_block(&(self.profile().start_up)(request)?)?, self)
    }

    /// The words that run workdir for `app`, quoted for this shell.
    pub(crate) fn command(self, program: &Path, app: &App) -> String {
        let program = (self.profile().quote)(&program.to_string_lossy());
        match app.flag() {
            Some(flag) => format!("{program} {flag}"),
            None => program,
        }
    }

    /// What `setup` puts in the start-up file.
    pub(crate) fn block(self, program: &Path, app: &App, extras: Extras) -> String {
        let binary = (self.profile().quote)(&program.to_string_lossy());
        (self.profile().block)(&binary, &self.command(program, app), extras)
    }

    /// What `init` prints.
    pub(crate) fn script(self, command: &str, extras: Extras) -> String {
        let profile = self.profile();
        let mut parts = vec![profile.init];
        if extras.prompt {
            parts.push(profile.prompt);
        }
        if extras.guard {
            parts.extend(profile.guard);
        }
        let managers: Vec<_> = ManifestGate::default().programs().collect();
        parts.join("\n").replace("@MANAGERS@", &managers.join(" ")).replace("@WORKDIR@", command)
    }
}

impl fmt::Display for Shell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.profile().name)
    }
}

/// fish has an `export` too.
fn export_posix(name: &str, value: &[u8]) -> Vec<u8> {
    [b"export ", name.as_bytes(), b"=", &quote(value)].concat()
}

/// `$XDG_CONFIG_HOME`, or else `fallback` in the home folder.
fn config_folder(request: &Request, fallback: &str) -> Option<PathBuf> {
    request.path_var("XDG_CONFIG_HOME").or_else(|| Some(request.home()?.join(fallback)))
}

/// clap's completions, without the hidden verbs that it would offer.
fn clap_completions(generator: impl Generator) -> String {
    let whole = Cli::command();
    let mut script = Vec::new();
    let mut command = Command::new("workdir")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments())
        .subcommands(whole.get_subcommands().filter(|verb| !verb.is_hide_set()));
    clap_complete::generate(generator, &mut command, "workdir", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
