//! The one algorithm that reads every manager's table.

use std::path::{Path, PathBuf};

use workdir_command::Activity;
use workdir_core::{Context, Finding, Review, Severity, Verdict, Warning, paths};

use super::advice::Advice;
use super::call::Call;
use super::case::Case;
use super::created::CreatedFiles;
use super::place::ResolvedRepo;
use super::search::{Lookup, Outcome};
use super::table::{Need, Workspace};
use super::{ManifestGate, install, sharing};

/// Bounds the file-system work for one command.
pub(super) const MAX_CALLS: usize = 128;

pub(crate) fn judge(gate: &ManifestGate, review: &Review<'_>) -> Verdict {
    let mut judge = Judge { gate, review, created: CreatedFiles::default() };
    let request = review.context().request();
    let invocations = workdir_shell::invocations(review.context());
    let calls: Vec<_> = invocations.iter().map(|call| Call::read(gate, call, request)).collect();
    // What follows the last manager's call cannot matter to it.
    let count = calls.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let mut verdicts = Vec::new();
    let mut judged = 0;
    for (position, (invocation, call)) in invocations.iter().zip(&calls).take(count).enumerate() {
        if let Some(call) = call {
            judged += 1;
            if judged > MAX_CALLS {
                let message = format!(
                    "only the first {MAX_CALLS} package-manager calls were checked; split the \
                     command up"
                );
                review.context().warn(Warning::new(Warning::COMMAND_UNREADABLE, message));
                break;
            }
            verdicts.extend(judge.call(call, position));
            verdicts.push(Verdict::exempt().with_manager(call.manager.name));
            if verdicts
                .iter()
                .flat_map(Verdict::findings)
                .any(|finding| finding.severity() == Severity::Deny)
            {
                break;
            }
        }
        if position + 1 < count {
            judge.created.add_effects(invocation, call.as_ref());
        }
    }
    let shared = sharing::findings(&invocations, &calls, review.context());
    shared.into_iter().fold(Verdict::combine(verdicts), Verdict::with_finding)
}

pub(super) struct Judge<'a> {
    gate: &'a ManifestGate,
    pub(super) review: &'a Review<'a>,
    pub(super) created: CreatedFiles,
}

