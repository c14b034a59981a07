//! What the person is shown of the agents' work.

use workdir_board::{LogEntry, LogError, LogQuery};
use workdir_core::Request;

use crate::Workdir;

impl Workdir {
    /// What the guard did, latest last.
    pub fn log(&self, request: &Request, query: &LogQuery) -> Result<Vec<LogEntry>, LogError> {
        let request = &*request.completed_from(&self.base);
        workdir_board::read_log(&self.engine.context(request), query)
    }
}
