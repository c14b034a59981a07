//! Builds and tests that would run on another checkout's copy of the code.

use workdir_command::{Activity, Effects, Invocation};
use workdir_core::{Finding, Severity, display, paths};

use workdir_gate::ManifestGate;

use crate::fence::{Act, Fences};

pub(crate) fn finding(
    call: &Invocation,
    effects: &Effects,
    fences: &Fences<'_>,
) -> Option<Finding> {
    if effects.activity != Activity::Builds || !fences.exist() {
        return None;
    }
    let folder = paths::real(effects.folder.as_ref()?);
    let fence = fences.around(&fences.checkout_at(&folder)?, Act::Change)?;
    let program = call.program()?;
    // Behind a pin, the manifest gate refuses a package manager.
    let request = fences.context().request();
    if fence.pin.is_some() && ManifestGate::default().is_manager(call, request) {
        return None;
    }
    let problem = format!(
        "{} would run in {}, and so not on this session's work in {}",
        display::printable(program),
        display::show(fence.checkout.root(), None),
        display::show(&fence.own, None),
    );
    let finding = Finding::new(Finding::RUNS_ELSEWHERE, Severity::Note, problem);
    Some(finding.with_fix("To check your own changes, run it there").about(&folder, program))
}