impl Judge<'_> {
    pub(super) fn context(&self) -> &Context<'_> {
        self.review.context()
    }

    /// A verdict for each lookup that is not exempt.
    fn call(&mut self, call: &Call<'_>, position: usize) -> Vec<Verdict> {
        let resolve = |folder: &Path| {
            if folder == self.context().cwd() { folder.to_owned() } else { paths::real(folder) }
        };
        match (call.rule.need, call.invocation.folder().map(resolve)) {
            (Need::NewProject, Some(start)) => return self.create(call, &start),
            (Need::Project | Need::ProjectIfAny, Some(start)) if self.exists(&start) => {
                let lookups = call.lookups(&start).into_iter().enumerate();
                let cases = lookups.map(|(index, lookup)| Case {
                    call,
                    position,
                    start: &start,
                    index,
                    lookup,
                });
                return cases.filter_map(|case| self.case(&case)).collect();
            }
            _ => {}
        }
        Vec::new()
    }

    fn case(&self, case: &Case<'_>) -> Option<Verdict> {
        let Case { call, start, lookup, .. } = case;
        if self.created.may_be_folders && !self.exists(&lookup.folder) {
            return None;
        }
        let found = lookup.find(&self.created);
        let mut place = self.resolve(call, start, lookup);
        let is_own = |root: &Path| match &found {
            Outcome::Manifest(file) | Outcome::Created(file) => file.starts_with(root),
            _ => false,
        };
        place.is_local = place.repo().and(place.subject.conflict()).is_some_and(|here| {
            place.subject.claim().is_pinned()
                || !place.subject.claim().path().starts_with(here.root())
                || is_own(here.root())
        });
        let advice = Advice { gate: self.gate, review: self.review, case, place: &place };
        let (verdict, run_in) = match self.outside_pin(case, &found, &advice) {
            Some(finding) => (Verdict::refuse(finding), place.folder.clone()),
            None => self.manifest(case, found, &advice)?,
        };
        let verdict =
            verdict.with_manager(call.manager.name).with_named_folder(call.names_folder());
        Some(verdict.resolved_from(&place.folder).with_run_in(run_in))
    }

    fn outside_pin(
        &self,
        case: &Case<'_>,
        found: &Outcome,
        advice: &Advice<'_>,
    ) -> Option<Finding> {
        let Case { call, start, lookup, .. } = case;
        let acts_in =
            if lookup.only_reads { call.folder(start) } else { advice.place.folder.clone() };
        let subject = self.review.subject(&acts_in);
        let other = subject
            .standing_in()
            .filter(|other| other.is_healthy() && subject.claim().is_pinned())?;
        let pin = crate::pin::excluding(self.review, other)?;
        // The session is landing its work there, and may need to build it.
        let opened = self.context().bounds().opened;
        if crate::pin::is_in_project(&pin, other) && opened.iter().any(|root| root == other.root())
        {
            return None;
        }
        if call.rule.need != Need::Project && !matches!(found, Outcome::Manifest(_)) {
            return None;
        }
        let only_reads = call.is_query() || call.invocation.effects().activity == Activity::Reads;
        let severity = if only_reads { Severity::Quiet } else { Severity::Deny };
        Some(advice.outside_pin(other, &pin).with_severity(severity))
    }

    /// The verdict on the manifest, and the folder that the call was judged to run in.
    fn manifest(
        &self,
        case: &Case<'_>,
        found_here: Outcome,
        advice: &Advice<'_>,
    ) -> Option<(Verdict, PathBuf)> {
        let (call, start, place) = (case.call, case.start, advice.place);
        let elsewhere =
            place.repo().filter(|repo| !place.folder.starts_with(repo) && !start.starts_with(repo));
        let (lookup, found) = match elsewhere {
            // A project that the command has just made is the one that it means.
            Some(_) if matches!(found_here, Outcome::Created(_)) => return None,
            Some(repo) => {
                let lookup = call.lookup(repo, case.index)?;
                let found = lookup.find(&self.created);
                (lookup, found)
            }
            None => (case.lookup.clone(), found_here.clone()),
        };
        let run_in = if lookup.is_input {
            call.folder(elsewhere.unwrap_or(start))
        } else {
            lookup.folder.clone()
        };
        let verdict = match &found {
            Outcome::Manifest(manifest) | Outcome::Created(manifest) if place.holds(manifest) => {
                if elsewhere.is_none()
                    && let Some(finding) = install::into_other_repo(advice, manifest)
                {
                    return Some((
                        Verdict::refuse(finding).with_manifest(manifest.clone()),
                        run_in,
                    ));
                }
                let confirmed = self.confirm(call, manifest, place);
                match elsewhere {
                    Some(repo) => {
                        let severity = self.severity(case, &found_here, place)?;
                        confirmed.with_finding(advice.misplaced(repo).with_severity(severity))
                    }
                    None => install::findings(advice, manifest, &self.created)
                        .into_iter()
                        .fold(confirmed, Verdict::with_finding),
                }
            }
            Outcome::Nothing | Outcome::Stop(_) if call.rule.need == Need::ProjectIfAny => {
                return None;
            }
            _ => {
                let severity = self.severity(case, &found_here, place)?;
                let refusal =
                    Verdict::refuse(advice.mismatch(&lookup, &found).with_severity(severity));
                if let Outcome::Manifest(stray) = found {
                    refusal.with_manifest(stray)
                } else {
                    refusal
                }
            }
        };
        Some((verdict, run_in))
    }

    fn resolve(&self, call: &Call<'_>, start: &Path, lookup: &Lookup) -> ResolvedRepo {
        let context = self.context();
        let is_loose_input = lookup.is_input
            && context.locator().holding(&lookup.folder, context.request()).is_none();
        let folder = if is_loose_input { call.folder(start) } else { lookup.folder.clone() };
        let folder = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(start).to_owned();
        ResolvedRepo { subject: self.review.subject(&folder), folder, is_local: false }
    }

    /// A match, with the manifest that the manager would report. It warns if a workspace outside
    /// takes over, and has a note if the call would write there.
    fn confirm(&self, call: &Call<'_>, manifest: &Path, place: &ResolvedRepo) -> Verdict {
        let confirmed = Verdict::confirm().with_manifest(manifest);
        let workspace = call.workspace(self.context().request());
        match workspace.and_then(|workspace| workspace.around(manifest.parent()?)) {
            Some(outer) if !place.holds(&outer) => {
                let finding = self.warn_of_outer(call, &outer, "treats this project as part of");
                if call.invocation.effects().activity == Activity::ChangesPackage {
                    return confirmed.with_finding(finding);
                }
                confirmed
            }
            Some(root) if matches!(workspace, Some(Workspace::PackageJson)) => {
                confirmed.with_manifest(root)
            }
            _ => confirmed,
        }
    }

    fn create(&mut self, call: &Call<'_>, start: &Path) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for lookup in call.lookups(start) {
            let name =
                call.manifests().split(' ').next().unwrap_or_default().trim_start_matches("./");
            if call.rule.joins_outer {
                let place = self.resolve(call, start, &lookup);
                let workspace = call.manager.workspace;
                let outer = workspace.and_then(|kind| kind.around(lookup.folder.parent()?));
                let above = || {
                    let mut files = lookup.folder.ancestors().skip(1).map(|it| it.join(name));
                    files.find(|file| file.is_file())
                };
                if let Some(outer) = outer.or_else(above).filter(|outer| !place.holds(outer)) {
                    let finding = self.warn_of_outer(call, &outer, "may add the new project to");
                    if workspace.zip(outer.parent()).is_some_and(|(kind, top)| kind.is_root(top)) {
                        verdicts.push(Verdict::exempt().with_finding(finding));
                    }
                }
            }
            self.created.add(lookup.file.unwrap_or_else(|| lookup.folder.join(name)));
        }
        verdicts
    }

    fn warn_of_outer(&self, call: &Call<'_>, outer: &Path, effect: &str) -> Finding {
        let problem = format!(
            "{} {effect} {}, and so may write to that workspace, outside the repo",
            call.manager.name,
            self.context().request().show(outer),
        );
        let fix = match call.manager.name {
            "npm" => "To keep to this repo, add `--no-workspaces`",
            "pnpm" => "To keep to this repo, add `--ignore-workspace`",
            "go" => "To keep to this repo, set `GOWORK=off`",
            _ => "If that is not meant, exclude this project in that file",
        };
        let finding = Finding::new(Warning::OUTER_WORKSPACE, Severity::Note, problem)
            .with_fix(fix)
            .about(outer, call.manager.name);
        self.context().warn(Warning::new(finding.code(), finding.message()));
        finding
    }

    fn exists(&self, folder: &Path) -> bool {
        folder.is_dir() || self.created.has_folder(folder)
    }
}
