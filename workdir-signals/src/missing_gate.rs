//! What stands in for the standard gates when their feature is left out.

use workdir_core::{Gate, Review, Verdict, Warning};

/// Says that a call was not judged, so that it is not taken for one that has passed.
pub(crate) struct MissingGate;

impl Gate for MissingGate {
    fn review(&self, review: &Review<'_>) -> Verdict {
        let problem = "the call was not checked, because this program has no gates";
        let warning = Warning::new(Warning::COMMAND_UNREADABLE, problem);
        review.context().warn(warning.with_remedy("build it with the `gate` feature"));
        Verdict::exempt()
    }
}
