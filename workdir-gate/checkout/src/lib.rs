//! The checkout gate: do writes and git stay in the checkout that the session belongs in?
//!
//! ```
//! use std::sync::Arc;
//!
//! use workdir_checkout::CheckoutGate;
//! use workdir_core::{App, Engine, Request};
//! use workdir_locator::{FileSystem, Options};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     for folder in [".hg", "docs", "src"] {
//!         std::fs::create_dir(scratch.path().join(folder))?;
//!     }
//!     let locator = Arc::new(FileSystem::new(Options::default()));
//!     let engine = Engine::new(App::default(), locator)
//!         .with_gates([Arc::new(CheckoutGate::default()) as _]);
//!     let request = Request::new(scratch.path().join("src")).argv(["ls", "docs"]);
//!     let verdict = engine.review(&engine.context(&request));
//!     assert_eq!(verdict.findings()[0].code(), "wrong-subfolder");
//!     Ok(())
//! }
//! ```

mod builds;
mod calls;
mod fence;
mod gate;
mod git;
mod reach;
mod subfolder;
mod writes;

use workdir_command::Invocation;
use workdir_core::{Gate, Review, Verdict, Warning};

use self::fence::Fences;
pub use self::gate::CheckoutGate;

/// Bounds the file-system work for one command.
const MAX_CALLS: usize = 1024;

impl Gate for CheckoutGate {
    fn review(&self, review: &Review<'_>) -> Verdict {
        let invocations = workdir_shell::invocations(review.context());
        if invocations.len() > MAX_CALLS {
            let problem = format!("only the first {MAX_CALLS} calls of the command were checked");
            let warning = Warning::new(Warning::COMMAND_UNREADABLE, problem);
            review.context().warn(warning.with_remedy("split it up"));
        }
        let calls: Vec<_> =
            invocations.iter().take(MAX_CALLS).map(|call| (call, call.effects())).collect();
        let mut fences = Fences::new(review);
        let mut verdicts = self.tool_writes(&fences);
        let mut findings = Vec::new();
        for (call, effects) in &calls {
            findings.extend(self.call_writes(call, effects, &calls, &fences));
            findings.extend(builds::finding(call, effects, &fences));
            if let Some(vcs) = &effects.vcs {
                verdicts.extend(git::verdicts(vcs, &calls, &mut fences));
            }
        }
        findings.extend(subfolder::finding(review, &calls));
        verdicts.extend(findings.into_iter().map(|found| Verdict::exempt().with_finding(found)));
        let is_moved = invocations.iter().any(Invocation::is_moved);
        Verdict::combine(verdicts).with_named_folder(is_moved)
    }

    fn name(&self) -> &'static str {
        "checkout"
    }
}
