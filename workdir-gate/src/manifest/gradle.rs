//! Gradle finds its settings from any subfolder, but runs only in one that is part of the build.

use std::path::Path;

use workdir_core::files::{self, MIB};
use workdir_core::paths;

use super::{pattern, search};

/// Whether `manifest` is the settings of a build that `folder` is plainly no project of.
///
/// Settings are code, so a folder that they mention or that has a build script counts as one.
pub(super) fn leaves_out(manifest: &Path, folder: &Path) -> bool {
    let name = paths::last_part(manifest).to_string_lossy();
    if !pattern::any("settings.gradle settings.gradle.kts", &name)
        || manifest.parent() == Some(folder)
    {
        return false;
    }
    let Ok(settings) = files::read(manifest, MIB) else { return false };
    let has_script =
        |folder: &Path| search::manifest_in(folder, "*.gradle *.gradle.kts", true).is_some();
    !String::from_utf8_lossy(&settings).contains(&*paths::last_part(folder).to_string_lossy())
        && !search::subfolders(folder).any(|folder| has_script(&folder))
}
