//! The unit that the gate judges.

use std::path::Path;

use super::call::Call;
use super::search::Lookup;

/// One of a call's lookups, as it is being judged.
pub(crate) struct Case<'a> {
    pub(crate) call: &'a Call<'a>,
    /// The call's place among the command's invocations.
    pub(crate) position: usize,
    /// The folder that the call starts in.
    pub(crate) start: &'a Path,
    /// The lookup's place among the call's.
    pub(crate) index: usize,
    pub(crate) lookup: Lookup,
}
