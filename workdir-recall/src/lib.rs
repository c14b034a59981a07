//! The `recall` signal, from the registry of repo-recall: a local service that knows every repo
//! on the machine and its recent activity.
//!
//! It is optional and never in the way. It is off until a file or a URL is set, it makes a
//! request only at a parent folder, and when the source fails the chain goes on with one warning.
//!
//! ```
//! use std::{fs, sync::Arc};
//!
//! use workdir_core::{App, Confidence, Engine, Request};
//! use workdir_locator::FileSystem;
//! use workdir_recall::{Options, Recall};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let home = workdir_core::paths::real(scratch.path());
//!     fs::create_dir_all(home.join("api/src"))?;
//!     fs::write(home.join("registry.json"), r#"["~/api"]"#)?;
//!
//!     let mut options = Options::default();
//!     options.file = Some(home.join("registry.json"));
//!     let engine = Engine::new(App::default(), Arc::new(FileSystem::new(Default::default())))
//!         .with_signals([Arc::new(Recall::new(options)) as _]);
//!
//!     let request = Request::new(home.join("api/src")).with_vars([("HOME", &home)]);
//!     let answer = engine.resolve(&engine.context(&request));
//!     assert_eq!(answer.at_least(Confidence::Medium)?, home.join("api"));
//!     Ok(())
//! }
//! ```

#[cfg(feature = "http")]
mod cache;
#[cfg(feature = "http")]
mod client;
#[cfg(feature = "http")]
mod flights;
mod loaded;
mod options;
mod parse;
#[cfg(feature = "http")]
mod reflog;
mod registry;
mod signal;
mod source;

pub use options::Options;
pub use parse::ParseError;
pub use registry::{Entry, Registry};
pub use source::Recall;
