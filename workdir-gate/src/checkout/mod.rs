//! The checkout gate: do writes and git stay in the checkout that the session belongs in?

mod git;
mod subfolder;
mod writes;

use std::path::{Path, PathBuf};

use workdir_command::{Effects, Invocation};
use workdir_core::{Gate, Review, Verdict};

/// Bounds the file-system work for one command.
const MAX_CALLS: usize = 128;

/// Keeps writes and changing git commands inside the pinned checkout, keeps a worktree's writes out
/// of its project's other checkouts, and notices paths that are relative to the wrong folder.
#[derive(Clone, Debug, Default)]
pub struct CheckoutGate {
    agent_folders: Vec<&'static str>,
}

impl CheckoutGate {
    /// Names the agents' own folders in a checkout, such as `.claude`. An agent in a worktree keeps
    /// its plans and settings in the main checkout's.
    #[must_use]
    pub fn with_agent_folders(mut self, names: impl IntoIterator<Item = &'static str>) -> Self {
        self.agent_folders.extend(names);
        self
    }
}

impl Gate for CheckoutGate {
    fn review(&self, review: &Review<'_>) -> Verdict {
        let invocations = workdir_command::invocations(review.context());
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

type Calls<'a> = [(&'a Invocation, Effects)];

/// Whether `path` is in a checkout that the command itself makes, which the disk cannot show yet.
fn is_in_new_checkout(path: &Path, calls: &Calls<'_>) -> bool {
    let mut made =
        calls.iter().filter_map(|(_, effects)| effects.vcs.as_ref()?.new_checkout.as_ref());
    made.any(|folder: &PathBuf| path.starts_with(folder))
}
