//! What each call of a command would discard.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use workdir_command::{Change, Invocation, Scanner, VcsCall, Word};
use workdir_core::{Context, paths};
use workdir_shell::wildcards;

use crate::git::Status;
use crate::saves::Saves;

pub(crate) const TRACKED: &[Status] = &[Status::Staged, Status::Modified];
pub(crate) const UNIGNORED: &[Status] = &[Status::Staged, Status::Modified, Status::Untracked];
const EVERYTHING: &[Status] =
    &[Status::Staged, Status::Modified, Status::Untracked, Status::Ignored];

/// The files at or below a path that have one of some statuses.
#[derive(Clone)]
pub(crate) struct Files {
    pub(crate) under: PathBuf,
    pub(crate) statuses: &'static [Status],
}

/// How a call discards.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    /// It puts back what git has.
    Reverts,
    Stashes,
    /// It is `git clean`. With force twice, it takes the checkouts that it meets.
    Cleans {
        enters_folders: bool,
        takes_checkouts: bool,
    },
    /// It deletes a file, or a folder with the checkouts inside it.
    Removes,
}

pub(crate) struct Discard {
    /// The program and its subcommand.
    pub(crate) name: String,
    pub(crate) manner: Manner,
    /// The checkout that it acts on. A removed folder may be in none.
    pub(crate) checkout: Option<PathBuf>,
    /// All that it takes lies under these paths.
    pub(crate) bounds: Vec<PathBuf>,
    pub(crate) statuses: &'static [Status],
    /// The folder that the pathspecs start from.
    pub(crate) folder: PathBuf,
    /// These narrow it further. Git reads them, so its patterns mean what they would.
    pub(crate) pathspecs: Vec<OsString>,
    /// What earlier calls of the command have committed or stashed, with the checkout of each.
    pub(crate) saved: Vec<(PathBuf, Files)>,
}

/// The discards of the request's command, in order.
pub(crate) fn discards(context: &Context<'_>) -> Vec<Discard> {
    let mut discards = Vec::new();
    let mut saves = Saves::default();
    for (position, call) in workdir_shell::invocations(context).iter().enumerate() {
        if !matches!(call.program(), Some("git" | "gh" | "rm")) {
            continue;
        }
        let effects = call.effects();
        if let Some(vcs) = &effects.vcs {
            saves.follow(vcs, position);
        }
        let mut found = Vec::new();
        match &effects.vcs {
            None if is_recursive(call) => {
                let removed = effects
                    .removed
                    .iter()
                    .flat_map(|path| wildcards::expand(&effects.resolve(path), context));
                found = removals("rm -r", removed, UNIGNORED, context);
            }
            None => {}
            Some(vcs) if vcs.change == Change::Nothing => {}
            Some(vcs) if vcs.removed_worktree.is_some() => {
                // Without force git keeps the worktree's own edits, but not an ignored checkout
                // inside it.
                let statuses = if vcs.change == Change::Discarding { UNIGNORED } else { &[] };
                let removed = vcs.removed_worktree.iter().map(|path| paths::real(path));
                found = removals(&vcs.name, removed, statuses, context);
            }
            Some(vcs) => found.extend(by_git(call, vcs, context)),
        }
        for mut discard in found {
            discard.saved = saves.before(call, context);
            if let (Manner::Stashes, Some(vcs)) = (discard.manner, &effects.vcs) {
                saves.add_stash(vcs, discard.statuses);
            }
            discards.push(discard);
        }
    }
    discards
}

fn is_recursive(call: &Invocation) -> bool {
    let scanner = Scanner::new(call.arguments(), |_| false).with_clusters(true);
    scanner.split().has(&["-r", "-R", "--recursive"])
}

/// One discard for each checkout that holds some of the removed paths.
fn removals(
    name: &str,
    removed: impl Iterator<Item = PathBuf>,
    statuses: &'static [Status],
    context: &Context<'_>,
) -> Vec<Discard> {
    let mut by_checkout = BTreeMap::<_, Vec<_>>::new();
    for path in removed {
        // Removing a link takes nothing from where it leads.
        let place = if path.is_symlink() { path.parent().unwrap_or(&path) } else { &path };
        by_checkout.entry(checkout_of(place, context)).or_default().push(path);
    }
    let discard = |(checkout, bounds): (Option<PathBuf>, _)| Discard {
        name: name.to_owned(),
        manner: Manner::Removes,
        statuses,
        folder: checkout.clone().unwrap_or_default(),
        checkout,
        pathspecs: Vec::new(),
        bounds,
        saved: Vec::new(),
    };
    by_checkout.into_iter().map(discard).collect()
}

