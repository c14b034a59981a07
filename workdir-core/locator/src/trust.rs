//! Git's ownership rule: it refuses another user's repo unless `safe.directory` lists it.

use std::fs;
use std::path::{Path, PathBuf};

use gix_config::Source;
use gix_config::file::{Metadata, includes, init};
use workdir_core::files::{self, MIB};
use workdir_core::{Request, Warning, display, paths, platform};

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
    let is_refused = is_foreign(folder, top)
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
    let from_files = config_files(request)
        .into_iter()
        .flat_map(|file| entries_in(&file, request).unwrap_or_default());
    let mut listed = false;
    for entry in from_files.chain(entries_in_variables(request)) {
        // An empty entry drops the ones before it.
        if entry.as_os_str().is_empty() {
            listed = false;
            continue;
        }
        let path = paths::expand_home(&entry, request.home());
        listed |= match path.parent() {
            Some(above) if path.ends_with("*") => folder.starts_with(paths::real(above)),
            _ => paths::real(&path) == folder,
        };
    }
    listed
}

/// The system's and the user's config. The repo's own cannot vouch for it.
fn config_files(request: &Request) -> Vec<PathBuf> {
    let mut variable = |name: &str| match name {
        "HOME" => request.home().map(Into::into),
        _ => request.var(name).map(Into::into),
    };
    [Source::System, Source::Git, Source::User]
        .iter()
        .filter_map(|source| source.storage_location(&mut variable))
        .collect()
}

fn entries_in(file: &Path, request: &Request) -> Option<Vec<PathBuf>> {
    let options = init::Options {
        includes: includes::Options::follow_without_conditional(request.home()),
        ..Default::default()
    };
    let config = gix_config::File::from_bytes_owned(
        &mut files::read(file, MIB).ok()?,
        Metadata::api().at(file),
        options,
    )
    .ok()?;
    Some(config.strings("safe.directory")?.iter().map(|entry| paths::from_bytes(entry)).collect())
}

fn entries_in_variables(request: &Request) -> impl Iterator<Item = PathBuf> {
    let count =
        request.var("GIT_CONFIG_COUNT").and_then(|count| count.to_str()?.parse::<u16>().ok());
    let is_entry = |index: &u16| {
        request
            .var(&format!("GIT_CONFIG_KEY_{index}"))
            .is_some_and(|key| key.eq_ignore_ascii_case("safe.directory"))
    };
    (0..count.unwrap_or(0))
        .filter(is_entry)
        .map(|index| request.var(&format!("GIT_CONFIG_VALUE_{index}")).unwrap_or_default().into())
}
