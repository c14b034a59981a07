//! Files, paths, quoting and the other dealings of workdir with the operating system. Nothing here
//! knows what a checkout is. Use these modules through `workdir-core`.

pub mod display;
pub mod files;
#[cfg(feature = "glob")]
pub mod glob;
pub mod hash;
pub mod paths;
pub mod platform;
pub mod probe;
pub mod quoting;
pub mod text;
pub mod time;
