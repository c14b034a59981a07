//! Git's ownership rule: it refuses another user's repo unless `safe.directory` lists it.

use std::fs;
use std::path::Path;

use workdir_core::{Request, Warning, display, paths, platform};

use crate::git_config;

/// Why git would refuse the repo found at `folder`, whose metadata is `top`, if it would.
pub(super) fn weakness(
    folder: &Path,
    top: &fs::Metadata,
    git_dir: &Path,
    request: &Request,
) -> Option<Warning> {
    let is_foreign = |path: &Path, metadata: &fs::Metadata| {
        !platform::is_own(path, metadata, request.var("SUDO_UID"))
    };
    let dot_git = folder.join(".git");
    let is_refused = is_foreign(folder, top)
        || dot_git.symlink_metadata().is_ok_and(|metadata| is_foreign(&dot_git, &metadata))
        || git_dir.metadata().is_ok_and(|metadata| is_foreign(git_dir, &metadata));
    if !is_refused || is_listed(folder, request) {
        return None;
    }
    let message = format!(
        "{} belongs to another user; if you trust it, run: git config --global --add \
         safe.directory {}",
        request.show(folder),
        display::show_quoted(folder, None),
    );
    Some(Warning::new(Warning::FOREIGN_OWNER, message))
}

fn is_listed(folder: &Path, request: &Request) -> bool {
    // The repo's own config cannot vouch for it.
    let mut entries = Vec::new();
    for config in git_config::outside_repo(None, request) {
        entries.extend(config.strings("safe.directory").iter().flatten().map(|it| it.to_vec()));
    }
    entries.extend(entries_in_variables(request));
    entries.extend(entries_in_options(request));
    let mut listed = false;
    for entry in entries {
        // An empty entry drops the ones before it.
        if entry.is_empty() {
            listed = false;
            continue;
        }
        let Some(path) = git_config::expand(&entry, request) else { continue };
        listed |= match path.parent() {
            Some(above) if path.ends_with("*") => paths::is_under(folder, &paths::real(above)),
            _ => paths::real(&path) == folder,
        };
    }
    listed
}

/// The entries of `git -c`, which git hands to hooks and aliases as quoted words.
fn entries_in_options(request: &Request) -> Vec<Vec<u8>> {
    let text = request.var("GIT_CONFIG_PARAMETERS").unwrap_or_default();
    let mut bytes = text.as_encoded_bytes().iter().copied();
    let (mut words, mut word, mut is_quoted) = (Vec::new(), Vec::new(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\'' => is_quoted = !is_quoted,
            b'\\' if !is_quoted => word.extend(bytes.next()),
            b' ' if !is_quoted => words.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.push(word);
    let start = b"safe.directory=";
    let mut entries = Vec::new();
    for word in words {
        if let Some((key, value)) = word.split_at_checked(start.len())
            && key.eq_ignore_ascii_case(start)
        {
            entries.push(value.to_vec());
        }
    }
    entries
}

fn entries_in_variables(request: &Request) -> impl Iterator<Item = Vec<u8>> {
    let count =
        request.var("GIT_CONFIG_COUNT").and_then(|count| count.to_str()?.parse::<u16>().ok());
    let is_entry = |index: &u16| {
        request
            .var(&format!("GIT_CONFIG_KEY_{index}"))
            .is_some_and(|key| key.eq_ignore_ascii_case("safe.directory"))
    };
    (0..count.unwrap_or(0))
        .filter(is_entry)
        .map(|index| request.var(&format!("GIT_CONFIG_VALUE_{index}")).unwrap_or_default())
        .map(|value| value.as_encoded_bytes().to_vec())
}
