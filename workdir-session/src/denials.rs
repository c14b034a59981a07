//! How long a stopped call can be insisted on.

use std::time::SystemTime;

use workdir_core::time::{from_millis, is_within};

use crate::{AgentState, Sessions};

impl Sessions {
    /// Drops the denials that are older than `sticky_for`.
    pub fn forget_old_denials(&self, state: &mut AgentState, now: SystemTime) {
        let period = self.options.sticky_for;
        state.denied.retain(|denial| is_within(from_millis(denial.at), period, now));
    }
}
