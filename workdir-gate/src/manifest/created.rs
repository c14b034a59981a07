//! The files that earlier calls in a command would make, delete or ask about.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use workdir_core::paths;

use super::environment::Environments;

pub(super) const MAX_FILES: usize = 256;
pub(super) const OUTPUT_FLAGS: &[&str] = &["-o", "--output", "--output-file"];

#[derive(Default)]
pub(crate) struct CreatedFiles {
    /// A name that is not known is a glob.
    pub(super) files: Vec<PathBuf>,
    pub(super) removed: Vec<PathBuf>,
    /// The names of the files that a condition has asked about.
    pub(super) tested: Vec<OsString>,
    /// An earlier call, such as `tar` or `git pull`, may have made any file.
    pub(crate) may_be_anything: bool,
    /// An earlier call, such as a build, may have made a folder that is missing now.
    pub(crate) may_be_folders: bool,
    pub(crate) environments: Environments,
}

impl CreatedFiles {
    pub(crate) fn add(&mut self, file: PathBuf) {
        if self.files.len() < MAX_FILES {
            self.files.push(file);
        } else {
            self.may_be_anything = true;
        }
    }

    pub(crate) fn has_folder(&self, folder: &Path) -> bool {
        self.files_in(folder).next().is_some()
    }

    pub(crate) fn files_in(&self, folder: &Path) -> impl Iterator<Item = String> {
        let inside = self.files.iter().filter(move |file| file.parent() == Some(folder));
        inside.map(|file| paths::last_part(file).to_string_lossy().into_owned())
    }

    pub(crate) fn is_removed(&self, path: &Path) -> bool {
        self.removed.iter().any(|removed| path.starts_with(removed))
    }

    /// Whether a condition has asked about a file with such a name.
    pub(crate) fn has_tested(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.tested.iter().any(|name| fits(&name.to_string_lossy()))
    }
}
