//! Whose hooks a file holds. One set-up does not replace or remove another's.

use std::path::Path;

use workdir_agents::Protocol;
use workdir_core::App;
use workdir_core::display::printable;
use workdir_core::paths::is_same_file;
use workdir_session::Agent;

use crate::{Installer, SetupError};

impl Installer<'_> {
    /// Refuses a start-up file whose block is another app's.
    pub(crate) fn check_block_owner(&self, path: &Path, block: &str) -> Result<(), SetupError> {
        let Some((start, _)) = block.split_once(" init ") else { return Ok(()) };
        let line = start.lines().last().unwrap_or_default();
        let flag = line.rfind(" --app ").map(|at| &line[at + 1..]);
        if flag == self.app.flag().as_deref() {
            return Ok(());
        }
        let shell = block[start.len()..].split_whitespace().nth(1).unwrap_or_default();
        let shell: String = shell.chars().take_while(char::is_ascii_alphabetic).collect();
        let flag = flag.map(|flag| format!(" {}", printable(flag))).unwrap_or_default();
        let command = format!("workdir{flag} setup {shell}");
        Err(SetupError::Taken { path: path.to_owned(), command })
    }

    /// The app and the agent that the hooks in `agent`'s settings act for, if they are others.
    /// `commands` holds the words of each hook.
    pub(crate) fn other_owner(
        &self,
        agent: Agent,
        path: &Path,
        commands: &[Vec<String>],
    ) -> Option<(App, Agent)> {
        // Hooks that were only copied from another agent's file are this one's to mend.
        let shares_file = |other: &Agent| {
            let file = Protocol::of(*other).settings_file(self.request);
            file.is_some_and(|file| is_same_file(&file, path))
        };
        commands.iter().find_map(|words| {
            let app = value_of("--app", words).map_or_else(App::default, App::new);
            let named = value_of("--agent", words).and_then(|name| name.parse().ok());
            let owner = named.filter(shares_file).unwrap_or(agent);
            (app.name() != self.app.name() || owner != agent).then_some((app, owner))
        })
    }
}

fn value_of<'a>(flag: &str, words: &'a [String]) -> Option<&'a str> {
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match word.strip_prefix(flag) {
            Some("") => return words.next().map(String::as_str),
            Some(rest) if rest.starts_with('=') => return Some(&rest[1..]),
            _ => {}
        }
    }
    None
}
