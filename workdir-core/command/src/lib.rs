//! What a command line would do: one model, for the gates and the session's memory alike.
//!
//! This program asks what a command would write, without running it:
//!
//! ```
//! use workdir_command::Invocation;
//!
//! fn main() -> std::io::Result<()> {
//!     let folder = std::path::absolute("/org/api")?;
//!     let call = Invocation::new(&folder, ["sudo", "touch", "notes.txt"]);
//!     assert_eq!(call.effects().created, [folder.join("notes.txt")]);
//!     Ok(())
//! }
//! ```

mod chdir;
mod conduct;
mod effects;
mod invocation;
mod listing;
mod options;
mod programs;
mod relocation;
mod shells;
mod started;
mod vcs;
mod word;
pub mod wrappers;
mod writes;

pub use conduct::Conduct;
pub use effects::{Activity, Effects};
pub use invocation::Invocation;
pub use invocation::Variable;
pub use options::{Argument, Scanner, Split};
pub use programs::Role;
pub use relocation::{Shift, shift};
pub use shells::{ShellInput, shell_input};
pub use vcs::{Change, VcsCall};
pub use word::{Word, program_name};
