//! Installs that find their manifest and still do harm: with another manager than the project's,
//! or through a link into another checkout.

use std::path::{Path, PathBuf};

use workdir_core::{Context, Finding, Severity, Warning, display, paths};

use super::advice::Advice;
use super::call::Call;
use super::created::CreatedFiles;
use super::environment::of_uv_project;
use super::sharing::Worktree;
use super::table::{Flag, Installs, Workspace};
use super::workspace::{named_by_package, read_package};
use crate::Manager;

/// A sample is enough to tell a folder of links.
const MAX_PACKAGES: usize = 16;
/// With these, a manager changes the manifest or the lock file and installs nothing.
const ONLY_LOCKS: [&str; 4] = ["--package-lock-only", "--lockfile-only", "--no-sync", "--lock"];

/// What is wrong with a call that would use `manifest`. Each finding is a warning too.
pub(crate) fn findings(
    advice: &Advice<'_>,
    manifest: &Path,
    created: &CreatedFiles,
) -> Vec<Finding> {
    let (call, context) = (advice.case.call, advice.review.context());
    let (Some(installs), Some(project)) = (call.manager.installs, manifest.parent()) else {
        return Vec::new();
    };
    let is_own_verb = call.is_one_of(installs.verbs);
    if !(is_own_verb || call.is_one_of("pip install, pip sync"))
        || call.arguments.has_flag(&["--dry-run", "-g", "--global"].map(Flag::Set))
    {
        return Vec::new();
    }
    let candidates = || {
        advice.gate.managers().filter(|candidate| {
            candidate.installs.is_some_and(|other| other.folder == installs.folder)
        })
    };
    let workspace = candidates()
        .filter_map(|candidate| candidate.workspace?.around(project))
        .find(|file| advice.place.holds(file));
    let folders = [Some(project), workspace.as_deref().and_then(Path::parent)];
    let folders: Vec<_> = folders.into_iter().flatten().collect();

    let mut findings = Vec::new();
    if is_own_verb {
        let candidates: Vec<_> = candidates().collect();
        findings.extend(other_manager(call, &folders, &candidates, created, context));
    }
    if !call.arguments.has_flag(&ONLY_LOCKS.map(Flag::Set)) && !call.is_one_of("lock") {
        findings.extend(linked_dependencies(call, installs, &folders, created, advice));
    }
    for finding in &findings {
        context.warn(Warning::new(finding.code(), finding.message()));
    }
    findings
}

/// The finding, which is a warning too, for a call whose settings send its output to another repo.
pub(crate) fn into_other_repo(advice: &Advice<'_>, manifest: &Path) -> Option<Finding> {
    let (call, context) = (advice.case.call, advice.review.context());
    let (project, request) = (manifest.parent()?, context.request());
    if call.is_query() {
        return None;
    }
    let (code, setting, target) = match call.manager.workspace? {
        Workspace::Cargo => {
            (Warning::OUTER_WORKSPACE, "package.workspace", named_by_package(project)?)
        }
        Workspace::Uv if call.is_one_of("sync, add, remove, run") => {
            let name = "UV_PROJECT_ENVIRONMENT";
            call.invocation.var(name, request)?;
            let environment = paths::real(&of_uv_project(call, request)?);
            // Another checkout of the same project has a graver finding.
            if Worktree::at(project, context)
                .is_some_and(|worktree| worktree.other_holding(&environment).is_some())
            {
                return None;
            }
            (Warning::LINKED_DEPENDENCIES, name, environment)
        }
        _ => return None,
    };
    let target = paths::real(&target);
    if advice.place.holds(&target) {
        return None;
    }
    let other =
        context.locator().holding(target.ancestors().find(|folder| folder.is_dir())?, request)?;
    // A checkout that holds this one, such as a home folder under git, is no other repo.
    if !other.is_healthy() || project.starts_with(other.root()) {
        return None;
    }
    let problem = format!(
        "{} would write to {}, another repo, because of `{setting}`",
        call.manager.name,
        request.show(other.root())
    );
    let finding = Finding::new(code, Severity::Note, problem)
        .with_fix("Change that setting if this is not meant".to_owned())
        .about(&target, call.manager.name);
    context.warn(Warning::new(code, finding.message()));
    Some(finding)
}

