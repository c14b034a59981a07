//! Git's config files, found and read as git does it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use gix_config::Source;
use gix_config::file::{Metadata, includes, init};
use workdir_core::files::{self, MIB};
use workdir_core::{Request, paths};

pub(super) type Variables = Vec<(&'static str, OsString)>;

/// The variables that say where the files are. They are cheaper to keep than the whole request.
pub(super) fn variables(request: &Request) -> Variables {
    let mut variables = Vec::new();
    variables.extend(request.home().map(|home| ("HOME", home.into())));
    for name in [
        "USERPROFILE",
        "PATH",
        "XDG_CONFIG_HOME",
        "GIT_CONFIG_GLOBAL",
        "GIT_CONFIG_SYSTEM",
        "GIT_CONFIG_NOSYSTEM",
    ] {
        variables.extend(request.var(name).map(|value| (name, value.to_owned())));
    }
    variables
}

/// The system's and the user's config, in the order that git reads them.
pub(super) fn outside_repo(git_dir: Option<&Path>, request: &Request) -> Vec<gix_config::File> {
    let mut variable = |name: &str| match name {
        "HOME" => request.home().map(Into::into),
        "GIT_CONFIG_SYSTEM" => {
            request.var(name).map(Into::into).or_else(|| Some(under_prefix(request)?.into()))
        }
        _ => request.var(name).map(Into::into),
    };
    [Source::System, Source::Git, Source::User]
        .iter()
        .filter_map(|source| read(&source.storage_location(&mut variable)?, git_dir, request))
        .collect()
}

/// A config with the files that it includes. `git_dir` decides the conditional ones.
pub(super) fn read(
    file: &Path,
    git_dir: Option<&Path>,
    request: &Request,
) -> Option<gix_config::File> {
    let mut includes = includes::Options::follow_without_conditional(request.home());
    includes.conditional.git_dir = git_dir;
    let mut bytes = files::read(file, 16 * MIB).ok().filter(|bytes| !is_too_large(bytes))?;
    let options = init::Options { includes, ..Default::default() };
    gix_config::File::from_bytes_owned(&mut bytes, Metadata::api().at(file), options).ok()
}

/// A config without the files that it includes.
pub(super) fn read_alone(file: &Path) -> Option<gix_config::File> {
    parse(&files::read(file, 16 * MIB).ok()?)
}

pub(super) fn parse(bytes: &[u8]) -> Option<gix_config::File> {
    if is_too_large(bytes) {
        return None;
    }
    gix_config::File::from_bytes_no_includes(bytes, Metadata::api(), Default::default()).ok()
}

/// Whether git would take a variable's value as true.
pub(super) fn is_true(value: &OsStr) -> bool {
    !["0", "false", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no))
}

/// Whether a config would take too much memory once it is parsed.
fn is_too_large(bytes: &[u8]) -> bool {
    workdir_core::text::has_more_than(500_000, b"\n[", bytes)
}

/// A setting's path, with a leading `~`, `~user` or `%(prefix)` expanded.
pub(super) fn expand(value: &[u8], request: &Request) -> Option<PathBuf> {
    let prefix = program(request).and_then(|git| prefix_of(&paths::real(&git)));
    let mut context = includes::Options::follow_without_conditional(request.home()).interpolate;
    context.git_install_dir = prefix.as_deref();
    gix_config::Path { value: value.into(), is_optional: false }.interpolate(context).ok()
}

/// The system config of a git that is installed apart, as Homebrew's and conda's are.
fn under_prefix(request: &Request) -> Option<PathBuf> {
    let git = program(request)?;
    let prefixes = [prefix_of(&git)?, prefix_of(&paths::real(&git))?];
    prefixes.into_iter().map(|prefix| prefix.join("etc/gitconfig")).find(|file| file.is_file())
}

fn program(request: &Request) -> Option<PathBuf> {
    let name = format!("git{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::split_paths(request.var("PATH")?).filter(|path| path.is_absolute());
    folders.map(|folder| folder.join(&name)).find(|git| git.is_file())
}

fn prefix_of(program: &Path) -> Option<PathBuf> {
    Some(program.parent()?.parent()?.to_owned())
}
