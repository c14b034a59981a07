//! What `setup` puts in an agent's settings.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use workdir_core::quoting::{quote_posix, quote_powershell};
use workdir_core::{App, Request};

use crate::EventRow;
use crate::Protocol;
use crate::payload::Event;

/// The function that both JavaScript modules share, and the line by which they import it.
const BRIDGE: &str = include_str!("bridge.js");
const BRIDGE_IMPORT: &str = "import { ask } from \"../bridge.js\";\n";
const BRIDGE_COMMAND: &str = "[\"workdir\", \"hook\"]";

pub(crate) struct Settings {
    /// The file, from the agent's folder.
    pub(crate) file: &'static str,
    pub(crate) layout: Layout,
    pub(crate) allows_comments: bool,
    /// Whether the file needs `"version": 1`.
    pub(crate) has_version: bool,
    /// Whether a hook that fails, as a missing program does, makes the agent deny the call.
    pub(crate) failure_denies: bool,
    /// Whether it also runs the hooks in another agent's settings.
    pub(crate) runs_others_hooks: bool,
    /// What the user must do before the hooks will run.
    pub(crate) advice: Option<&'static str>,
    /// The file that lists the hooks which the user has trusted, from the agent's folder.
    pub(crate) trust_file: Option<&'static str>,
}

pub(crate) enum Layout {
    /// Each event has a list of groups, and each group a list of commands with this timeout.
    Nested { timeout: u32 },
    /// Each event has a list of what this function makes of the event's name and the command.
    Entries(fn(&str, &str) -> Value),
    /// The file is this JavaScript module.
    Module(&'static str),
}

impl Settings {
    pub(crate) const fn new(file: &'static str, layout: Layout) -> Self {
        Self {
            file,
            layout,
            allows_comments: false,
            has_version: false,
            failure_denies: false,
            runs_others_hooks: false,
            advice: None,
            trust_file: None,
        }
    }
}

/// How a hook starts workdir.
#[derive(Clone, Copy, Debug)]
pub struct HookCommand<'a> {
    /// The binary.
    pub program: &'a Path,
    /// The app that it acts for.
    pub app: &'a App,
    /// Whether it may deny calls.
    pub is_guarded: bool,
}

/// What an agent's settings should hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Hooks {
    /// These entries, under `hooks` in a JSON file that may hold other things too.
    #[non_exhaustive]
    Entries {
        /// One entry for each event.
        entries: Vec<HookEntry>,
        /// Whether the agent accepts comments in the file.
        allows_comments: bool,
        /// Whether the file needs `"version": 1`.
        has_version: bool,
    },
    /// A file that is all workdir's.
    File(String),
}

/// One item for an event's list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HookEntry {
    /// The event's name.
    pub event: &'static str,
    /// The shell line in it.
    pub command: String,
    /// The item, as indented JSON.
    pub json: String,
}

impl Protocol {
    /// The file that its hooks go in.
    pub fn settings_file(&self, request: &Request) -> Option<PathBuf> {
        let mut file = self.agent.folder(request)?;
        file.extend(self.settings.file.split('/'));
        Some(file)
    }

    /// What the user must do before new hooks will run, if anything.
    pub fn advice(&self) -> Option<&'static str> {
        self.settings.advice
    }

    /// The file that lists the hooks which the user has trusted, if it runs no others.
    pub fn trust_file(&self, request: &Request) -> Option<PathBuf> {
        Some(self.agent.folder(request)?.join(self.settings.trust_file?))
    }

    /// Whether its hooks can deny a call.
    pub fn can_be_guarded(&self) -> bool {
        self.events.iter().any(|row| row.event == Event::BeforeCall)
    }

    /// What its settings should hold, so that it runs `command`.
    pub fn hooks(&self, command: &HookCommand<'_>) -> Hooks {
        let settings = &self.settings;
        // Every shell on Windows takes forward slashes, and only some take backslashes.
        let program = command.program.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let words = |guards: bool| {
            let mut words = vec![&*program];
            if command.app.flag().is_some() {
                words.extend(["--app", command.app.name()]);
            }
            words.extend(["hook", "--agent", self.agent.name()]);
            if guards && command.is_guarded {
                words.push("--guard");
            }
            words
        };
        if let Layout::Module(source) = settings.layout {
            let bridge = BRIDGE
                .replace(BRIDGE_COMMAND, &json!(words(true)).to_string())
                .replace("\nexport function", "\nfunction");
            return Hooks::File(source.replace(BRIDGE_IMPORT, &bridge));
        }
        let entry = |row: &EventRow| {
            let command = self.shell_line(&words(row.event == Event::BeforeCall));
            HookEntry { event: row.name, json: format!("{:#}", self.entry(row, &command)), command }
        };
        Hooks::Entries {
            entries: self.hooked().map(entry).collect(),
            allows_comments: settings.allows_comments,
            has_version: settings.has_version,
        }
    }

    fn hooked(&self) -> impl Iterator<Item = &'static EventRow> {
        self.events.iter().filter(|row| row.is_hooked)
    }

    fn shell_line(&self, words: &[&str]) -> String {
        let mut line = words.iter().copied().map(quote_posix).collect::<Vec<_>>().join(" ");
        if cfg!(windows) && self.uses_powershell && line.contains('\'') {
            let word = |word: &&str| {
                if quote_posix(word) == *word { (*word).to_owned() } else { quote_powershell(word) }
            };
            line = format!("& {}", words.iter().map(word).collect::<Vec<_>>().join(" "));
        }
        if self.settings.failure_denies { line + "; exit 0" } else { line }
    }

    fn entry(&self, row: &EventRow, command: &str) -> Value {
        let mut entry = match self.settings.layout {
            Layout::Nested { timeout } => {
                json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]})
            }
            Layout::Entries(entry) => entry(row.name, command),
            Layout::Module(_) => json!({}),
        };
        if let Some(matcher) = row.matcher {
            entry["matcher"] = matcher.into();
        }
        entry
    }
}
