//! How sure it is that a call which finds no manifest of the repo's is a mistake.

use std::path::Path;

use workdir_command::{Invocation, Role};
use workdir_core::{Checkout, Severity, paths};

use super::case::Case;
use super::judge::{Judge, MAX_CALLS};
use super::pattern;
use super::place::{ResolvedRepo, is_scratch};
use super::search::Outcome;
use super::table::Need;

impl Judge<'_> {
    /// `found` is what the call finds as it stands. The result is `None` if the rest of the command
    /// explains the call, which is then exempt.
    pub(super) fn severity(
        &self,
        case: &Case<'_>,
        found: &Outcome,
        place: &ResolvedRepo,
    ) -> Option<Severity> {
        let Case { call, lookup, .. } = case;
        let is_manifest = |name: &str| match &lookup.file {
            Some(file) => paths::last_part(file) == name,
            None => pattern::any(&call.manifests().replace("./", ""), name),
        };
        let (environments, request) = (&self.created.environments, self.context().request());
        let has_environment =
            || environments.used_by(call.invocation, Some(call), request).is_some();
        if self.created.may_be_anything
            || self.created.has_tested(is_manifest)
            || self.has_alternative(case)
            || self.is_found_through_link(case)
            || (call.rule.manifest_is_hint && has_environment())
        {
            return None;
        }
        if is_scratch(&lookup.folder, self.context()) {
            // A command that goes there by itself does not mean the session's repo.
            return (place.repo().is_none() || !call.names_folder()).then_some(Severity::Quiet);
        }
        let is_in_superproject = |file: &Path| {
            let superproject = place.subject.standing_in().and_then(Checkout::superproject);
            superproject.is_some_and(|outer| file.starts_with(outer))
        };
        Some(match found {
            Outcome::Manifest(file)
                if call.rule.installs_first
                    && file.parent() != Some(&lookup.folder)
                    && !is_in_superproject(file) =>
            {
                Severity::Note
            }
            _ if call.rule.manifest_is_hint
                || call.is_query()
                || call.rule.need == Need::ProjectIfAny =>
            {
                Severity::Quiet
            }
            Outcome::Manifest(file) if lookup.file.is_some() || is_in_superproject(file) => {
                Severity::Quiet
            }
            // A parent's own manifest may be a workspace over its repos, or litter.
            Outcome::Manifest(file) if file.parent() == Some(&lookup.folder) => {
                let is_workspace =
                    call.manager.workspace.is_some_and(|kind| kind.is_root(&lookup.folder));
                if is_workspace { Severity::Quiet } else { Severity::Stop }
            }
            _ => Severity::Stop,
        })
    }

    /// Whether the call stands in a linked folder, and finds a manifest above the link.
    fn is_found_through_link(&self, case: &Case<'_>) -> bool {
        let call = case.call;
        if !call.manager.follows_pwd {
            return false;
        }
        let pwd = self.context().request().path_var("PWD");
        for folder in [call.invocation.folder(), pwd.as_deref()].into_iter().flatten() {
            if folder != case.start
                && paths::real(folder) == case.start
                && let Some(lookup) = call.lookup(folder, case.index)
                && let Outcome::Manifest(file) = lookup.find(&self.created)
                && !case.start.starts_with(paths::real(file.parent().unwrap_or(&file)))
            {
                return true;
            }
        }
        false
    }

    /// Whether the call has a fallback of another kind, or is one: `npm test || cargo test`.
    fn has_alternative(&self, case: &Case<'_>) -> bool {
        let own = case.call.invocation;
        let is_other_kind = |other: &Invocation| {
            let differs = other.program() != own.program()
                || (case.call.rule.if_redirected && other.words() != own.words());
            differs && other.effects().role == Role::Project
        };
        let invocations = workdir_shell::invocations(self.context());
        let (before, rest) = invocations.split_at(case.position);
        let mut after = rest.iter().skip(1).take(MAX_CALLS);
        (own.is_fallback()
            && before
                .iter()
                .rev()
                .take(MAX_CALLS)
                .any(|other| other.is_tested() && is_other_kind(other)))
            || (own.is_tested() && after.any(|other| other.is_fallback() && is_other_kind(other)))
    }
}
