//! A time limit for the verbs that a person waits for at every prompt.

use std::thread;
use std::time::Duration;

const LIMIT: Duration = Duration::from_millis(900);

/// Ends the process with success once the limit has passed, as when a mount has died. State is
/// always replaced whole, so this leaves none half written.
pub(crate) fn start() {
    let _ = thread::Builder::new().spawn(|| {
        thread::sleep(LIMIT);
        std::process::exit(0);
    });
}
