//! The signal's settings.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use workdir_core::display::show_url;

/// The `[recall]` table of the config.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The service's address. `$WORKDIR_RECALL_URL` overrides it.
    pub url: Option<String>,
    /// A registry file, which is preferred to the service. `$WORKDIR_RECALL_FILE` overrides it.
    pub file: Option<PathBuf>,
    /// The deadline for a whole request. 150 ms by default.
    pub timeout: Duration,
    /// How long a reply, or a failure, stands without a new request. One minute by default.
    pub cache_for: Duration,
    /// How recent activity must be to earn medium at a parent. 24 hours by default.
    pub fresh_for: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            url: None,
            file: None,
            timeout: Duration::from_millis(150),
            cache_for: Duration::from_mins(1),
            fresh_for: Duration::from_hours(24),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("url", &self.url.as_deref().map(show_url))
            .field("file", &self.file.as_deref().map(|file| hide_url(file.display().to_string())))
            .field("timeout", &self.timeout)
            .field("cache_for", &self.cache_for)
            .field("fresh_for", &self.fresh_for)
            .finish()
    }
}

/// A URL may have been given as the file by mistake.
pub(crate) fn hide_url(path: String) -> String {
    if path.contains("http:") || path.contains("https:") { show_url(&path) } else { path }
}