/// The nearest of `folders` that shows any manager decides.
fn other_manager(
    call: &Call<'_>,
    folders: &[&Path],
    candidates: &[&Manager],
    created: &CreatedFiles,
    context: &Context<'_>,
) -> Option<Finding> {
    let owners_of = |folder: &Path| {
        let package = read_package(folder);
        let declared = package["packageManager"].as_str().and_then(|text| text.split('@').next());
        let sign = |candidate: &&Manager| {
            let mut locks = candidate.installs?.lock_files.iter().copied();
            let is_there = |name: &&str| {
                folder.join(name).is_file() && !created.is_removed(&folder.join(name))
            };
            match locks.find(is_there) {
                Some(lock) => Some((candidate.name, lock)),
                None if declared == Some(candidate.name) => {
                    Some((candidate.name, "`packageManager` in package.json"))
                }
                None => None,
            }
        };
        candidates.iter().filter_map(sign).collect::<Vec<_>>()
    };
    let (folder, owners) = folders
        .iter()
        .map(|folder| (folder, owners_of(folder)))
        .find(|(_, owners)| !owners.is_empty())?;
    let (own, (owner, sign)) = (call.manager.name, owners.first()?);
    if owners.iter().any(|(name, _)| *name == own) {
        return None;
    }
    let problem = format!(
        "{} uses {owner} (it has {sign}), but this would install with {own}",
        context.request().show(folder)
    );
    let finding = Finding::new(Warning::OTHER_MANAGER, Severity::Stop, problem);
    Some(finding.with_fix(format!("Use {owner}")).about(folder, own))
}

fn linked_dependencies(
    call: &Call<'_>,
    installs: Installs,
    folders: &[&Path],
    created: &CreatedFiles,
    advice: &Advice<'_>,
) -> Option<Finding> {
    let (context, here) = (advice.review.context(), advice.place.bounds()?);
    let links: Vec<_> = match installs.folder {
        "" => created
            .environments
            .used_by(call.invocation, Some(call), context.request())
            .into_iter()
            .collect(),
        name => folders.iter().map(|folder| folder.join(name)).collect(),
    };
    let (link, target) = links
        .iter()
        .filter(|link| link.starts_with(here) && !created.is_removed(link))
        .find_map(|link| Some((link, linked_folder(link)?)))?;
    let (what, remove) = if link.is_symlink() {
        ("a link", "link with `unlink`")
    } else {
        ("a folder of links", "folder")
    };
    let other = context.locator().holding(&target, context.request());
    let other = other.filter(|other| other.is_healthy() && other.root() != here)?;
    let problem = format!(
        "{} is {what} into {}, so {} would change that checkout's dependencies",
        context.request().show(link),
        context.request().show(other.root()),
        call.manager.name,
    );
    let fix = format!("Delete the {remove} first, to give {} its own", display::name(here));
    Some(
        Finding::new(Warning::LINKED_DEPENDENCIES, Severity::Stop, problem)
            .with_fix(fix)
            .about(link, ""),
    )
}

/// Where a folder of dependencies leads, if it is a link or is mostly links into a folder of the
/// same name. A few linked packages are ordinary.
fn linked_folder(folder: &Path) -> Option<PathBuf> {
    if folder.is_symlink() {
        return Some(paths::real(folder));
    }
    let (own, name) = (paths::real(folder), paths::last_part(folder));
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    // Tools keep their state in dot folders, and a scope's folder is often real.
    let packages: Vec<_> = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '@']))
        .take(MAX_PACKAGES)
        .map(|entry| entry.path())
        .collect();
    let mut targets: Vec<_> = packages
        .iter()
        .filter(|package| package.is_symlink())
        .map(|package| paths::real(package))
        .filter(|target| !target.starts_with(&own) && target.iter().any(|part| part == name))
        .collect();
    if targets.len() * 2 <= packages.len() {
        return None;
    }
    targets.pop()
}
