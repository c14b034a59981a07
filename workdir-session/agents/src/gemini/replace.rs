//! Gemini's `replace` takes a relative path that does not exist for the end of a longer one.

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
        && let Some(found) = nearest_file_ending_in(path, workspace)
    {
        *path = found;
    }
}

/// Gemini looks through only its first few folders, so a deeper namesake may not hold it back. It
/// edits nothing if it finds two.
fn nearest_file_ending_in(ending: &Path, workspace: &Path) -> Option<PathBuf> {
    let mut level = vec![workspace.to_owned()];
    let mut folders_left = MAX_FOLDERS;
    let mut found = Vec::new();
    while found.is_empty() && !level.is_empty() {
        level.sort_unstable();
        level.truncate(folders_left);
        folders_left -= level.len();
        for folder in std::mem::take(&mut level) {
            for entry in folder.read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES) {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    if !path.ends_with(".git") && !path.ends_with("node_modules") {
                        level.push(path);
                    }
                } else if is_match(&path, ending) {
                    found.push(path);
                }
            }
        }
    }
    if found.len() == 1 { found.pop() } else { None }
}

/// Gemini compares the folders as text, so `b/x` is found in `lib/x`.
fn is_match(path: &Path, ending: &Path) -> bool {
    let text = |path: &Path| path.to_string_lossy().replace('\\', "/");
    path.file_name() == ending.file_name() && text(path).ends_with(&text(ending))
}
