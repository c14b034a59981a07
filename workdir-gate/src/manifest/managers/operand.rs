//! The redirect that several tables share.

use crate::manifest::pattern::Globs;
use crate::manifest::table::Redirect;

/// The operand is the project's folder.
pub(super) const OPERAND: &[Redirect] = &[Redirect::project(&[]).operands(Globs::of(&["*"]))];
