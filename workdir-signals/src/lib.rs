//! Which repository is this shell or coding agent really working in, and how sure are we?
//!
//! ```
//! use workdir_signals::{Confidence, Request, Workdir};
//!
//! // A real program takes `Request::from_process()` and `build()`.
//! let request = Request::new("/").with_vars([("COILY_PRIMARY_DIR", "/usr")]);
//! let workdir = Workdir::builder().build_for(&request)?;
//! let answer = workdir.resolve(&request);
//! assert_eq!(answer.at_least(Confidence::Medium)?, std::path::Path::new("/usr"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An answer is authoritative with a confidence, not a hint: [`workdir_core`] says what a consumer
//! owes each band. [`Workdir`] lists the signals in order. This is the one crate to depend on, and
//! its features pick the families:
//!
//! | Feature | Adds |
//! |---|---|
//! | `session` (default) | binding and the sticky memory |
//! | `gate` (default) | the manifest gate, for commands given as words |
//! | `shell` | commands given as shell text; needs a C compiler |
//! | `agents` | hooks, observations and the `cwd_sessions` view |
//! | `recall` | repo-recall's registry, from a file |
//! | `recall-http` | the registry over HTTP |

mod builder;
mod config;
#[cfg(feature = "agents")]
mod hook;
mod known;
mod launch;
mod locator;
#[cfg(feature = "session")]
mod remember;
mod signals;
mod time;
#[cfg(feature = "agents")]
pub mod view;
mod workdir;

pub use builder::{BuildError, Builder};
pub use config::{Config, ConfigError};
#[cfg(feature = "agents")]
pub use hook::{Guard, Handled};
pub use known::{FindError, KnownRepo, KnownRepos};
pub use launch::{Launch, Refusal};
pub use workdir::Workdir;
#[cfg(feature = "shell")]
pub use workdir_core::shell;
#[doc(hidden)]
pub use workdir_core::support;
pub use workdir_core::{
    Answer, App, Checkout, Claim, Confidence, Context, Gate, Invocation, Locator, Outcome,
    ParseConfidenceError, Reading, Request, Review, Scan, Signal, Source, Status, Step, Subject,
    Unsure, Verdict, Warning, Word,
};
#[cfg(feature = "gate")]
pub use workdir_gate as gate;
#[cfg(feature = "recall")]
pub use workdir_recall as recall;
#[cfg(feature = "session")]
pub use workdir_session as session;
#[cfg(feature = "agents")]
pub use workdir_session::agents;
