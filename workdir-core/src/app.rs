use std::path::PathBuf;

use crate::Request;
use crate::display::show_word;

/// The name that the folder of settings and the override variable go by.
///
/// The default, `coily`, gives `~/.coily/` and `COILY_PRIMARY_DIR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct App(String);

impl App {
    /// The app called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// The command that acts for this app, to put in a remedy: `workdir`, or `workdir --app ward`.
    pub fn command(&self) -> String {
        match self.flag() {
            Some(flag) => format!("workdir {flag}"),
            None => "workdir".to_owned(),
        }
    }

    /// The flag that selects this app, unless it is the default.
    pub fn flag(&self) -> Option<String> {
        (*self != Self::default()).then(|| format!("--app {}", show_word(self.0.as_bytes())))
    }

    /// The app's name.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// The variable that overrides every other signal.
    pub fn override_variable(&self) -> String {
        let stem = self.0.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!("{}_PRIMARY_DIR", stem.to_ascii_uppercase())
    }

    /// Where config, state and caches live: `$WORKDIR_HOME`, else a dot-folder in the home folder.
    pub fn folder(&self, request: &Request) -> Option<PathBuf> {
        request
            .path_var("WORKDIR_HOME")
            .or_else(|| Some(request.home()?.join(format!(".{}", self.0))))
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new("coily")
    }
}
