//! [`ManifestGate`] asks whether a package manager would find its project inside the repo.
//!
//! Each [`Manager`] is a short table, and one algorithm reads them all. To add one:
//!
//! ```
//! use std::sync::Arc;
//!
//! use workdir_core::{App, Claim, Confidence, Context, Engine, Reading, Request, Signal, Source};
//! use workdir_gate::{Manager, ManifestGate, Rule, Search};
//! use workdir_locator::{FileSystem, Options};
//!
//! const CABAL: Manager = Manager::new("cabal", "*.cabal", Search::Up)
//!     .rules(&[Rule::creates("init"), Rule::needs("build, test, run")]);
//!
//! struct Here;
//!
//! impl Signal for Here {
//!     fn source(&self) -> Source {
//!         Source::new("here")
//!     }
//!
//!     fn read(&self, context: &Context<'_>) -> Reading {
//!         match context.checkout() {
//!             Some(repo) => Claim::new(repo.root(), Confidence::High, "you are in it").into(),
//!             None => Reading::abstain("you are in no checkout"),
//!         }
//!     }
//! }
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let scratch = tempfile::tempdir()?;
//!     for folder in [".git/objects", ".git/refs", "src"] {
//!         std::fs::create_dir_all(scratch.path().join(folder))?;
//!     }
//!     std::fs::write(scratch.path().join(".git/HEAD"), "ref: refs/heads/main\n")?;
//!
//!     let locator = Arc::new(FileSystem::new(Options::default()));
//!     let engine = Engine::new(App::default(), locator)
//!         .with_signals([Arc::new(Here) as _])
//!         .with_gates([Arc::new(ManifestGate::default().with_manager(CABAL)) as _]);
//!     let request = Request::new(scratch.path()).argv(["cabal", "build"]);
//!     assert_eq!(engine.resolve(&engine.context(&request)).confidence(), Confidence::None);
//!
//!     std::fs::write(scratch.path().join("web.cabal"), "")?;
//!     assert_eq!(engine.resolve(&engine.context(&request)).confidence(), Confidence::High);
//!     Ok(())
//! }
//! ```

mod manifest;
pub mod pin;

pub use manifest::{Manager, ManifestGate, Rule, Search, is_package};
