//! What is wrong and what would work. The search for a better folder runs only on a mismatch.

use std::path::{Path, PathBuf};

use workdir_core::display::{self, printable};
use workdir_core::{Checkout, Finding, Review, Severity, Subject, paths};

use super::case::Case;
use super::created::CreatedFiles;
use super::place::ResolvedRepo;
use super::search::{self, Lookup, Outcome};
use super::suggestion::{Suggestion, is_side_folder};
use super::{ManifestGate, pattern};

const MAX_SIBLINGS: usize = 200;
const MAX_NAMED: usize = 4;

pub(crate) struct Advice<'a> {
    pub(crate) gate: &'a ManifestGate,
    pub(crate) review: &'a Review<'a>,
    pub(crate) case: &'a Case<'a>,
    pub(crate) place: &'a ResolvedRepo,
}

/// What to do, and the shell line that does it if there is a safe one.
type Fix = (String, Option<Suggestion>);

impl Advice<'_> {
    /// The call would run in `other`, though another repo is pinned.
    pub(crate) fn outside_pin(&self, other: &Checkout, pin: &Subject) -> Finding {
        let (context, pinned) = (self.review.context(), pin.claim().path());
        let action = format!("{} would run in", self.case.call.manager.name);
        let finding = crate::pin::finding(&action, other, pin, context);
        if context.is_agent() || !self.works_in(pinned) {
            return finding;
        }
        match (finding.fix().map(str::to_owned), self.command_in(pinned)) {
            (Some(stay), Some(command)) => command
                .add_to(finding.with_fix(format!("{stay}. To work in {}", display::name(pinned)))),
            _ => finding,
        }
    }

    /// The call matches only if it is started in `repo`, and not where it stands.
    pub(crate) fn misplaced(&self, repo: &Path) -> Finding {
        let problem = format!(
            "{} would run in {}, outside this session's repo, {}",
            self.case.call.manager.name,
            self.show(self.case.start),
            display::name(repo),
        );
        let fix = match self.command_in(repo) {
            Some(command) => ("Run it there".to_owned(), Some(command)),
            None => (format!("Run it from {}", self.show(repo)), None),
        };
        self.finding(problem, fix)
    }

    /// The lookup found no manifest inside the repo.
    pub(crate) fn mismatch(&self, lookup: &Lookup, found: &Outcome) -> Finding {
        self.finding(self.problem(lookup, found), self.fix(lookup))
    }

    fn finding(&self, problem: String, (fix, command): Fix) -> Finding {
        let finding = Finding::new(Finding::NO_MANIFEST, Severity::Stop, problem)
            .with_fix(fix)
            .about(&self.case.lookup.folder, self.case.call.manager.name);
        match command {
            Some(command) => command.add_to(finding),
            None => finding,
        }
    }

    fn problem(&self, lookup: &Lookup, found: &Outcome) -> String {
        let (manager, wanted) = (self.case.call.manager.name, self.wanted());
        let bounds = self.place.bounds();
        let repo = bounds.map_or_else(|| self.show(&lookup.folder), display::name);
        let inventory = self.manifests_in(bounds.unwrap_or(&lookup.folder));
        let has = match &inventory[..] {
            [] => format!("{repo} has none"),
            names if names.iter().any(|name| pattern::any(self.case.call.manifests(), name)) => {
                format!("there is none in {}", self.show(&lookup.folder))
            }
            names => format!("{repo} has only {}", printable(&names.join(", "))),
        };
        match (found, &lookup.file) {
            (Outcome::Manifest(stray) | Outcome::Created(stray), Some(_)) => {
                format!("{manager} would use {}, which is outside {repo}", self.show(stray))
            }
            (Outcome::Manifest(stray) | Outcome::Created(stray), None) => {
                format!(
                    "{manager} needs {wanted}, but {has}; the nearest is {}, outside {repo}",
                    self.show(stray)
                )
            }
            (Outcome::Stop(stop), _) => {
                format!(
                    "{manager} needs {wanted}, but {has}, and it would stop at {}",
                    self.show(stop)
                )
            }
            (Outcome::Nothing, Some(file)) => {
                format!("{manager} needs {}, which does not exist", self.show(file))
            }
            (Outcome::Nothing, None) => format!("{manager} needs {wanted}, but {has}"),
        }
    }

    fn fix(&self, lookup: &Lookup) -> Fix {
        let inside = self.place.bounds().map(|bounds| self.folders_in(bounds)).unwrap_or_default();
        let manifest_of = |folder: &PathBuf| {
            let named = lookup.file.as_deref().map(|file| folder.join(paths::last_part(file)));
            named
                .filter(|file| file.is_file())
                .or_else(|| search::manifest_in(folder, self.case.call.manifests(), true))
        };
        if let Some(package) = self.package_of_arguments() {
            let fix = format!(
                "Its arguments are in {}, which has one, so run it from there with the paths \
                 adjusted",
                self.show(&package)
            );
            return (fix, None);
        }
        if let Some(fix) = self.offer(&inside, "") {
            return fix;
        }
        // The call names a path of its own, so only its author can correct it.
        if let Some(manifest) = inside.iter().find_map(manifest_of) {
            return (
                format!("The repo has {}: point the command at that", self.show(&manifest)),
                None,
            );
        }
        let claim = self.place.subject.claim();
        let unpin = match claim.remedy() {
            Some(remedy) if claim.is_pinned() => format!(" (first {remedy})"),
            _ => String::new(),
        };
        self.offer(&self.siblings(), &unpin)
            .unwrap_or_else(|| ("Change to a folder that has one".to_owned(), None))
    }

    /// The nearest folder with a manifest that holds a path among the call's arguments.
    fn package_of_arguments(&self) -> Option<PathBuf> {
        if self.case.lookup.file.is_some() {
            return None;
        }
        let call = self.case.call;
        let start = self.case.start;
        let words = call.invocation.arguments().iter().filter_map(|word| word.as_str());
        words.filter(|word| word.contains('/')).take(16).find_map(|word| {
            let path = paths::from_folder(Some(start), Path::new(word))?;
            let mut folders = path
                .ancestors()
                .take_while(|folder| paths::is_under(folder, start) && self.place.holds(folder));
            let is_package =
                |folder: &&Path| search::manifest_in(folder, call.manifests(), true).is_some();
            folders.find(is_package).map(Path::to_owned)
        })
    }

    /// Names the first few of `folders` in which the call would work. Fixtures, examples and docs
    /// are named only if there is nothing else.
    fn offer(&self, folders: &[PathBuf], condition: &str) -> Option<Fix> {
        let working = || folders.iter().filter(|folder| self.works_in(folder));
        let is_main = |folder: &&PathBuf| !is_side_folder(folder, self.case, self.review);
        let mut named: Vec<_> = working().filter(is_main).take(MAX_NAMED).collect();
        if named.is_empty() {
            named.extend(working().take(MAX_NAMED));
        }
        let ((best, others), base) = (named.split_first()?, self.parent());
        let name = |folder: &PathBuf| match folder.strip_prefix(base) {
            Ok(relative) => display::show(relative, None),
            Err(_) => self.show(folder),
        };
        let others: Vec<_> = others.iter().map(|folder| name(folder)).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(" (also {})", others.join(", "))
        };
        // An agent would paste the command, so it gets none where the folder is a toss-up.
        let is_clear = others.is_empty() || !self.review.context().is_agent();
        Some(match self.command_in(best) {
            Some(command) if is_clear => {
                (format!("{} has one{also}{condition}", name(best)), Some(command))
            }
            _ => (format!("{} has one{also}{condition}", self.show(best)), None),
        })
    }

    /// Whether the call, as written, would find its manifest right there if started in `folder`.
    fn works_in(&self, folder: &Path) -> bool {
        let lookup = self.case.call.lookup(folder, self.case.index);
        let found = lookup.map(|lookup| lookup.narrowed().find(&CreatedFiles::default()));
        matches!(found, Some(Outcome::Manifest(manifest)) if manifest.starts_with(folder))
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

    /// The other repos to offer, with those that the session has used first. An agent hears of
    /// those that it has written to, and of the rest only at a parent where those will not do.
    fn siblings(&self) -> Vec<PathBuf> {
        let context = self.review.context();
        let used = context.working_set();
        if context.is_agent() {
            if self.place.subject.claim().is_pinned() {
                return Vec::new();
            }
            let written = used.iter().filter(|used| used.wrote());
            let written: Vec<_> = written.map(|used| used.path().to_owned()).collect();
            if self.place.subject.standing_in().is_some()
                || written.iter().any(|root| self.works_in(root))
            {
                return written;
            }
        }
        let scan = context.locator().under(self.parent(), context.request());
        let mut siblings: Vec<_> =
            scan.repos().iter().take(MAX_SIBLINGS).map(|(root, _)| root.clone()).collect();
        siblings.sort_by_key(|root| {
            (!used.iter().any(|used| used.path() == root), root.components().count())
        });
        siblings
    }

    /// Every manager's manifests that `folder` holds.
    fn manifests_in(&self, folder: &Path) -> Vec<String> {
        let lists = self.gate.managers().flat_map(|manager| {
            manager.rules.iter().filter_map(|rule| rule.manifests).chain([manager.manifests])
        });
        let globs = lists.collect::<Vec<_>>().join(" ").replace("./", "");
        let is_manifest = |name: &String| pattern::any(&globs, name);
        search::file_names(folder).into_iter().filter(is_manifest).take(MAX_NAMED).collect()
    }

    fn wanted(&self) -> String {
        let names: Vec<_> = self
            .case
            .call
            .manifests()
            .split(' ')
            .map(|name| name.trim_start_matches("./"))
            .collect();
        match &names[..] {
            [most @ .., last] if !most.is_empty() => format!("a {} or {last}", most.join(", ")),
            _ => format!("a {}", names.concat()),
        }
    }

    fn command_in(&self, folder: &Path) -> Option<Suggestion> {
        Suggestion::new(folder, self.case, self.review)
    }

    fn show(&self, path: &Path) -> String {
        self.review.context().request().show(path)
    }
}
