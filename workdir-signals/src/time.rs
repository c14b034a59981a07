use std::time::{SystemTime, UNIX_EPOCH};

const YEAR_10000: u64 = 253_402_300_800;

/// A time for JSON. humantime panics outside the years 1970 to 9999, so those have none.
pub(crate) fn rfc3339(time: SystemTime) -> Option<String> {
    let seconds = time.duration_since(UNIX_EPOCH).ok()?.as_secs();
    (seconds < YEAR_10000).then(|| humantime::format_rfc3339_millis(time).to_string())
}
