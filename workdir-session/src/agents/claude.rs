//! Claude Code's tools.

use std::path::{Path, PathBuf};

use workdir_core::{Request, shell};

use super::ToolCall;
use super::json::Object;

/// Fills in what the call's input says, and returns whether the tool is one of Claude's.
pub(super) fn read_input(call: &mut ToolCall, input: &Object<'_>) -> bool {
    match &*call.tool {
        "Bash" => call.command = input.string("command"),
        "Read" => call.reads.extend(input.path("file_path")),
        "NotebookRead" => call.reads.extend(input.path("notebook_path")),
        "Edit" | "MultiEdit" | "Write" => call.writes.extend(input.path("file_path")),
        "NotebookEdit" => call.writes.extend(input.path("notebook_path")),
        "Glob" => call.search(input.path("path"), input.path("pattern")),
        "Grep" | "LS" => call.search(input.path("path"), None),
        _ => return false,
    }
    true
}

/// A folder from which `command` would end up in `end`.
///
/// Claude's after-call payload gives the folder after a `cd`, so reading `cd api && …` against
/// it would give `api/api`. Where the command climbs, the name of the folder it left is lost,
/// and `_` stands for it.
pub(super) fn folder_before(command: &str, end: &Path, request: &Request) -> Option<PathBuf> {
    let below = ["_", "_/_", "_/_/_"].map(|part| end.join(part));
    let starts = end.ancestors().take(6).map(Path::to_owned).chain(below);
    for start in starts {
        if shell::read(command, &start, request).ok()?.final_folder()? == end {
            return Some(start);
        }
    }
    None
}
