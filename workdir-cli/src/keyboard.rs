//! What the user types around a question.

/// Whether input is already waiting. It was meant for the shell, and answers nothing.
#[cfg(unix)]
pub(crate) fn has_typed_ahead() -> bool {
    rustix::io::ioctl_fionread(std::io::stdin()).is_ok_and(|waiting| waiting > 0)
}

#[cfg(not(unix))]
pub(crate) fn has_typed_ahead() -> bool {
    false
}

/// A shell goes on with its function when a command in it is suspended, or else waits for ever.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot ignore a signal")]
pub(crate) fn ignore_ctrl_z() {
    // SAFETY: Ignoring a signal installs no handler, so no code runs because of it.
    unsafe { libc::signal(libc::SIGTSTP, libc::SIG_IGN) };
}

#[cfg(not(unix))]
pub(crate) fn ignore_ctrl_z() {}
