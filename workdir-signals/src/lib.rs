//! Which repository is this shell or coding agent really working in, and how sure are we?
//!
//! ```
//! use workdir_signals::{Confidence, Request, Workdir};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     // A real program leaves `home` out, and takes `Request::from_process()`.
//!     let (home, repo) = (tempfile::tempdir()?, tempfile::tempdir()?);
//!     let workdir = Workdir::builder().home(home.path()).build()?;
//!     let request = Request::new(repo.path()).with_vars([("COILY_PRIMARY_DIR", repo.path())]);
//!
//!     let request = request.argv(["git", "status"]);
//!     let launch = workdir.launch(&request, Confidence::Medium);
//!     assert_eq!(launch.folder().map_err(Clone::clone)?, request.cwd());
//!     Ok(())
//! }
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
//! | `shell` | commands given as shell text |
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
mod exec;
#[cfg(not(feature = "gate"))]
mod missing_gate;
mod signals;
mod workdir;

pub use builder::{BuildError, Builder};
pub use config::ConfigError;
pub use exec::exec;
pub use workdir::Workdir;
pub use workdir::launch::{Launch, Obstacle, Refusal};
#[cfg(feature = "session")]
pub use workdir::pin::Bound;
pub use workdir::repos::{KnownRepo, KnownRepos};
pub use workdir_command::{Invocation, Word};
pub use workdir_core::{
    Answer, App, Checkout, Claim, Confidence, Context, Finding, Gate, Locator, MemoKey, Outcome,
    ParseConfidenceError, Reading, Request, Review, Scan, Severity, Signal, Source, Status, Step,
    Subject, Unsure, UsedCheckout, Verdict, Warning,
};
#[cfg(feature = "agents")]
pub use workdir_hook::{Guard, Handled};
pub use workdir_locator::FindError;
pub use workdir_shell::invocations;

/// Showing paths, times and users' text safely, for a program that prints answers.
pub mod display {
    pub use workdir_core::display::{count, name, printable};
    pub use workdir_core::paths::last_part;
    pub use workdir_core::quoting::{quote, quote_posix, quote_powershell};
    pub use workdir_core::time::{ago, rfc3339};
}

/// The table in which a package manager is written.
#[cfg(feature = "gate")]
pub mod gate {
    pub use workdir_gate::{Manager, ManifestGate, Rule, Search};
}

/// Who is asking, and what can go wrong with their state.
#[cfg(feature = "session")]
pub mod session {
    pub use workdir_session::{
        BindOptions, Host, Identity, LiveSession, Process, Processes, StateError,
    };
}

/// Coding agents, their payloads, and what comes of one.
#[cfg(feature = "agents")]
pub mod agents {
    pub use workdir_agents::{Event, Payload, PayloadError, Protocol, Reply, ToolCall};
    pub use workdir_hook::{Observation, PREAMBLE};
    pub use workdir_session::Agent;
}

/// Who is working where, and what the guard did.
#[cfg(feature = "agents")]
pub mod board {
    pub use workdir_board::{
        Board, BoardRow, BoardSession, LogEntry, LogError, LogOutcome, LogQuery,
    };
}

/// The `cwd_sessions` view.
#[cfg(feature = "agents")]
pub mod view {
    pub use workdir_view::{
        CwdSessions, Filing, Query, QueryError, RepoSessions, Row, Skipped, Unattributed,
        Unreadable,
    };
}

/// Installing the hooks.
#[cfg(feature = "setup")]
pub mod setup {
    pub use workdir_core::paths::is_same_file;
    pub use workdir_setup::{Action, Edit, Installer, SetupError, on_path};
}
