//! What the file and the service have in common as sources.

use workdir_core::Warning;
use workdir_core::files::MIB;

use crate::Registry;

pub(crate) const MAX_REGISTRY: u64 = 32 * MIB;

/// What a source gave.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) registry: Option<Registry>,
    /// Where it came from and how old it is, or why there is none.
    pub(crate) origin: String,
    /// The service has failed, or has begun a rescan, since this registry was cached.
    pub(crate) is_stale: bool,
    pub(crate) warning: Option<Warning>,
}

pub(crate) fn unavailable(problem: String, remedy: &str) -> Warning {
    Warning::new(Warning::RECALL_UNAVAILABLE, problem).with_remedy(remedy)
}
