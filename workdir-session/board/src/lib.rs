//! What the person is shown of the agents' work.
//!
//! A hook adds what the guard did with [`append_to_log`], and [`read_log`] gives it back. The
//! [`Board`] says who is working where.

mod board;
mod json;
mod log;

pub use self::board::{Board, BoardRow, BoardSession};
pub use self::log::{LogEntry, LogError, LogOutcome, LogQuery, append_to_log, read_log};
