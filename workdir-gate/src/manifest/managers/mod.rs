//! The built-in tables. A subcommand that is in no rule is exempt, so `Rule::free` appears only
//! to carve an exception out of a later rule.

mod brew;
mod dart;
mod dotnet;
mod elixir;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;

use crate::Manager;
use crate::manifest::pattern::Globs;
use crate::manifest::table::Redirect;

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
    rust::CARGO,
    go::GO,
    dotnet::DOTNET,
    jvm::MAVEN,
    jvm::GRADLE,
    swift::SWIFT,
    brew::BREW,
    ruby::BUNDLER,
    php::COMPOSER,
    elixir::MIX,
    dart::DART,
    dart::FLUTTER,
];

/// The operand is the project's folder.
const OPERAND: &[Redirect] = &[Redirect::project(&[]).operands(Globs::of(&["*"]))];

/// The managers that `python -m` can start.
pub(crate) const PYTHON: &[Manager] = &[python::PIP, python::POETRY, python::UV];

/// The managers that `npx` can start.
pub(crate) const NODE: &[Manager] =
    &[javascript::NPM, javascript::PNPM, javascript::YARN, javascript::BUN];
