//! Codex's tools, as hooks and rollouts name them.

use std::path::PathBuf;

use workdir_core::support::text::quote;

use super::ToolCall;
use super::json::{self, Object};

const PATCH_START: &str = "*** Begin Patch";
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// Fills in what the call's input says, and returns whether the tool is one of Codex's.
pub(super) fn read_input(call: &mut ToolCall, input: &Object<'_>) -> bool {
    match &*call.tool {
        "apply_patch" => {
            let patch = input.text("command").or_else(|| input.text("input"));
            call.writes = patched_files(&patch.unwrap_or_default());
        }
        "Bash" | "exec_command" | "shell" | "shell_command" => {
            call.start_in(input.path("workdir"));
            read_command(call, input);
        }
        "view_image" => call.reads.extend(input.path("path")),
        _ => return false,
    }
    true
}

/// The command is text or a list of words, and older releases send patches through it.
pub(super) fn read_command(call: &mut ToolCall, input: &Object<'_>) {
    let words: Vec<_> = input.items("command").into_iter().filter_map(json::text).collect();
    call.command = match &words[..] {
        [] => input.string("cmd").or_else(|| input.string("command")),
        [shell, flag, script] if shell.ends_with("sh") && matches!(&**flag, "-c" | "-lc") => {
            Some(script.to_string())
        }
        words => {
            let quoted: Vec<_> = words.iter().map(|word| quote(word.as_bytes())).collect();
            Some(String::from_utf8_lossy(&quoted.join(&b' ')).into_owned())
        }
    };
    let patch = words.last().map(|word| &**word).or(call.command());
    if call.command().is_some_and(|command| command.starts_with("apply_patch")) {
        call.writes = patch
            .filter(|patch| patch.contains(PATCH_START))
            .map(patched_files)
            .unwrap_or_default();
    }
}

pub(super) fn patched_files(patch: &str) -> Vec<PathBuf> {
    let file = |line: &str| {
        PATCH_HEADERS.iter().find_map(|header| Some(line.strip_prefix(header)?.trim().into()))
    };
    patch.lines().filter_map(file).take(1024).collect()
}
