//! Whose uncommitted work a command would discard.
//!
//! [`record`] notes in a checkout's ledger which files a session writes. [`review`] gives the
//! `others-work` findings for a command. It may start git, so it is not one of the engine's gates.

mod discard;
mod git;
mod ledger;
mod review;
mod saves;
mod stash;

pub use self::git::count_uncommitted;
pub use self::ledger::record;
pub use self::review::review;
