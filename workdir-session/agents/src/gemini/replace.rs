//! Gemini's `replace` takes a relative path that does not exist for the end of a longer one.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::ToolCall;

/// These keep the hook quick in a large workspace.
const MAX_FOLDERS: usize = 256;
const MAX_ENTRIES: usize = 1000;

/// Makes the call name the file that it will edit.
pub(super) fn correct_path(call: &mut ToolCall) {
    let ([path], Some(workspace)) = (&mut call.writes[..], &call.cwd) else { return };
    if path.is_relative()
        && !workspace.join(&path).exists()
        && let Some(found) = only_file_ending_in(path, workspace)
    {
        *path = found;
    }
}

fn only_file_ending_in(ending: &Path, workspace: &Path) -> Option<PathBuf> {
    let mut folders = VecDeque::from([workspace.to_owned()]);
    let mut found = None;
    for _ in 0..MAX_FOLDERS {
        let Some(folder) = folders.pop_front() else { break };
        for entry in folder.read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES) {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !path.ends_with(".git") && !path.ends_with("node_modules") {
                    folders.push_back(path);
                }
            } else if path.ends_with(ending) && found.replace(path).is_some() {
                return None;
            }
        }
    }
    found
}
