use std::fmt;

use serde::Serialize;

/// Something that went wrong on the way to an answer, or that a user should know about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    code: &'static str,
    message: String,
}

impl Warning {
    /// A warning. The message should name the remedy.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// A stable name for programs to match on.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Prose for people, which may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
