//! The one algorithm that reads every manager's table.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use workdir_core::support::paths;
use workdir_core::{Confidence, Outcome, Review, Subject, Verdict, Warning};

use crate::ManifestGate;
use crate::advice::Advice;
use crate::call::Call;
use crate::search::{Found, Lookup, Made};
use crate::table::{Need, Workspace};

/// Bounds the file-system work for one command.
const MOST_CALLS: usize = 128;

pub(crate) fn judge(gate: &ManifestGate, review: &Review<'_>) -> Verdict {
    let mut judge = Judge { gate, review, made: Made::default(), follows_other_work: false };
    let (mut matches, mut managers) = (Vec::new(), Vec::new());
    for invocation in review.invocations() {
        if let Some(call) = Call::read(gate, invocation, review.context().request()) {
            if managers.len() == MOST_CALLS {
                let message = format!(
                    "only the first {MOST_CALLS} package-manager calls were checked; split the \
                     command up"
                );
                review.context().warn(Warning::new("command-unreadable", message));
                break;
            }
            managers.push(call.manager.name);
            for verdict in judge.call(&call) {
                match verdict.outcome() {
                    Outcome::Mismatch => return verdict,
                    _ => matches.push(verdict),
                }
            }
        }
        judge.made.add_written_by(invocation);
        judge.follows_other_work |=
            !matches!(invocation.program(), Some("cd" | "pushd" | "export"));
    }
    // The first match decides, but any misplaced call makes the command unsafe as it stands.
    let misplaced = matches.iter().find_map(|verdict| verdict.problem().zip(verdict.fix()));
    match (matches.first().cloned(), misplaced) {
        (Some(first), Some((problem, fix))) => first.with_problem(problem).with_fix(fix),
        (Some(first), None) => first,
        (None, _) => managers
            .first()
            .map_or_else(Verdict::exempt, |name| Verdict::exempt().with_manager(name)),
    }
}

struct Judge<'a> {
    gate: &'a ManifestGate,
    review: &'a Review<'a>,
    made: Made,
    /// An earlier call, such as `git clone`, may have made a folder that is missing now.
    follows_other_work: bool,
}

/// Where one lookup stands: the folder that the repo is resolved from, and that repo.
pub(crate) struct Place {
    pub(crate) folder: PathBuf,
    pub(crate) subject: Rc<Subject>,
}

impl Place {
    /// The folder that a call should run in.
    pub(crate) fn repo(&self) -> Option<&Path> {
        let claim = self.subject.claim();
        (claim.confidence() > Confidence::None).then(|| claim.path())
    }

    /// The folder that its manifest must be in, which is wider when a sub-folder is pinned.
    pub(crate) fn bounds(&self) -> Option<&Path> {
        let checkout = self.subject.checkout().filter(|checkout| checkout.is_healthy());
        self.repo().map(|repo| checkout.map_or(repo, |checkout| checkout.root()))
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.bounds().is_none_or(|bounds| path.starts_with(bounds))
    }
}

