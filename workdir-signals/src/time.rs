use std::time::SystemTime;

/// A time for JSON, if it is within the years that RFC 3339 can write.
pub fn rfc3339(time: SystemTime) -> Option<String> {
    jiff::Timestamp::try_from(time)
        .ok()
        .filter(|time| time.as_second() >= 0)
        .map(|time| format!("{time:.3}"))
}
