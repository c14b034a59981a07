//! Installed hooks that are out of date, or that their agent does not trust yet.

use std::path::Path;

use workdir_agents::{Hooks, Protocol};
use workdir_core::paths;
use workdir_session::Agent;

use crate::hooks::Own;
use crate::{Action, Check, Edit, Health, Installer};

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
            Some(Check::new(agent.name(), Health::Note, detail, fix))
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
        let places = file.read_text(|text| own.places(text, allows_comments)).ok()?;
        let mut missing: Vec<_> = entries.iter().map(|entry| entry.event).collect();
        missing.retain(|wanted| places.iter().all(|(event, _)| event != wanted));
        if !missing.is_empty() {
            return note(&format!("are out of date: they lack {}", missing.join(", ")), update);
        }

        let protocol = Protocol::of(agent);
        let trust_file = protocol.trust_file(self.request)?;
        let advice = protocol.advice().map(str::to_owned);
        let config = Edit::open(trust_file.clone()).ok()?;
        let config = config.read_text(|text| Ok(text.parse::<toml::Table>())).ok()?.ok()?;
        if !places.iter().all(|(event, place)| is_trusted(&config, path, event, place)) {
            let list = self.request.show(&trust_file);
            return note(&format!("are not all trusted in {list}"), advice);
        }
        // An entry outlives a change to its hook, and its hash is in a private format.
        let saved = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        if saved(path)? > saved(&trust_file)? {
            return note("may have changed since they were trusted", advice);
        }
        None
    }
}

/// Whether the config has an entry `hooks.state."FILE:event_name:GROUP:INDEX"` that is turned on.
fn is_trusted(config: &toml::Table, file: &Path, event: &str, place: &str) -> bool {
    let words = event.chars().map(|letter| {
        if letter.is_uppercase() { format!("_{}", letter.to_lowercase()) } else { letter.into() }
    });
    let end = format!(":{}:{place}", words.collect::<String>().trim_start_matches('_'));
    let state = config.get("hooks").and_then(|hooks| hooks.get("state")?.as_table());
    state.into_iter().flatten().any(|(key, entry)| {
        key.strip_suffix(&end)
            .is_some_and(|named| paths::real(Path::new(named)) == paths::real(file))
            && entry.get("trusted_hash").is_some()
            && entry.get("enabled").and_then(toml::Value::as_bool) != Some(false)
    })
}
