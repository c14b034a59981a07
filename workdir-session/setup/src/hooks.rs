//! workdir's entries in an agent's settings: `{"hooks": {EVENT: [ENTRY]}}`, where an entry has a
//! `command`, or is a group with a list of `hooks` that have one.

use std::ops::Range;
use std::path::Path;

use jsonc_parser::ast::{ObjectProp, Value};
use workdir_agents::{HookEntry, Hooks};
use workdir_command::program_name;
use workdir_core::Request;

use crate::json::{Container, Document, check_size, range_of};

/// Every module that `setup` writes has this in its first line, and its command in the other.
const MODULE_MARK: &str = "`workdir setup ";
const MODULE_COMMAND: &str = "const [PROGRAM, ...ARGUMENTS] = ";
const VERSION: &str = "\"version\": 1";
/// Each removal parses the file again, so their number is bounded.
const MAX_ENTRIES: usize = 256;

/// Tells workdir's entries from the user's, whichever release wrote them.
pub(super) struct Own<'a> {
    pub(super) program: &'a Path,
}

/// One of workdir's commands in a file.
struct InstalledHook<'a> {
    event: String,
    words: Vec<String>,
    command: String,
    /// Where the command's string is.
    range: Range<usize>,
    /// The containers from the root down, each with its item that leads to the command.
    parents: Vec<(&'a Value<'a>, Range<usize>)>,
}

