use std::path::PathBuf;

use crate::Request;
use crate::display::show_word;

/// The program that workdir answers for: its name, its command and its folder of settings.
///
/// The default, `coily`, gives `~/.coily/` and `COILY_PRIMARY_DIR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct App {
    name: String,
    command: Option<String>,
    folder: Option<PathBuf>,
}

const DEFAULT_NAME: &str = "coily";

impl App {
    /// The app called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), command: None, folder: None }
    }

    /// Names the host's own command, which remedies then use in place of `workdir`.
    #[must_use]
    pub fn with_command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Fixes the folder for config, state and caches, whatever a request's variables say.
    #[must_use]
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Whether remedies name a host's own command, which may lack the `workdir` command's flags.
    pub fn has_own_command(&self) -> bool {
        self.command.is_some()
    }

    /// The command to put in a remedy: the host's own, `workdir`, or `workdir --app ward`.
    pub fn command(&self) -> String {
        match (&self.command, self.flag()) {
            (Some(command), _) => command.clone(),
            (None, Some(flag)) => format!("workdir {flag}"),
            (None, None) => "workdir".to_owned(),
        }
    }

    /// The flag that selects this app, unless it is the default.
    pub fn flag(&self) -> Option<String> {
        (self.name != DEFAULT_NAME).then(|| format!("--app {}", show_word(self.name.as_bytes())))
    }

    /// The app's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The variable that overrides every other signal.
    pub fn override_variable(&self) -> String {
        let stem = self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!("{}_PRIMARY_DIR", stem.to_ascii_uppercase())
    }

    /// Where config, state and caches live: the fixed folder, else `$WORKDIR_HOME`, else a
    /// dot-folder in the home folder.
    pub fn folder(&self, request: &Request) -> Option<PathBuf> {
        if let Some(folder) = self.folder.clone().or_else(|| request.path_var("WORKDIR_HOME")) {
            return Some(folder);
        }
        Some(request.home()?.join(format!(".{}", self.name)))
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new(DEFAULT_NAME)
    }
}
