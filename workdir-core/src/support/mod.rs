//! Helpers that the workdir crates share. Not public API: they may change in any release.

pub mod display;
pub mod files;
#[cfg(feature = "glob")]
pub mod glob;
pub mod hash;
pub mod paths;
pub mod quoting;
pub mod testing;
pub mod text;
pub mod time;
