//! Ages, and times in stored formats.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::display::count;

/// How long ago `then` was. A time over a minute ahead has no age: some clock is wrong.
pub fn age(then: SystemTime, now: SystemTime) -> Option<Duration> {
    match now.duration_since(then) {
        Ok(age) => Some(age),
        Err(ahead) => (ahead.duration().as_secs() < 60).then_some(Duration::ZERO),
    }
}

/// "just now", "5 minutes ago" and so on.
pub fn ago(then: SystemTime, now: SystemTime) -> String {
    let (number, unit) = match age(then, now).map(|age| age.as_secs()) {
        None => return "in the future".to_owned(),
        Some(0..5) => return "just now".to_owned(),
        Some(seconds @ ..60) => (seconds, "second"),
        Some(seconds @ ..3600) => (seconds / 60, "minute"),
        Some(seconds @ ..86_400) => (seconds / 3600, "hour"),
        Some(seconds) => (seconds / 86_400, "day"),
    };
    format!("{} ago", count(number, unit))
}

/// Whether `then` was less than `period` ago. A time well in the future is within nothing, so a
/// clock that is set back keeps nothing fresh.
pub fn is_within(then: SystemTime, period: Duration, now: SystemTime) -> bool {
    age(then, now).is_some_and(|age| age < period)
}

/// A time as milliseconds since 1970.
pub fn to_millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

/// The time that [`to_millis`] stored. One that the system cannot hold becomes 1970.
pub fn from_millis(millis: u64) -> SystemTime {
    UNIX_EPOCH.checked_add(Duration::from_millis(millis)).unwrap_or(UNIX_EPOCH)
}

/// A time for JSON, if it is within the years that RFC 3339 can write.
pub fn rfc3339(time: SystemTime) -> Option<String> {
    let time = jiff::Timestamp::try_from(time).ok()?;
    (time.as_second() >= 0).then(|| format!("{time:.3}"))
}
