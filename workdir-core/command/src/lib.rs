//! What a command line would do: one model, for the gates and the session's memory alike.
//!
//! This program asks what a command would write, without running it:
//!
//! ```
//! use std::sync::Arc;
//!
//! use workdir_core::{App, Engine, Request};
//! use workdir_locator::{FileSystem, Options};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     let locator = Arc::new(FileSystem::new(Options::default()));
//!     let engine = Engine::new(App::default(), locator);
//!     let request = Request::new(scratch.path()).argv(["touch", "notes.txt"]);
//!     let writes = workdir_command::writes(&engine.context(&request));
//!     assert_eq!(writes, [request.cwd().join("notes.txt")]);
//!     Ok(())
//! }
//! ```

mod chdir;
mod conduct;
mod effects;
mod invocation;
mod options;
mod programs;
mod relocation;
mod request;
#[cfg(feature = "shell")]
pub mod shell;
mod shells;
mod vcs;
mod word;
pub(crate) mod wrappers;

pub use conduct::Conduct;
pub use effects::Effects;
pub use invocation::Invocation;
#[cfg(feature = "shell")]
pub(crate) use invocation::Variable;
pub use options::{Argument, Scanner, Split};
pub use programs::Role;
pub use relocation::{Shift, shift};
pub use request::{invocations, writes};
pub use shells::{ShellInput, shell_input};
pub use vcs::{Change, VcsCall};
pub use word::{Word, program_name};
