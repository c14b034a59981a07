//! The folders that `git rev-parse` would print.

use std::path::{Path, PathBuf};

use workdir_command::{Invocation, Word};
use workdir_core::files::{self, KIB};
use workdir_core::{Request, paths};

/// What `git rev-parse --show-toplevel` or `--git-common-dir` prints, going by the disk.
pub(super) fn printed_by(call: &Invocation, request: &Request) -> Option<Word> {
    let is_redirected = |name: &&str| call.var(name, request).is_some();
    if call.program() != Some("git")
        || call.writes.iter().any(|path| !paths::is_device(path))
        || ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"].iter().any(is_redirected)
    {
        return None;
    }
    let words: Vec<_> = call.arguments().iter().map(Word::as_str).collect::<Option<_>>()?;
    let (["rev-parse", option] | ["rev-parse", "--path-format=absolute", option]) = words[..]
    else {
        return None;
    };
    let folder = paths::real(call.folder().filter(|folder| folder.is_dir())?);
    let top = folder.ancestors().find(|folder| folder.join(".git").exists())?;
    match option {
        "--show-toplevel" => Some(Word::known(top)),
        "--git-common-dir" => common_dir(top).map(Word::known),
        _ => None,
    }
}

fn common_dir(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    let link = files::read(&dot_git, 8 * KIB).ok()?;
    let own = top.join(paths::from_bytes(link.strip_prefix(b"gitdir:")?.trim_ascii()));
    let common = files::read(&own.join("commondir"), 8 * KIB).unwrap_or_default();
    Some(paths::normalize(&own.join(paths::from_bytes(common.trim_ascii()))))
}
