//! The files that an MCP tool writes, as far as its name tells.

use std::path::PathBuf;

use workdir_json::{Names, Object, Raw};

const PATH: &[Names] = &[&["path", "file_path", "filePath"]];

/// How the name of a tool that writes ends, and the fields that name its files.
const WRITERS: [(&str, &[Names]); 6] = [
    ("write_file", PATH),
    ("edit_file", PATH),
    ("create_file", PATH),
    ("append_file", PATH),
    ("delete_file", PATH),
    ("move_file", &[&["destination"], &["source"]]),
];

/// A server has a folder of its own, so only absolute paths count.
pub(crate) fn written_files(tool: &str, input: Option<Raw<'_>>) -> Vec<PathBuf> {
    // Each agent joins the server's name to the tool's in its own way.
    let name = tool.to_ascii_lowercase().replace(['-', '/', ':', '.'], "_");
    let is_named = |end: &str| name.strip_suffix(end).is_some_and(|server| server.ends_with('_'));
    let Some((_, fields)) = WRITERS.iter().find(|(end, _)| is_named(end)) else {
        return Vec::new();
    };
    let text = input.and_then(Raw::text);
    let input = match &text {
        Some(text) => Object::parse(text).unwrap_or_default(),
        None => Object::of(input),
    };
    if input.mentions(&["dryRun", "dry_run"], "true") {
        return Vec::new();
    }
    fields.iter().filter_map(|key| input.path(*key)).filter(|path| path.is_absolute()).collect()
}
