//! The built-in tables. A subcommand that is in no rule is exempt, so `Rule::free` appears only
//! to carve an exception out of a later rule.

mod compiled;
mod javascript;
mod others;
mod python;

use crate::{Manager, Redirect};

pub(crate) const ALL: &[Manager] = &[
    javascript::NPM,
    javascript::NPX,
    javascript::PNPM,
    javascript::YARN,
    javascript::BUN,
    javascript::DENO,
    python::UV,
    python::PIP,
    python::POETRY,
    compiled::CARGO,
    compiled::GO,
    compiled::DOTNET,
    compiled::MAVEN,
    compiled::GRADLE,
    compiled::SWIFT,
    others::BREW,
    others::BUNDLER,
    others::COMPOSER,
    others::MIX,
    others::DART,
    others::FLUTTER,
];

/// The operand is the project's folder.
const OPERAND: &[Redirect] = &[Redirect::project("").operands("*")];
