//! Codex's record of the hooks that its user has trusted.
//!
//! Its config has an entry `hooks.state."FILE:event_name:GROUP:INDEX"` for each hook, with a hash
//! of the hook as it was then. The entry outlives a change to the hook, but no longer fits it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use workdir_core::paths;

const DEFAULT_TIMEOUT: u64 = 600;
const DEFAULT_CONTEXT_LIMIT: u64 = 2500;

/// What is hashed, as compact JSON. Codex sorts the keys, so the fields are in that order.
#[derive(Serialize)]
struct Definition<'a> {
    event_name: &'a str,
    hooks: [Handler; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'a str>,
}

/// The fields of a hook that count towards its hash, in sorted order too.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Handler {
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context_limit: Option<u64>,
    #[serde(default)]
    r#async: bool,
    command: String,
    #[serde(skip_serializing)]
    command_windows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_message: Option<String>,
    timeout: Option<u64>,
    r#type: String,
}

/// Whether Codex will run the hook at `place` under `event` in `settings`, the JSON of `file`.
pub(super) fn is_trusted(
    config: &toml::Table,
    file: &Path,
    settings: &Value,
    event: &str,
    place: &str,
) -> bool {
    let Some(hash) = hash(settings, event, place) else { return false };
    let end = format!(":{}:{place}", snake_case(event));
    let state = config.get("hooks").and_then(|hooks| hooks.get("state")?.as_table());
    state.into_iter().flatten().any(|(key, entry)| {
        key.strip_suffix(&end)
            .is_some_and(|named| paths::real(Path::new(named)) == paths::real(file))
            && entry.get("trusted_hash").and_then(toml::Value::as_str) == Some(&hash)
            && entry.get("enabled").and_then(toml::Value::as_bool) != Some(false)
    })
}

fn hash(settings: &Value, event: &str, place: &str) -> Option<String> {
    let (group, index) = place.split_once(':')?;
    let group = settings["hooks"][event].get(group.parse::<usize>().ok()?)?;
    let mut handler =
        Handler::deserialize(group["hooks"].get(index.parse::<usize>().ok()?)?).ok()?;
    handler.timeout = Some(handler.timeout.unwrap_or(DEFAULT_TIMEOUT).max(1));
    if handler.additional_context_limit == Some(DEFAULT_CONTEXT_LIMIT) {
        handler.additional_context_limit = None;
    }
    if cfg!(windows)
        && let Some(command) = handler.command_windows.take()
    {
        handler.command = command;
    }
    // These events have nothing to match, so Codex drops their matcher.
    let matcher = match event {
        "UserPromptSubmit" | "Stop" => None,
        _ => group["matcher"].as_str(),
    };
    let definition = Definition { event_name: &snake_case(event), hooks: [handler], matcher };
    let digest = Sha256::digest(serde_json::to_vec(&definition).ok()?);
    let hex: Vec<_> = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    Some(format!("sha256:{}", hex.concat()))
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
