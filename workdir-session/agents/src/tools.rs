//! Reads a tool's input by its agent's table.

use std::path::PathBuf;

use workdir_command::{ShellInput, Word, program_name, shell_input};
use workdir_core::quoting::quote_posix;
use workdir_json::{self as json, Key, Names, Object, Raw};
use workdir_session::Agent;
use workdir_shell::MAX_TEXT;

use crate::Protocol;
use crate::ToolCall;

const PATCH_START: &str = "*** Begin Patch";
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// The tools with these names, and what they do.
pub(crate) struct Tool(pub(crate) Names, pub(crate) Use);

/// What a tool does, with the names of the fields that say where.
pub(crate) enum Use {
    /// It runs shell text, perhaps in a folder of its own.
    Shell {
        command: Names,
        folder: Names,
    },
    /// It runs PowerShell text, which is read only if bash would read it the same way.
    PowerShell(Names),
    Read(Names),
    Write(Names),
    /// It looks through some folders, or below them through the fixed start of a glob.
    Search {
        folders: Names,
        glob: Names,
    },
    /// A search whose glob is also matched from the folder that the agent was launched in.
    SearchFromLaunch {
        folder: Names,
        glob: Names,
    },
    /// It applies a patch in Codex's format.
    Patch(Names),
}

/// Fills in what the call's input says, and returns whether the tool is one of the agent's.
pub(crate) fn read_input(agent: Agent, call: &mut ToolCall, input: Option<Raw<'_>>) -> bool {
    let protocol = Protocol::of(agent);
    let Some(Tool(_, usage)) =
        protocol.tools.iter().find(|tool| tool.0.contains(&call.tool.as_str()))
    else {
        call.writes = crate::mcp::written_files(&call.tool, input);
        return false;
    };
    // An input that is a string holds a patch, or the JSON of the object.
    let text = input.and_then(Raw::text);
    let input = match &text {
        Some(text) => Object::parse(text).unwrap_or_default(),
        None => Object::of(input),
    };
    match *usage {
        Use::Write(_) | Use::Patch(_)
            if text.as_ref().is_some_and(|text| text.trim_start().starts_with(PATCH_START)) =>
        {
            call.writes = patched_files(text.as_deref().unwrap_or_default());
        }
        Use::Shell { command, folder } => {
            call.start_in(input.path(folder));
            read_command(call, &input, command);
            call.command
                .take_if(|text| cfg!(windows) && protocol.uses_powershell && may_differ(text));
        }
        Use::PowerShell(key) => call.command = input.string(key).filter(|text| !may_differ(text)),
        Use::Read(key) => call.reads.extend(input.path(key)),
        Use::Write(key) => call.writes.extend(input.path(key)),
        Use::Search { folders, glob } => {
            let named = input.texts(folders).take(ToolCall::MAX_FILES + 1);
            let mut named: Vec<_> = named.map(|folder| json::path(&folder)).collect();
            if named.is_empty() {
                named.push(input.path(folders));
            }
            let glob = input.path(glob);
            for folder in named {
                call.search(folder, glob.clone());
            }
        }
        Use::SearchFromLaunch { folder, glob } => {
            call.search_from_launch(input.path(folder), input.path(glob));
        }
        Use::Patch(key) => call.writes = patched_files(&input.text(key).unwrap_or_default()),
    }
    (protocol.adjust_call)(call);
    true
}

/// Whether PowerShell may read the text otherwise than bash. It has more ways to change folder, and
/// `-WhatIf` makes any command a dry run.
fn may_differ(text: &str) -> bool {
    let is_its_own = |word: &str| {
        let lower = word.to_ascii_lowercase();
        lower.ends_with("-location")
            || lower.starts_with("-whatif")
            || ["sl", "chdir", "cd..", "cd~", "-path", "-literalpath"].contains(&&*lower)
            || (lower != word && ["cd", "pushd", "popd"].contains(&&*lower))
    };
    text.contains(['(', '{', '$', '`', '\\', '|', '@'])
        || text.split(|c: char| c.is_whitespace() || c == ';' || c == '&').any(is_its_own)
}

/// The `path` or `file_path` of a tool that we do not know. An MCP server has a folder of its own,
/// so its relative paths say nothing.
pub(crate) fn mentioned_path(
    tool: &str,
    payload: &Object<'_>,
    input: Option<Raw<'_>>,
) -> Option<PathBuf> {
    let text = input.and_then(Raw::text);
    let input = match &text {
        Some(text) => Object::parse(text).unwrap_or_default(),
        None => Object::of(input),
    };
    let path = input.path("path").or_else(|| input.path("file_path"))?;
    // Agents mark such a tool with a prefix, or join its server's name to its own.
    let is_mcp = tool.to_ascii_lowercase().starts_with("mcp")
        || tool.contains("__")
        || tool.contains(['-', '/'])
        || payload.raw(&["mcp_server", "mcp_context"]).is_some();
    if (is_mcp && !path.is_absolute()) || path.to_string_lossy().contains("://") {
        return None;
    }
    Some(path)
}

/// The command is text or a list of words, and some agents send patches through it.
fn read_command(call: &mut ToolCall, input: &Object<'_>, key: impl Key) {
    // More words than these would only be further past the limit.
    let words: Vec<_> = input.texts(key).take(MAX_TEXT + 1).collect();
    let is_too_long = words.iter().any(|word| word.len() > MAX_TEXT);
    let arguments: Vec<_> = words.iter().skip(1).map(|word| Word::known(&**word)).collect();
    call.command = match words.first().map(|program| shell_input(program_name(program), &arguments))
    {
        None => input.string(key),
        Some(Some((ShellInput::Text(script), true))) => script.as_str().map(str::to_owned),
        // It will be refused unread, and quotes could make it four times as long.
        Some(_) if is_too_long => Some(words.join(" ")),
        Some(_) => Some(words.iter().map(|word| quote_posix(word)).collect::<Vec<_>>().join(" ")),
    };
    if call.command().is_some_and(|command| command.starts_with("apply_patch")) {
        let patch = words.last().map(|word| &**word).or(call.command());
        call.writes = patch
            .filter(|patch| patch.contains(PATCH_START))
            .map(patched_files)
            .unwrap_or_default();
    }
}

pub(crate) fn patched_files(patch: &str) -> Vec<PathBuf> {
    let file = |line: &str| {
        PATCH_HEADERS.iter().find_map(|header| json::path(line.strip_prefix(header)?.trim()))
    };
    patch.lines().filter_map(file).take(ToolCall::MAX_FILES + 1).collect()
}