fn by_git(call: &Invocation, vcs: &VcsCall, context: &Context<'_>) -> Option<Discard> {
    // Picking a side also overwrites the named files that have no conflict.
    let overwrites = vcs.change == Change::Discarding || vcs.picks_side();
    if !overwrites || vcs.name == "git submodule" {
        return None;
    }
    let (checkout, folder) = place(vcs, context)?;
    let (manner, statuses) = kind(vcs);
    let is_clean = matches!(manner, Manner::Cleans { .. });
    let mut pathspecs = pathspecs(vcs);
    if vcs.pathspecs.is_empty() {
        pathspecs.push(if is_clean { "." } else { ":/" }.into());
    }
    let bounds = pathspecs.iter().map(|pathspec| bound(pathspec, &folder, &checkout)).collect();
    if is_clean {
        let is_exclusion = |option: &str| matches!(option, "-e" | "--exclude");
        let split = Scanner::new(call.arguments(), is_exclusion).with_clusters(true).split();
        for pattern in split.values(&["-e", "--exclude"]).filter_map(Word::as_str) {
            let pattern = pattern.trim_matches('/');
            pathspecs.push(format!(":(top,glob,exclude)**/{pattern}").into());
            pathspecs.push(format!(":(top,glob,exclude)**/{pattern}/**").into());
        }
    }
    let (name, checkout) = (vcs.name.clone(), Some(checkout));
    Some(Discard { name, manner, checkout, bounds, statuses, folder, pathspecs, saved: Vec::new() })
}

fn kind(vcs: &VcsCall) -> (Manner, &'static [Status]) {
    if vcs.name == "git clean" {
        let enters_folders = vcs.has_option(&["-d"]) || !vcs.pathspecs.is_empty();
        let takes_checkouts = enters_folders && vcs.force_count() > 1;
        let statuses: &[_] = if vcs.has_option(&["-X"]) {
            &[Status::Ignored]
        } else if vcs.has_option(&["-x"]) {
            &[Status::Untracked, Status::Ignored]
        } else {
            &[Status::Untracked]
        };
        return (Manner::Cleans { enters_folders, takes_checkouts }, statuses);
    }
    if vcs.name.starts_with("git stash") {
        let statuses = if vcs.has_option(&["-a", "--all"]) {
            EVERYTHING
        } else if vcs.has_option(&["-u", "--include-untracked"]) {
            UNIGNORED
        } else if vcs.has_option(&["-S", "--staged"]) {
            &[Status::Staged]
        } else {
            TRACKED
        };
        return (Manner::Stashes, statuses);
    }
    let copies_from_index = !vcs.pathspecs.is_empty()
        && vcs.operands.len() == vcs.pathspecs.len()
        && vcs.name != "git rm"
        && !vcs.has_option(&["-S", "--staged", "-s", "--source"]);
    (Manner::Reverts, if copies_from_index { &[Status::Modified] } else { TRACKED })
}

/// The checkout that the call acts on, and the folder in it that its pathspecs start from.
pub(crate) fn place(vcs: &VcsCall, context: &Context<'_>) -> Option<(PathBuf, PathBuf)> {
    let named = vcs.repositories.iter().rfind(|path| Some(*path) != vcs.folder.as_ref());
    let work_tree = named.filter(|path| !path.iter().any(|part| part == ".git"));
    let folder = paths::real(work_tree.or(vcs.folder.as_ref())?);
    let checkout = context.locator().holding(&folder, context.request())?;
    let Some(other) = vcs.acts_elsewhere(&checkout, context) else {
        return Some((checkout.root().to_owned(), folder));
    };
    let start = if folder.starts_with(other.root()) { folder } else { other.root().to_owned() };
    Some((other.root().to_owned(), start))
}

fn checkout_of(path: &Path, context: &Context<'_>) -> Option<PathBuf> {
    Some(context.locator().holding(path, context.request())?.root().to_owned())
}

/// The call's pathspecs. A word that another command lists stands for the folders that it lists.
fn pathspecs(vcs: &VcsCall) -> Vec<OsString> {
    let mut pathspecs = Vec::new();
    for word in &vcs.pathspecs {
        match word.as_os_str() {
            Some(text) => pathspecs.push(text.to_owned()),
            None => pathspecs.extend(word.listed_in().iter().map(OsString::from)),
        }
    }
    pathspecs
}

/// A path that holds all that the pathspec matches.
fn bound(pathspec: &OsString, folder: &Path, checkout: &Path) -> PathBuf {
    if pathspec.as_encoded_bytes().starts_with(b":") {
        return checkout.to_owned();
    }
    paths::real(&folder.join(paths::before_wildcard(Path::new(pathspec))))
}
