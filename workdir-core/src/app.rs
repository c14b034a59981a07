use std::path::PathBuf;

use crate::Request;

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
