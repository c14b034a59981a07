//! Installed hooks that are out of date, or that their agent does not trust yet.

use std::path::Path;

use workdir_agents::{Hooks, Protocol};
use workdir_core::text::check_toml_size;
use workdir_session::Agent;

use crate::hooks::Own;
use crate::trust::is_trusted;
use crate::{Action, Check, Edit, Installer};

impl Installer<'_> {
    /// The note for such hooks. `commands` holds the words of each one in the file at `path`.
    pub(crate) fn check_stale(
        &self,
        agent: Agent,
        path: &Path,
        commands: &[Vec<String>],
    ) -> Option<Check> {
        let note = |problem: &str, fix| {
            let detail = format!("the hooks in {} {problem}", self.request.show(path));
            Some(Check::note(agent.name(), detail, fix))
        };
        let update = Some(format!("run `{} setup {agent}`", self.app.command()));
        let Hooks::Entries { entries, allows_comments, .. } = self.hooks(agent, false) else {
            // A module is no older for running another copy of the program.
            let installer = Self { program: commands.first()?.first()?.into(), ..self.clone() };
            let edit = installer.edit_agent(agent, Action::Install { guard: None }).ok()?;
            return if edit.is_change() { note("are out of date", update) } else { None };
        };
        let own = Own { program: &self.program };
        let file = Edit::open(path.to_owned()).ok()?;
        let text = file.read_text(|text| Ok(text.to_owned())).ok()?;
        let places = own.places(&text, allows_comments).ok()?;
        let mut missing: Vec<_> = entries.iter().map(|entry| entry.event).collect();
        missing.retain(|wanted| places.iter().all(|(event, _)| event != wanted));
        if !missing.is_empty() {
            return note(&format!("are out of date: they lack {}", missing.join(", ")), update);
        }

        let protocol = Protocol::of(agent);
        let trust_file = protocol.trust_file(self.request)?;
        let config = Edit::open(trust_file.clone()).ok()?;
        let config = config.read_text(|text| Ok(text.to_owned())).ok()?;
        if let Err(error) = check_toml_size(config.as_bytes()) {
            let file = self.request.show(&trust_file);
            return note(&format!("may not be trusted; {file} was not read, as {error}"), None);
        }
        let config = config.parse::<toml::Table>().ok()?;
        let settings = serde_json::from_str(&text).ok()?;
        let mut untrusted = Vec::new();
        for (event, place) in &places {
            if !is_trusted(&config, path, &settings, event, place) {
                untrusted.push(event.as_str());
            }
        }
        if untrusted.is_empty() {
            return None;
        }
        let problem = format!(
            "are not all trusted and turned on in {}, so {agent} skips {}",
            self.request.show(&trust_file),
            untrusted.join(", ")
        );
        note(&problem, protocol.advice().map(str::to_owned))
    }
}
