//! What the person is shown of the agents' work.

use workdir_board::{Board, LogEntry, LogError, LogQuery};
use workdir_core::Request;

use crate::Workdir;

impl Workdir {
    /// Who is working where. It runs git in each checkout, and records nothing.
    pub fn board(&self, request: &Request) -> Board {
        let request = &*request.completed_from(&self.base);
        let context = self.engine.context(request);
        Board::new(&self.sessions, &context, self.resolve_in(&context))
    }

    /// What the guard did, latest last.
    pub fn log(&self, request: &Request, query: &LogQuery) -> Result<Vec<LogEntry>, LogError> {
        let request = &*request.completed_from(&self.base);
        workdir_board::read_log(&self.engine.context(request), query)
    }
}
