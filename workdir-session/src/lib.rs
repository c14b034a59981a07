//! What a session remembers: which shell or agent is asking, the repo it has pinned, and the
//! repos it has worked in.
//!
//! [`Sessions`] provides the `binding` and `sticky` signals and the writes that feed them.
//! [`Memory::fold`] is the one rule by which [`Evidence`] moves a session.
//!
//! This program pins a folder for a named session, and reads the pin back:
//!
//! ```
//! use std::sync::Arc;
//!
//! use workdir_core::{App, Confidence, Engine, Request};
//! use workdir_locator::FileSystem;
//! use workdir_session::{Options, Sessions};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let (state, repo) = (tempfile::tempdir()?, tempfile::tempdir()?);
//!     let sessions = Sessions::new(Options::default());
//!     let locator = Arc::new(FileSystem::new(workdir_locator::Options::default()));
//!     let engine = Engine::new(App::default().with_folder(state.path()), locator)
//!         .with_signals([sessions.binding_signal()]);
//!
//!     let request = Request::new(repo.path()).with_session("job-7");
//!     sessions.bind(&engine.context(&request), request.cwd())?;
//!     let answer = engine.resolve(&engine.context(&request));
//!     assert_eq!(answer.at_least(Confidence::Medium)?, request.cwd());
//!     Ok(())
//! }
//! ```

mod bounds;
mod error;
mod home;
mod hooks;
mod identity;
mod lineage;
mod live;
mod memory;
mod pin;
mod provisional;
mod sessions;
mod signals;
mod store;

pub use error::StateError;
pub use home::{Home, HomeEvent};
pub use identity::Identity;
pub use live::{LiveSession, Peer};
pub use memory::{Evidence, Memory};
pub use pin::BindOptions;
pub use provisional::Provisional;
pub use sessions::{Options, Sessions};
pub use store::known::KnownCheckout;
pub use store::locked::LockedFile;
pub use store::{AgentState, Denial, ExactPath, SeenBranch, SeenShell};
pub use workdir_process::{Host, Process, Processes};
pub use workdir_profiles::{Agent, Folder, ParseAgentError};
