//! The vocabulary and the engine of workdir, which says what repository a shell or a coding agent
//! is really working in. Most programs want `workdir-signals`, which adds the standard chain.
//!
//! # An answer is authoritative, with a confidence
//!
//! An [`Answer`] is not a hint to be weighed against guesses of your own: every signal has been
//! heard in order, and the [`Confidence`] says how far the result can be trusted. For that reason
//! its path is reached only through [`Answer::at_least`], by naming the weakest band you accept.
//!
//! | Band | What a consumer owes it |
//! |---|---|
//! | high | Act. |
//! | medium | Act, and say which repo you acted on. |
//! | low | Show the guess and ask, or label the result as a guess. Change nothing on its strength. |
//! | none | Stop and show the [`Unsure`] error, which names the remedy. Do not fall back to the cwd. |
//!
//! # The parts
//!
//! A [`Request`] carries the world in. The [`Engine`] asks each [`Signal`] in turn, giving it a
//! [`Context`], and the first answer wins. When the request has a call, each [`Gate`] then
//! reviews that answer. A [`Locator`] knows what a checkout is, so that nothing here needs git.
//!
//! This engine has one signal, and the locator of `workdir-locator`:
//!
//! ```
//! use std::sync::Arc;
//!
//! use workdir_core::{App, Claim, Confidence, Context, Engine, Reading, Request, Signal, Source};
//! use workdir_locator::{FileSystem, Options};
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
//!     let engine = Engine::new(App::default(), locator).with_signals([Arc::new(Here) as _]);
//!     let request = Request::new(scratch.path());
//!     let answer = engine.resolve(&engine.context(&request));
//!     assert_eq!(answer.at_least(Confidence::High)?, request.cwd());
//!     Ok(())
//! }
//! ```

mod answer;
mod app;
mod checkout;
mod confidence;
mod context;
mod engine;
mod finding;
mod gate;
mod history;
mod levels;
mod locator;
mod request;
mod signal;
mod verdict;
mod warning;

pub use answer::{Answer, Status, Step, Unsure};
pub use app::App;
pub use checkout::{Checkout, project_name};
pub use confidence::{Confidence, ParseConfidenceError};
pub use context::{Context, MemoKey};
pub use engine::Engine;
pub use finding::{Finding, Severity};
pub use gate::{Gate, Review, Subject};
pub use history::{Bounds, History, UsedCheckout};
pub use levels::Levels;
pub use locator::{Locator, Scan};
pub use request::{Command, Request};
pub use signal::{Claim, Reading, Signal, Source};
pub use verdict::{Outcome, Verdict};
pub use warning::Warning;
#[cfg(feature = "glob")]
pub use workdir_os::glob;
pub use workdir_os::{display, files, hash, paths, platform, quoting, text, time};
