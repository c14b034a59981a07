//! The result of reading shell text.

use std::path::Path;
use std::sync::Arc;

use workdir_command::Invocation;

use super::ReadError;

/// What a command would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub(super) invocations: Vec<Invocation>,
    pub(super) folder_after_success: Option<Arc<Path>>,
    pub(super) unread: Option<ReadError>,
}

impl Script {
    /// The calls, in order, builtins such as `cd` among them.
    pub fn invocations(&self) -> &[Invocation] {
        &self.invocations
    }

    /// The folder that the shell would be left in if the text succeeds, if that is known.
    pub fn folder_after_success(&self) -> Option<&Path> {
        self.folder_after_success.as_deref()
    }

    /// Why the rest of the text was not read, if the calls are only those of its start.
    pub fn unread(&self) -> Option<ReadError> {
        self.unread
    }

    pub(super) fn whole(self) -> Result<Self, ReadError> {
        self.unread.map_or(Ok(self), Err)
    }

    pub(crate) fn into_invocations(self) -> Vec<Invocation> {
        self.invocations
    }
}
