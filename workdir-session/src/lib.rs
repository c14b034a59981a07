//! What a session remembers: which shell or agent is asking, the repo it has pinned, and the
//! repos it has worked in.
//!
//! [`Sessions`] provides the `binding` and `sticky` signals and the writes that feed them.
//! [`Memory::fold`] is the one rule by which [`Evidence`] moves a session.

#[cfg(feature = "agents")]
pub mod agents;
mod ancestry;
mod error;
mod identity;
mod key;
mod memory;
mod process;
mod sessions;
mod signals;
mod state;
mod store;

pub use error::StateError;
pub use identity::Identity;
pub use memory::{Evidence, Memory};
pub use process::{Host, Process, Processes};
pub use sessions::{Options, Sessions};
