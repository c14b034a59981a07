//! Gemini CLI's tools.

use super::ToolCall;
use super::json::Object;

/// Fills in what the call's input says, and returns whether the tool is one of Gemini's.
pub(super) fn read_input(call: &mut ToolCall, input: &Object<'_>) -> bool {
    // Its schema says `dir_path`, and its manual says `path`.
    let folder = || input.path("dir_path").or_else(|| input.path("path"));
    match &*call.tool {
        "run_shell_command" => {
            call.start_in(folder());
            call.command = input.string("command");
        }
        "read_file" => call.reads.extend(input.path("file_path")),
        "write_file" | "replace" => call.writes.extend(input.path("file_path")),
        "glob" => call.search(folder(), input.path("pattern")),
        "grep_search" | "list_directory" => call.search(folder(), None),
        _ => return false,
    }
    true
}
