//! Which repository is this shell or coding agent really working in, and how sure are we?
//!
//! ```
//! use workdir_signals::{Confidence, Request, Workdir};
//!
//! // A real program takes `Request::from_process()` and `build()`.
//! let folder = Request::from_process().cwd().to_owned();
//! let request = Request::new(&folder).with_vars([("COILY_PRIMARY_DIR", &folder)]);
//! let workdir = Workdir::builder().build_for(&request)?;
//! let answer = workdir.resolve(&request);
//! assert_eq!(answer.at_least(Confidence::Medium)?, folder);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An answer is authoritative with a confidence, not a hint: [`workdir_core`] says what a consumer
//! owes each band. [`Workdir`] lists the signals in order. This is the one crate to depend on, and
//! its features pick the families:
//!
//! | Feature | Adds |
//! |---|---|
//! | `session` (default) | pins and the session's memory |
//! | `gate` (default) | the manifest and checkout gates, for commands given as words |
//! | `shell` | commands given as shell text; needs a C compiler |
//! | `agents` | hooks, observations and the `cwd_sessions` view |
//! | `sqlite` | OpenCode's sessions in that view |
//! | `setup` | installing the hooks, and checking an installation |
//! | `recall` | repo-recall's registry, from a file |
//! | `recall-http` | the registry over HTTP |

mod agent_folders;
mod builder;
mod chain;
mod config;
#[cfg(feature = "setup")]
pub mod doctor;
mod locator;
#[cfg(feature = "setup")]
pub mod setup;
mod signals;
mod time;
#[cfg(feature = "agents")]
pub mod view;
mod workdir;

pub use builder::{BuildError, Builder};
pub use config::{Config, ConfigError};
pub use workdir::Workdir;
pub use workdir::find::FindError;
#[cfg(feature = "agents")]
pub use workdir::hook::{Guard, Handled};
pub use workdir::launch::{Launch, Obstacle, Refusal, exec};
pub use workdir::repos::{KnownRepo, KnownRepos};
#[cfg(feature = "shell")]
pub use workdir_core::shell;
#[doc(hidden)]
pub use workdir_core::support;
pub use workdir_core::{
    Answer, App, Checkout, Claim, Confidence, Context, Finding, Gate, Invocation, Locator, MemoKey,
    Outcome, ParseConfidenceError, Reading, Request, Review, Scan, Severity, Signal, Source,
    Status, Step, Subject, Unsure, UsedCheckout, Verdict, Warning, Word,
};

/// Showing paths, times and users' text safely, for a program that prints answers.
pub mod display {
    pub use workdir_core::display::*;

    pub use crate::time::rfc3339;
}
#[cfg(feature = "gate")]
pub use workdir_gate as gate;
#[cfg(feature = "recall")]
pub use workdir_recall as recall;
#[cfg(feature = "session")]
pub use workdir_session as session;
#[cfg(feature = "agents")]
pub use workdir_session::agents;
