//! The built-in tables. A subcommand that is in no rule is exempt, so `Rule::free` appears only
//! to carve an exception out of a later rule.

mod brew;
mod dart;
mod dotnet;
mod elixir;
mod go;
mod javascript;
mod jvm;
mod operand;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;

use crate::Manager;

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
    python::PIPENV,
    python::PDM,
    python::PIXI,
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

/// The managers that `python -m` can start.
pub(crate) const PYTHON: &[Manager] =
    &[python::PIP, python::POETRY, python::UV, python::PIPENV, python::PDM];

/// The managers that `npx` can start.
pub(crate) const NODE: &[Manager] =
    &[javascript::NPM, javascript::PNPM, javascript::YARN, javascript::BUN];

/// The lists of files that make a folder a package.
pub(crate) fn package_files() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|manager| manager.manifests).chain([python::DEPENDENCY_LISTS])
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use workdir_command::{Invocation, Role};

    use super::*;

    #[test]
    fn each_manager_is_known_to_work_on_a_project() {
        let folder = Path::new("/nowhere");
        // Apart from `brew bundle`, brew works on the machine.
        for manager in ALL.iter().filter(|manager| manager.name != brew::BREW.name) {
            for glob in manager.program_globs() {
                let name = glob.replace('*', "12");
                let role = Invocation::new(folder, [&name]).effects().role;
                assert_eq!(role, Role::Project, "{name}");
            }
        }
    }
}