impl Judge<'_> {
    /// A verdict for each lookup that is not exempt.
    fn call(&mut self, call: &Call<'_>) -> Vec<Verdict> {
        let start = call.invocation.folder().map(paths::real);
        match (call.rule.need, start) {
            (Need::NewProject, Some(start)) => self.create(call, &start),
            (Need::Project | Need::ProjectIfAny, Some(start)) if self.exists(&start) => {
                let lookups = call.lookups(&start).into_iter().enumerate();
                return lookups
                    .filter_map(|(index, lookup)| self.lookup(call, &start, index, lookup))
                    .collect();
            }
            _ => {}
        }
        Vec::new()
    }

    fn lookup(
        &self,
        call: &Call<'_>,
        start: &Path,
        index: usize,
        mut lookup: Lookup,
    ) -> Option<Verdict> {
        if self.follows_other_work && !self.exists(&lookup.folder) {
            return None;
        }
        let place = self.place(call, start, &lookup);
        let advice =
            Advice { gate: self.gate, context: self.review.context(), call, place: &place };
        let stamp = |verdict: Verdict, run_in: &Path| {
            Some(
                verdict
                    .with_manager(call.manager.name)
                    .resolved_from(&place.folder)
                    .with_run_in(run_in),
            )
        };
        let mut found = lookup.find(&self.made);
        let is_optional = call.rule.need == Need::ProjectIfAny;
        if let Some(other) = place.repo().and(place.subject.conflict()) {
            let uses_project = !is_optional || matches!(found, Found::Manifest(_));
            return uses_project.then(|| stamp(advice.other_checkout(other), &place.folder))?;
        }

        let elsewhere =
            place.repo().filter(|repo| !place.folder.starts_with(repo) && !start.starts_with(repo));
        if let Some(repo) = elsewhere {
            // A project that the command has just made is the one that it means.
            if matches!(found, Found::Made(_)) {
                return None;
            }
            lookup = call.lookup(repo, index)?;
            found = lookup.find(&self.made);
        }
        let run_in = if lookup.is_input {
            call.folder(elsewhere.unwrap_or(start))
        } else {
            lookup.folder.clone()
        };
        let verdict = match found {
            Found::Manifest(manifest) | Found::Made(manifest) if place.holds(&manifest) => {
                let verdict =
                    Verdict::confirm().with_manifest(self.in_workspace(call, manifest, &place));
                match elsewhere {
                    Some(repo) => advice.misplaced(verdict, start, repo),
                    None => verdict,
                }
            }
            Found::Nothing | Found::Stop(_) if is_optional => return None,
            found => advice.mismatch(&lookup, index, &found),
        };
        stamp(verdict, &run_in)
    }

    fn place(&self, call: &Call<'_>, start: &Path, lookup: &Lookup) -> Place {
        let context = self.review.context();
        let is_loose_input = lookup.is_input
            && context.locator().holding(&lookup.folder, context.request()).is_none();
        let folder = if is_loose_input { call.folder(start) } else { lookup.folder.clone() };
        let folder = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(start).to_owned();
        Place { subject: self.review.subject(&folder), folder }
    }

    /// The manifest that the manager would report, with a warning if a workspace outside takes
    /// over.
    fn in_workspace(&self, call: &Call<'_>, manifest: PathBuf, place: &Place) -> PathBuf {
        let workspace = call.manager.workspace;
        match workspace
            .zip(manifest.parent())
            .and_then(|(workspace, folder)| workspace.around(folder))
        {
            Some(outer) if !place.holds(&outer) => {
                self.warn_of_outer(call, &outer, "treats this project as part of")
            }
            Some(root) if matches!(workspace, Some(Workspace::PackageJson)) => return root,
            _ => {}
        }
        manifest
    }

    fn create(&mut self, call: &Call<'_>, start: &Path) {
        for lookup in call.lookups(start) {
            let name =
                call.manifests().split(' ').next().unwrap_or_default().trim_start_matches("./");
            if call.rule.joins_outer {
                let place = self.place(call, start, &lookup);
                let outer = call
                    .manager
                    .workspace
                    .zip(lookup.folder.parent())
                    .and_then(|(kind, folder)| kind.around(folder));
                let above = || {
                    lookup
                        .folder
                        .ancestors()
                        .skip(1)
                        .map(|folder| folder.join(name))
                        .find(|file| file.is_file())
                };
                if let Some(outer) = outer.or_else(above).filter(|outer| !place.holds(outer)) {
                    self.warn_of_outer(call, &outer, "may add the new project to");
                }
            }
            self.made.add(lookup.file.unwrap_or_else(|| lookup.folder.join(name)));
        }
    }

    fn warn_of_outer(&self, call: &Call<'_>, outer: &Path, effect: &str) {
        let context = self.review.context();
        let message = format!(
            "{} {effect} {}, and so may write outside the repo; move that file if it is a stray",
            call.manager.name,
            context.request().show(outer),
        );
        context.warn(Warning::new("outer-workspace", message));
    }

    fn exists(&self, folder: &Path) -> bool {
        folder.is_dir() || self.made.has_folder(folder)
    }
}
