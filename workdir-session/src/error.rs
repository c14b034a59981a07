use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use workdir_core::Warning;

/// A session's state, or a file beside it, could not be read or changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// There is no home folder to keep it in.
    #[error("there is no folder for session state; set HOME or WORKDIR_HOME")]
    NoHome,
    /// Nothing tells this session from another.
    #[error("cannot tell which shell or agent is asking; name the session with WORKDIR_SESSION")]
    NoSession,
    /// A later release owns the file.
    #[error("{}", Self::newer_warning(.path))]
    #[non_exhaustive]
    Newer {
        /// The state file.
        path: PathBuf,
    },
    /// A stored file cannot be read, so it is left alone. It may hold a pin.
    #[error("{}", Self::unreadable_warning(.path, .cause))]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
    /// The override variable would outrank the pin, so none was made.
    #[error(
        "nothing was pinned, because ${variable} is set and outranks any pin; unset or change \
         {variable}"
    )]
    Outranked {
        /// The variable's name.
        variable: String,
    },
    /// No live session's id starts like this.
    #[error("no live session's id starts with `{id}`; {}", live_ones(.candidates))]
    #[non_exhaustive]
    UnknownId {
        /// The start that was given.
        id: String,
        /// The live sessions, for people.
        candidates: Vec<String>,
    },
    /// Several live sessions' ids start like this.
    #[error("`{id}` fits several sessions; give more of one id: {}", .candidates.join(", "))]
    #[non_exhaustive]
    AmbiguousId {
        /// The start that was given.
        id: String,
        /// The sessions that it fits, for people.
        candidates: Vec<String>,
    },
    /// Another writer held the lock for too long.
    #[error("another process is holding {}; try again", .path.display())]
    #[non_exhaustive]
    Busy {
        /// The lock file.
        path: PathBuf,
    },
    /// The file system refused.
    #[error(
        "cannot write {}: {cause}; set WORKDIR_HOME to a folder that you can write, \
         or pin a repo without one by setting {variable} to its path",
        .path.display()
    )]
    #[non_exhaustive]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The override variable's name.
        variable: String,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// An agent may not write the state. A variable is no remedy, as it lasts for one call there.
    #[error(
        "cannot write {}: {cause}; the pin is unchanged, so ask the user to run `{command}` in a \
         terminal",
        .path.display()
    )]
    #[non_exhaustive]
    Sandboxed {
        /// The file or folder.
        path: PathBuf,
        /// The shell line that makes the same change from outside.
        command: String,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
}

fn live_ones(candidates: &[String]) -> String {
    if candidates.is_empty() {
        return "none is live, so start the agent first".to_owned();
    }
    format!("name one of these: {}", candidates.join(", "))
}

impl StateError {
    /// The warning for a caller that carries on. There is none if every write in this session
    /// would fail in the same way, since it would come at every call.
    pub fn to_warning(&self) -> Option<Warning> {
        if self.is_lasting() {
            return None;
        }
        Some(Warning::new(Warning::STATE_NOT_SAVED, self.to_string()))
    }

    /// The error as an agent should get it. `command` makes the same change from a terminal.
    #[must_use]
    pub fn for_agent(self, command: String) -> Self {
        match self {
            Self::Write { path, cause, .. } if self.is_stateless() => {
                Self::Sandboxed { path, command, cause }
            }
            _ => self,
        }
    }

    /// The warning for a file that a later release wrote.
    pub(crate) fn newer_warning(path: &Path) -> Warning {
        let problem = format!("{} was written by a newer workdir", path.display());
        Warning::new(Warning::STATE_NEWER, problem)
            .with_remedy("upgrade this one, or start a new session")
    }

    pub(crate) fn unreadable_warning(path: &Path, cause: &str) -> Warning {
        let problem = format!("cannot read {}: {cause}", path.display());
        Warning::new(Warning::STATE_CORRUPT, problem)
            .with_remedy("let your user read it, or delete it")
    }

    /// Whether every write in this session would fail in the same way.
    pub fn is_lasting(&self) -> bool {
        self.is_stateless() || matches!(self, Self::Newer { .. } | Self::Unreadable { .. })
    }

    /// Whether this session can keep no state at all, as in a sandbox. That is no fault: it
    /// fails a binding, and everything else carries on without a memory.
    fn is_stateless(&self) -> bool {
        match self {
            Self::NoHome | Self::NoSession | Self::Sandboxed { .. } => true,
            Self::Write { cause, .. } => {
                matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
            }
            _ => false,
        }
    }
}
