//! What a session remembers: which shell or agent is asking, the repo it has pinned, and the
//! repos it has worked in.
//!
//! [`Sessions`] provides the `binding` and `sticky` signals and the writes that feed them.
//! [`Memory::fold`] is the one rule by which [`Evidence`] moves a session.

mod agent;
mod error;
mod hooks;
mod identity;
mod lineage;
mod live;
mod memory;
mod pin;
mod sessions;
mod signals;
mod store;

pub use agent::{Agent, Folder, ParseAgentError};
pub use error::StateError;
pub use identity::Identity;
pub use identity::process::{Host, Process, Processes};
pub use live::LiveSession;
pub use memory::{Evidence, Memory};
pub use sessions::{Options, Sessions};
pub use store::known::KnownCheckout;
pub use store::{AgentState, Denial, ExactPath};
