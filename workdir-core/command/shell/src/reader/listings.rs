//! Follows the names of files from the program or pattern that lists them.

use std::path::{Path, PathBuf};

use workdir_command::{Invocation, Scanner, Word};
use workdir_core::paths;

/// Bounds what a word carries, since each use of it copies the folders.
const MAX_FOLDERS: usize = 32;

/// What each line that the call prints stands for.
pub(super) fn printed_by(call: &Invocation) -> Word {
    if call.writes.iter().any(|path| !paths::is_device(path)) {
        return Word::unknown();
    }
    if is_filter(call) {
        return call.input.clone();
    }
    if !call.may_list() {
        return Word::unknown();
    }
    let mut effects = call.effects();
    effects.listed.truncate(MAX_FOLDERS);
    // Given a folder, `ls` prints bare names, which hold only in there.
    if call.program() == Some("ls") {
        let split = Scanner::new(call.arguments(), |_| false).split();
        let mut named = split.operands.iter().filter_map(|word| effects.path(word));
        if let Some(folder) = named.find(|path| !split.has(&["-d"]) && path.is_dir()) {
            return Word::listed(effects.listed).relative_to(Some(&folder));
        }
    }
    let is_given_whole = |folder: &PathBuf| {
        let mut words = call.arguments().iter().filter_map(Word::as_os_str).map(Path::new);
        words.any(|word| word.is_absolute() && paths::before_wildcard(word) == *folder)
    };
    // Git prints relative names however it is asked.
    if effects.vcs.is_none() && effects.listed.iter().all(is_given_whole) {
        return Word::listed(effects.listed);
    }
    let Some(folder) = effects.folder else { return Word::unknown() };
    Word::listed(effects.listed).relative_to(Some(&folder))
}

/// Whether the call prints some of the names in its input, and nothing else.
fn is_filter(call: &Invocation) -> bool {
    let split = |value_options: &[&str]| {
        Scanner::new(call.arguments(), |option| value_options.contains(&option)).split()
    };
    match call.program().unwrap_or_default() {
        "tee" => true,
        // Changing a letter or a slash makes another name.
        "tr" => split(&[])
            .operands
            .first()
            .and_then(|set| set.as_str())
            .is_some_and(|set| ["\\n", "\\0", "\\000", "\\r", "\n", " "].contains(&set)),
        "sort" | "uniq" | "cat" | "tac" => split(&["-k", "-t"]).operands.is_empty(),
        "head" | "tail" | "shuf" => split(&["-n"]).operands.is_empty(),
        "grep" | "egrep" | "fgrep" | "rg" => {
            let split = split(&["-e", "-f", "-m"]);
            let keeps_lines = ["-e", "-f", "-m", "-v", "-i", "-E", "-F", "-P", "-w", "-x", "-z"];
            split.operands.len() == usize::from(!split.has(&["-e", "-f"]))
                && split.options.iter().all(|(name, _)| keeps_lines.contains(&name.as_str()))
        }
        _ => false,
    }
}

/// What the variable of a `for` loop in `folder` stands for, given the words after `in`.
pub(super) fn one_of(values: &[Word], folder: Option<&Path>) -> Word {
    let (mut folders, mut is_relative) = (Vec::new(), false);
    for value in values.iter().take(MAX_FOLDERS) {
        folders.extend_from_slice(value.listed_in());
        is_relative |= value.seen_from(None) != *value;
        let Some(pattern) = value.as_os_str().map(Path::new) else { continue };
        let fixed = paths::before_wildcard(pattern);
        if fixed != pattern {
            folders.extend(paths::from_folder(folder, &Path::new(".").join(fixed)));
            is_relative |= pattern.is_relative();
        }
    }
    folders.dedup();
    folders.truncate(MAX_FOLDERS);
    Word::listed(folders).relative_to(if is_relative { folder } else { None })
}
