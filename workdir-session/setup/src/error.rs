use std::io;
use std::path::PathBuf;

/// A file could not be set up. It is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{}; {}", self.problem(), self.remedy())]
#[non_exhaustive]
pub enum SetupError {
    /// There is no home folder.
    NoHome,
    /// It cannot be read, or has the wrong shape.
    #[non_exhaustive]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// It holds the hooks of another app, or of another agent that has the same file.
    #[non_exhaustive]
    Taken {
        /// The file.
        path: PathBuf,
        /// The command that put them there.
        command: String,
    },
    /// Another program saved it after it was read.
    #[non_exhaustive]
    Changed {
        /// The file.
        path: PathBuf,
    },
    /// The file system refused.
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
}

impl SetupError {
    pub(crate) fn problem(&self) -> String {
        match self {
            Self::NoHome => "cannot find the settings".to_owned(),
            Self::Unusable { path, problem } => {
                format!("left {} alone, because {problem}", path.display())
            }
            Self::Taken { path, command } => {
                format!("left {} alone, because it holds the hooks of `{command}`", path.display())
            }
            Self::Changed { path } => {
                format!("left {} alone, because another program has just saved it", path.display())
            }
            Self::Write { path, cause } => format!("cannot write {}: {cause}", path.display()),
        }
    }

    pub(crate) fn remedy(&self) -> &'static str {
        match self {
            Self::NoHome => "set HOME",
            Self::Unusable { .. } => "correct it and run this again",
            Self::Taken { .. } => {
                "a file serves one app and one agent, so first run that with --remove"
            }
            Self::Changed { .. } => "run this again",
            Self::Write { .. } => "use --print and merge the result by hand",
        }
    }
}
