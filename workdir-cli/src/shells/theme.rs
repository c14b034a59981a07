//! Themes that draw the whole prompt, and so drop the segment.

use std::path::PathBuf;

use workdir_signals::setup::Installer;
use workdir_signals::{App, Request};

use crate::args::Shell;

/// A theme's name, and how to give it the segment.
pub(crate) struct Theme {
    name: &'static str,
    file: PathBuf,
    recipe: String,
}

impl Theme {
    /// The one that draws the prompt of the shell which ran workdir, if it lacks the segment and the
    /// user has not turned that off. Each is known by a variable that it exports.
    pub(crate) fn hiding_segment(app: &App, request: &Request) -> Option<Self> {
        let (home, command) = (request.home()?, app.command());
        let theme = if request.var("STARSHIP_SHELL").is_some() {
            Self {
                name: "starship",
                file: request
                    .path_var("STARSHIP_CONFIG")
                    .unwrap_or_else(|| home.join(".config").join("starship.toml")),
                recipe: format!(
                    "add a `[custom.workdir]` table with `command = \"{command} prompt\"` and \
                     `when = true`"
                ),
            }
        } else if request.var("P9K_TTY").is_some() {
            Self {
                name: "powerlevel10k",
                file: request.path_var("ZDOTDIR").unwrap_or_else(|| home.into()).join(".p10k.zsh"),
                recipe: format!(
                    "list `workdir` in POWERLEVEL9K_LEFT_PROMPT_ELEMENTS, and define \
                     `prompt_workdir() {{ p10k segment -t \"$({command} prompt)\" }}`"
                ),
            }
        } else {
            return None;
        };
        let call = format!("{command} prompt");
        if theme.file.is_file()
            && std::fs::read_to_string(&theme.file).is_ok_and(|text| text.contains(&call))
        {
            return None;
        }
        let installer = Installer::new(app, request);
        let extras = Shell::of_user(request).and_then(|own| own.installed(&installer, request));
        extras.is_none_or(|extras| extras.prompt).then_some(theme)
    }

    pub(crate) fn problem(&self) -> String {
        format!("{} draws the prompt, so it has no segment", self.name)
    }

    pub(crate) fn remedy(&self, request: &Request) -> String {
        format!("in {}, {}", request.show(&self.file), self.recipe)
    }
}
