//! The `recall` signal, from the registry of repo-recall: a local service that knows every repo
//! on the machine and its recent activity.
//!
//! It is optional and never in the way. It is off until a file or a URL is set, it makes a
//! request only at a parent folder, and when the source fails the chain goes on with one warning.

#[cfg(feature = "http")]
mod cache;
#[cfg(feature = "http")]
mod client;
#[cfg(feature = "http")]
mod flights;
mod loaded;
mod options;
mod parse;
mod registry;
mod signal;
mod source;

pub use options::Options;
pub use parse::ParseError;
pub use registry::{Entry, Registry};
pub use source::Recall;
