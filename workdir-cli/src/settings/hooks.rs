//! workdir's entries in the settings. All three agents nest them alike:
//! `{"hooks": {EVENT: [{"hooks": [{"type": "command", "command": …}]}]}}`.

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject};

use crate::args::Agent;

pub(crate) struct Hooks<'a> {
    pub(crate) agent: Agent,
    /// This program's path, quoted for a shell.
    pub(crate) program: &'a str,
    pub(crate) guard: bool,
}

impl Hooks<'_> {
    /// A call that succeeds starts one process. Only Claude has an event for failed calls alone,
    /// which the not-found hint needs.
    fn events(&self) -> &'static [&'static str] {
        match self.agent {
            Agent::Claude => {
                &["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUseFailure"]
            }
            Agent::Codex => &["SessionStart", "UserPromptSubmit", "PreToolUse"],
            Agent::Gemini => &["SessionStart", "BeforeAgent", "BeforeTool"],
        }
    }

    pub(crate) fn add(&self, settings: &CstObject) -> Result<(), String> {
        let hooks =
            settings.object_value_or_create("hooks").ok_or("its `hooks` is not an object")?;
        for event in self.events() {
            let groups = hooks
                .array_value_or_create(event)
                .ok_or_else(|| format!("its `hooks.{event}` is not a list"))?;
            let guards = self.guard && matches!(*event, "PreToolUse" | "BeforeTool");
            let command = format!("{} hook{}", self.program, if guards { " --guard" } else { "" });
            let installed = self.own_entries(&groups);
            if installed.is_empty() {
                groups.append(self.group(&command));
            }
            for (_, entry) in
                installed.iter().filter(|(_, entry)| command_of(entry).as_ref() != Some(&command))
            {
                entry
                    .get("command")
                    .inspect(|field| field.set_value(CstInputValue::String(command.clone())));
            }
        }
        Ok(())
    }

    /// Takes the entries out, with each group, event and `hooks` that this leaves empty.
    pub(crate) fn remove(&self, settings: &CstObject) -> Result<(), String> {
        let Some(field) = settings.get("hooks") else { return Ok(()) };
        let hooks = field.object_value().ok_or("its `hooks` is not an object")?;
        let had_events = !hooks.properties().is_empty();
        for (event, groups) in hooks
            .properties()
            .into_iter()
            .filter_map(|event| Some((event.clone(), event.array_value()?)))
        {
            let installed = self.own_entries(&groups);
            let had_own = !installed.is_empty();
            for (group, entry) in installed {
                entry.remove();
                if group.array_value("hooks").is_some_and(|entries| entries.elements().is_empty()) {
                    group.remove();
                }
            }
            if had_own && groups.elements().is_empty() {
                event.remove();
            }
        }
        if had_events && hooks.properties().is_empty() {
            field.remove();
        }
        Ok(())
    }

    /// Each entry that runs `workdir hook` and nothing else, with its group.
    fn own_entries(&self, groups: &CstArray) -> Vec<(CstObject, CstObject)> {
        let objects =
            |array: &CstArray| array.elements().into_iter().filter_map(|node| node.as_object());
        let entries = objects(groups).flat_map(|group| {
            let entries: Vec<_> = group.array_value("hooks").iter().flat_map(objects).collect();
            entries.into_iter().map(move |entry| (group.clone(), entry))
        });
        entries
            .filter(|(_, entry)| command_of(entry).is_some_and(|command| self.is_own(&command)))
            .collect()
    }

    fn is_own(&self, command: &str) -> bool {
        let Some(program) =
            command.strip_suffix(" --guard").unwrap_or(command).strip_suffix(" hook")
        else {
            return false;
        };
        let quoted =
            program.strip_prefix(['\'', '"']).and_then(|program| program.strip_suffix(['\'', '"']));
        let path = quoted.or(Some(program).filter(|program| !program.contains(' ')));
        program == self.program
            || path.is_some_and(|path| path.rsplit('/').next() == Some("workdir"))
    }

    fn group(&self, command: &str) -> CstInputValue {
        // Gemini counts in milliseconds, and the others in seconds.
        let timeout = if self.agent == Agent::Gemini { "5000" } else { "5" };
        let entry = CstInputValue::Object(vec![
            ("type".into(), CstInputValue::String("command".into())),
            ("command".into(), CstInputValue::String(command.into())),
            ("timeout".into(), CstInputValue::Number(timeout.into())),
        ]);
        CstInputValue::Object(vec![("hooks".into(), CstInputValue::Array(vec![entry]))])
    }
}

fn command_of(entry: &CstObject) -> Option<String> {
    entry.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}
