//! The ways in which reading shell text fails.

/// Why text could not be read. Each message is a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The text is longer than 256 KiB.
    #[error("it is over the limit of 256 KiB; put it in a script file")]
    TooLong,
    /// The text is not bash, or needs an option such as `extglob`.
    #[error("it does not parse as bash; check its quotes and brackets")]
    Syntax,
    /// Following the text would take too much time or memory.
    #[error("it is too deeply nested or too intricate to follow; split it up")]
    TooIntricate,
    /// The text is in PowerShell's syntax.
    #[error("it is PowerShell, and only bash is read")]
    PowerShell,
}
