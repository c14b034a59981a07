//! Helpers that the workdir crates share. Not public API: they may change in any release.

pub mod files;
pub mod paths;
pub mod text;