impl Own<'_> {
    /// The words of each of workdir's commands, or why the file cannot be used.
    pub(super) fn commands(&self, text: &str, hooks: &Hooks) -> Result<Vec<Vec<String>>, String> {
        let Hooks::Entries { allows_comments, .. } = hooks else {
            check_module(text)?;
            let list = text
                .lines()
                .find_map(|line| line.strip_prefix(MODULE_COMMAND)?.trim_end().strip_suffix(';'));
            let list = list.and_then(|list| Document::parse(list, false).ok()?.root);
            let words = list
                .as_ref()
                .and_then(Value::as_array)
                .map(|list| list.elements.iter().filter_map(Value::as_string_lit));
            let words = words.map(|words| words.map(|word| word.value.to_string()).collect());
            return Ok(words.into_iter().collect());
        };
        let document = Document::parse(text, *allows_comments)?;
        Ok(self.find(&document)?.into_iter().map(|found| found.words).collect())
    }

    /// The event of each of workdir's commands, and its place there as `GROUP:INDEX`.
    pub(super) fn places(
        &self,
        text: &str,
        allows_comments: bool,
    ) -> Result<Vec<(String, String)>, String> {
        let index = |(parent, item): &(&Value<'_>, Range<usize>)| {
            Container::of(parent).items.partition_point(|it| it.start < item.start).to_string()
        };
        let place = |found: InstalledHook<'_>| {
            (found.event, found.parents.iter().skip(2).map(index).collect::<Vec<_>>().join(":"))
        };
        Ok(self.find(&Document::parse(text, allows_comments)?)?.into_iter().map(place).collect())
    }

    pub(super) fn add(&self, text: Option<&str>, hooks: Hooks) -> Result<String, String> {
        let (entries, allows_comments, has_version) = match hooks {
            Hooks::Entries { entries, allows_comments, has_version, .. } => {
                (entries, allows_comments, has_version)
            }
            Hooks::File(module) => return text.map_or(Ok(()), check_module).map(|()| module),
            _ => return Err("this release cannot write its format".to_owned()),
        };
        if let Err(problem) = check_size(text.unwrap_or_default()) {
            let member = |entry: &HookEntry| {
                let json: String = entry.json.lines().map(str::trim).collect();
                format!("\"{}\": [{json}]", entry.event)
            };
            let members = entries.iter().map(member).collect::<Vec<_>>().join(", ");
            return Err(format!("{problem}; merge \"hooks\": {{{members}}} into it by hand"));
        }
        let mut text = text.map(str::to_owned);
        for entry in &entries {
            text = Some(self.add_entry(text.as_deref(), entry, allows_comments)?);
        }
        let added = text.unwrap_or_default();
        let mut text = added.clone();
        // An entry that the user has put on another event follows the binary too.
        let unguarded = entries.first().map(|entry| entry.command.as_str()).unwrap_or_default();
        for found in self.find(&Document::parse(&added, allows_comments)?)?.iter().rev() {
            let command = entries
                .iter()
                .find(|entry| entry.event == found.event)
                .map_or(unguarded, |entry| &entry.command);
            if found.command != command {
                text.replace_range(
                    found.range.clone(),
                    &serde_json::Value::from(command).to_string(),
                );
            }
        }
        let document = Document::parse(&text, allows_comments)?;
        if has_version
            && let Some(root) = &document.root
            && members(root, "version").is_empty()
        {
            return Ok(document.append(&Container::of(root), VERSION));
        }
        Ok(text)
    }

    fn add_entry(
        &self,
        text: Option<&str>,
        entry: &HookEntry,
        allows_comments: bool,
    ) -> Result<String, String> {
        let wrap = |open: &str, inner: &str, close: &str| {
            format!("{open}\n  {}\n{close}", inner.replace('\n', "\n  "))
        };
        let event = wrap(&format!("\"{}\": [", entry.event), &entry.json, "]");
        let member = wrap("\"hooks\": {", &event, "}");
        let document = Document::parse(text.unwrap_or_default(), allows_comments)?;
        if self.find(&document)?.iter().any(|found| found.event == entry.event) {
            return Ok(text.unwrap_or_default().to_owned());
        }
        let Some(root) = &document.root else {
            // Only a new file ends in a newline, which is how a removal knows to delete it.
            let root = wrap("{", &member, "}").replace('\n', document.newline());
            return match text {
                Some(text) if !text.trim().is_empty() && !text.ends_with('\n') => {
                    Err("it ends in a comment with no newline".to_owned())
                }
                Some(blank) => Ok(format!("{blank}{root}")),
                None => Ok(root + "\n"),
            };
        };
        let Some(hooks) = only_member(root, "hooks")? else {
            return Ok(document.append(&Container::of(root), &member));
        };
        match only_member(&hooks.value, entry.event)?.map(|event| &event.value) {
            None => Ok(document.append(&Container::of(&hooks.value), &event)),
            Some(list @ Value::Array(_)) => Ok(document.append(&Container::of(list), &entry.json)),
            Some(_) => Err(format!("its `hooks.{}` is not a list", entry.event)),
        }
    }

    /// Takes the entries out, with each group, event and `hooks` that was only there for them.
    pub(super) fn remove(&self, text: &str, hooks: &Hooks) -> Result<Option<String>, String> {
        let Hooks::Entries { allows_comments, has_version, .. } = *hooks else {
            return check_module(text).map(|()| None);
        };
        let mut text = text.to_owned();
        loop {
            let document = Document::parse(&text, allows_comments)?;
            let Some(found) = self.find(&document)?.pop() else { break };
            let parents = found.parents.into_iter();
            let mut parents: Vec<_> = parents.map(|(it, item)| (Container::of(it), item)).collect();
            while parents.len() > 1
                && parents
                    .last()
                    .is_some_and(|(container, item)| document.is_only_for(container, item))
            {
                parents.pop();
            }
            let Some((container, item)) = parents.last() else { break };
            // A version that follows `hooks` was added with it.
            let next = container.items.iter().find(|next| next.start > item.start);
            if has_version
                && parents.len() == 1
                && let Some(version) = next
                && text[version.clone()] == *VERSION
            {
                text = document.remove(container, version);
            } else if parents.len() == 1 && document.is_only_for(container, item) {
                let root = document.root.as_ref().map(range_of).unwrap_or_default();
                if root.start == 0 && matches!(&text[root.end..], "\n" | "\r\n") {
                    // Only a file that `add_entry` made ends so.
                    return Ok(None);
                }
                return Ok(Some([&text[..root.start], &text[root.end..]].concat()));
            } else {
                text = document.remove(container, item);
            }
        }
        Ok(Some(text))
    }

    fn find<'a>(&self, document: &'a Document<'a>) -> Result<Vec<InstalledHook<'a>>, String> {
        let Some(root) = &document.root else { return Ok(Vec::new()) };
        root.as_object().ok_or("it is not a JSON object")?;
        let Some(hooks) = only_member(root, "hooks")? else { return Ok(Vec::new()) };
        let events = hooks.value.as_object().ok_or("its `hooks` is not an object")?;
        let mut found = Vec::new();
        for event in &events.properties {
            for entry in event.value.as_array().iter().flat_map(|list| &list.elements) {
                let group = members(entry, "hooks").pop().map(|member| &member.value);
                let inner = group
                    .and_then(Value::as_array)
                    .map_or(std::slice::from_ref(entry), |list| &list.elements);
                for command in inner {
                    let Some(string) = members(command, "command")
                        .pop()
                        .and_then(|member| member.value.as_string_lit())
                    else {
                        continue;
                    };
                    let Some(words) = self.words(&string.value) else { continue };
                    if found.len() == MAX_ENTRIES {
                        return Err(format!("it has over {MAX_ENTRIES} of workdir's hooks"));
                    }
                    let mut parents = vec![
                        (root, range_of(hooks)),
                        (&hooks.value, range_of(event)),
                        (&event.value, range_of(entry)),
                    ];
                    if let Some(group) = group {
                        parents.push((group, range_of(command)));
                    }
                    found.push(InstalledHook {
                        event: event.name.as_str().to_owned(),
                        words,
                        command: string.value.to_string(),
                        range: range_of(string),
                        parents,
                    });
                }
            }
        }
        Ok(found)
    }

    /// The command's words, if it runs `workdir hook` and nothing else.
    fn words(&self, command: &str) -> Option<Vec<String>> {
        let line = command.strip_suffix("; exit 0").unwrap_or(command).trim_start_matches("& ");
        let script = workdir_shell::read_past(line, Path::new(""), &Request::new("")).ok()?;
        let [call] = script.invocations() else { return None };
        let first = line.split(' ').next().unwrap_or_default();
        // A path from `~` or a variable cannot be worked out here, and is kept as it was written.
        let program =
            call.words().first()?.as_str().unwrap_or(first.trim_matches(['"', '\''])).to_owned();
        let arguments: Vec<_> = call
            .arguments()
            .iter()
            .map(|word| Some(word.as_str()?.to_owned()))
            .collect::<Option<_>>()?;
        let is_hook = arguments.first().is_some_and(|first| first == "hook" || first == "--app")
            && arguments.iter().any(|word| word == "hook");
        let is_workdir = program_name(&program) == "workdir" || Path::new(&program) == self.program;
        // A wrapper, a variable or a redirection makes the line the user's own.
        let is_bare = !line.contains('>')
            && program.contains(first.trim_matches(['"', '\'']).split('\'').next()?);
        (is_hook && is_workdir && is_bare).then(|| [program].into_iter().chain(arguments).collect())
    }
}

fn check_module(text: &str) -> Result<(), String> {
    let is_own = text.trim().is_empty()
        || text.lines().next().is_some_and(|line| line.contains(MODULE_MARK));
    if is_own { Ok(()) } else { Err("workdir did not write it".to_owned()) }
}

fn members<'v, 'a>(value: &'v Value<'a>, name: &str) -> Vec<&'v ObjectProp<'a>> {
    value
        .as_object()
        .iter()
        .flat_map(|object| &object.properties)
        .filter(|member| member.name.as_str() == name)
        .collect()
}

/// Of two members with one name an agent heeds only the last, so an edit to either could be lost.
fn only_member<'v, 'a>(
    value: &'v Value<'a>,
    name: &str,
) -> Result<Option<&'v ObjectProp<'a>>, String> {
    match members(value, name)[..] {
        [] => Ok(None),
        [member] => Ok(Some(member)),
        _ => Err(format!("it has the key `{name}` twice")),
    }
}
