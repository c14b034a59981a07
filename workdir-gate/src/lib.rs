//! The two gates. [`ManifestGate`] asks whether a package manager would find its project inside the
//! repo, and [`CheckoutGate`] whether writes and git stay in the right checkout.
//!
//! Each [`Manager`] is a short table, and one algorithm reads them all. To add one:
//!
//! ```
//! use workdir_gate::{Manager, ManifestGate, Rule, Search};
//!
//! const CABAL: Manager = Manager::new("cabal", "*.cabal", Search::Up)
//!     .rules(&[Rule::creates("init"), Rule::needs("build, test, run")]);
//!
//! let gate = ManifestGate::default().with_manager(CABAL);
//! ```

mod checkout;
mod manifest;
mod pin;

pub use checkout::CheckoutGate;
pub use manifest::{Manager, ManifestGate, Rule, Search, is_package};
