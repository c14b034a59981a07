//! The signals that need only the file system.

mod nearest;
mod recent;
mod variable;
mod workspace;

pub(crate) use self::nearest::Nearest;
pub(crate) use self::recent::Recent;
pub(crate) use self::variable::Override;
pub(crate) use self::workspace::Workspace;
