//! What is wrong and what would work. The search for a better folder runs only on a mismatch.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use workdir_core::support::paths;
use workdir_core::support::text::{printable, show_word};
use workdir_core::{Checkout, Context, Verdict};

use crate::call::Call;
use crate::judge::Place;
use crate::search::{self, Found, Lookup, Made};
use crate::table::Need;
use crate::{ManifestGate, pattern};

const MOST_SIBLINGS: usize = 200;
const MOST_NAMED: usize = 4;

pub(crate) struct Advice<'a> {
    pub(crate) gate: &'a ManifestGate,
    pub(crate) context: &'a Context<'a>,
    pub(crate) call: &'a Call<'a>,
    pub(crate) place: &'a Place,
}

impl Advice<'_> {
    /// The call would run in `other`, though another repo is pinned.
    pub(crate) fn other_checkout(&self, other: &Checkout) -> Verdict {
        let claim = self.place.subject.claim();
        let (manager, here, pinned) =
            (self.call.manager.name, paths::name(other.root()), paths::name(claim.path()));
        let stay = format!("To work in {here}, {}", claim.remedy().unwrap_or("remove the pin"));
        let fix = match self.works_in(claim.path(), 0) {
            true => format!("{stay}. To work in {pinned}: {}", self.command_in(claim.path())),
            false => stay,
        };
        Verdict::reject(format!("{manager} would run in {here}, but {pinned} is pinned"))
            .with_fix(fix)
    }

    /// The call matches only if it is started in `repo` and not in `start`.
    pub(crate) fn misplaced(&self, verdict: Verdict, start: &Path, repo: &Path) -> Verdict {
        let (manager, name) = (self.call.manager.name, paths::name(repo));
        verdict
            .with_problem(format!(
                "{manager} would run in {}, outside this session's repo, {name}",
                self.show(start)
            ))
            .with_fix(format!("Run it there: {}", self.command_in(repo)))
    }

    /// The call's lookup number `index` found no manifest inside the repo.
    pub(crate) fn mismatch(&self, lookup: &Lookup, index: usize, found: &Found) -> Verdict {
        let verdict =
            Verdict::reject(self.problem(lookup, found)).with_fix(self.fix(lookup, index));
        match found {
            Found::Manifest(stray) => verdict.with_manifest(stray),
            _ => verdict,
        }
    }

    fn problem(&self, lookup: &Lookup, found: &Found) -> String {
        let (manager, wanted) = (self.call.manager.name, self.wanted());
        let bounds = self.place.bounds();
        let repo = bounds.map_or_else(|| self.show(&lookup.folder), paths::name);
        let inventory = self.manifests_in(bounds.unwrap_or(&lookup.folder));
        let has = match &inventory[..] {
            [] => format!("{repo} has none"),
            names if names.iter().any(|name| pattern::any(self.call.manifests(), name)) => {
                format!("there is none in {}", self.show(&lookup.folder))
            }
            names => format!("{repo} has only {}", printable(&names.join(", "))),
        };
        match (found, &lookup.file) {
            (Found::Manifest(stray) | Found::Made(stray), Some(_)) => {
                format!("{manager} would use {}, which is outside {repo}", self.show(stray))
            }
            (Found::Manifest(stray) | Found::Made(stray), None) => {
                format!(
                    "{manager} needs {wanted}, but {has}; the nearest is {}, outside {repo}",
                    self.show(stray)
                )
            }
            (Found::Stop(stop), _) => {
                format!(
                    "{manager} needs {wanted}, but {has}, and it would stop at {}",
                    self.show(stop)
                )
            }
            (Found::Nothing, Some(file)) => {
                format!("{manager} needs {}, which does not exist", self.show(file))
            }
            (Found::Nothing, None) => format!("{manager} needs {wanted}, but {has}"),
        }
    }

    fn fix(&self, lookup: &Lookup, index: usize) -> String {
        let inside: Vec<_> =
            self.place.bounds().map(|bounds| self.folders_in(bounds)).unwrap_or_default();
        let working = |folders: &[PathBuf]| -> Vec<PathBuf> {
            folders
                .iter()
                .filter(|folder| self.works_in(folder, index))
                .take(MOST_NAMED)
                .cloned()
                .collect()
        };
        if let Some(fix) = self.offer(&working(&inside), "") {
            return fix;
        }
        // The call names a path of its own, so only its author can mend it.
        let named = lookup.file.as_deref().map(paths::last_part);
        let manifest = |folder: &PathBuf| {
            let same_name = named.map(|name| folder.join(name)).filter(|file| file.is_file());
            same_name.or_else(|| search::manifest_in(folder, self.call.manifests(), true))
        };
        if let Some(manifest) = inside.iter().find_map(manifest) {
            return format!("The repo has {}: point the command at that", self.show(&manifest));
        }
        let claim = self.place.subject.claim();
        let unpin =
            claim.remedy().filter(|_| claim.is_pinned()).map(|remedy| format!(" (first {remedy})"));
        self.offer(&working(&self.siblings()), &unpin.unwrap_or_default())
            .unwrap_or_else(|| self.start_afresh())
    }

    fn offer(&self, folders: &[PathBuf], condition: &str) -> Option<String> {
        let (best, others) = folders.split_first()?;
        let base = self.parent();
        let name =
            |folder: &PathBuf| paths::show(folder.strip_prefix(base).unwrap_or(folder), None);
        let others: Vec<_> = others.iter().map(name).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(" (also {})", others.join(", "))
        };
        Some(format!("{} has one{also}{condition}: {}", name(best), self.command_in(best)))
    }

    fn start_afresh(&self) -> String {
        let creators = self.call.manager.rules.iter().filter(|rule| rule.need == Need::NewProject);
        let mut creators = creators
            .filter(|rule| rule.manifests.is_none() || rule.manifests == self.call.rule.manifests);
        match creators.next().and_then(|rule| rule.verbs.split(',').next()) {
            Some(verb) => format!(
                "Change to the right repo, or start a project with `{} {verb}`",
                self.call.manager.name
            ),
            None => "Change to the right repo, or create that file".to_owned(),
        }
    }

    /// Whether the call, as written, would find its manifest right there if started in `folder`.
    fn works_in(&self, folder: &Path, index: usize) -> bool {
        let lookup = self.call.lookup(folder, index);
        let found = lookup.map(|lookup| lookup.narrowed().find(&Made::default()));
        matches!(found, Some(Found::Manifest(manifest)) if manifest.starts_with(folder))
    }

    /// The folders on the way up to the repo's root, then those below it.
    fn folders_in(&self, bounds: &Path) -> Vec<PathBuf> {
        let above = self.place.folder.ancestors().take_while(|folder| folder.starts_with(bounds));
        let below = search::subfolders(bounds).filter(|folder| {
            !self.place.folder.starts_with(folder) || !self.place.holds(&self.place.folder)
        });
        above.map(Path::to_owned).chain(below).collect()
    }

    /// The folder that holds the repo and its siblings.
    fn parent(&self) -> &Path {
        self.place.bounds().and_then(Path::parent).unwrap_or(&self.place.folder)
    }

    fn siblings(&self) -> Vec<PathBuf> {
        let scan = self.context.locator().under(self.parent(), self.context.request());
        let mut siblings: Vec<_> =
            scan.repos().iter().take(MOST_SIBLINGS).map(|(root, _)| root.clone()).collect();
        siblings.sort_by_key(|root| root.components().count());
        siblings
    }

    /// Every manager's manifests that `folder` holds.
    fn manifests_in(&self, folder: &Path) -> Vec<String> {
        let lists = self.gate.managers().flat_map(|manager| {
            manager.rules.iter().filter_map(|rule| rule.manifests).chain([manager.manifests])
        });
        let globs = lists.collect::<Vec<_>>().join(" ").replace("./", "");
        let is_manifest = |name: &String| pattern::any(&globs, name);
        search::file_names(folder).into_iter().filter(is_manifest).take(MOST_NAMED).collect()
    }

    fn wanted(&self) -> String {
        let names: Vec<_> =
            self.call.manifests().split(' ').map(|name| name.trim_start_matches("./")).collect();
        match &names[..] {
            [most @ .., last] if !most.is_empty() => format!("a {} or {last}", most.join(", ")),
            _ => format!("a {}", names.concat()),
        }
    }

    fn command_in(&self, folder: &Path) -> String {
        let cd = format!("cd {}", paths::show_quoted(folder, self.context.request().home()));
        let words = self
            .call
            .invocation
            .words()
            .iter()
            .map(|word| Some(show_word(word.as_os_str()?.as_bytes())));
        match words.collect::<Option<Vec<_>>>() {
            Some(words) => format!("{cd} && {}", words.join(" ")),
            None => format!("{cd}, then run the command again"),
        }
    }

    fn show(&self, path: &Path) -> String {
        self.context.request().show(path)
    }
}
