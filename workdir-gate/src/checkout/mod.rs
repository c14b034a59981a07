//! The checkout gate: do writes and git stay in the checkout that the session belongs in?

mod calls;
mod gate;
mod git;
mod subfolder;
mod writes;

use workdir_command::Invocation;
use workdir_core::{Gate, Review, Verdict};

pub use self::gate::CheckoutGate;

/// Bounds the file-system work for one command.
const MAX_CALLS: usize = 128;

impl Gate for CheckoutGate {
    fn review(&self, review: &Review<'_>) -> Verdict {
        let invocations = workdir_shell::invocations(review.context());
        let calls: Vec<_> =
            invocations.iter().take(MAX_CALLS).map(|call| (call, call.effects())).collect();
        let subfolder = subfolder::finding(review, &calls)
            .map(|finding| Verdict::exempt().with_finding(finding));
        let verdicts = git::verdicts(review, &calls).chain(writes::verdicts(self, review, &calls));
        let is_moved = invocations.iter().any(Invocation::is_moved);
        Verdict::combine(verdicts.chain(subfolder)).with_named_folder(is_moved)
    }

    fn name(&self) -> &'static str {
        "checkout"
    }
}
