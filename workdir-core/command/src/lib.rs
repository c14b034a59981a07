//! What a command line would do: one model, for the gates and the session's memory alike.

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
