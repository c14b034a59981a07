//! What a linked worktree still shares with the project's other checkouts: what is installed.

use std::path::{Path, PathBuf};

use workdir_command::{Activity, Invocation};
use workdir_core::{Checkout, Context, Finding, Severity, Warning, display, paths};

use super::call::Call;
use super::environment::Environments;
use super::judge::MAX_CALLS;
use super::other_copy;
use super::table::Flag;

/// With one of these, the project is not put into the environment.
const INSTALLS_NO_PROJECT: &[&str] = &[
    "--dry-run",
    "--check",
    "--no-sync",
    "--no-root",
    "--no-self",
    "--no-project",
    "--isolated",
    "--script",
    "--lock",
    "--target",
    "-t",
    "--prefix",
    "--root",
    "--user",
    "--system",
];

/// The linked worktree that a call works in.
pub(super) struct Worktree<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) checkout: Checkout,
    /// The call's folder, with symlinks resolved.
    pub(super) folder: PathBuf,
}

impl<'a> Worktree<'a> {
    pub(super) fn at(folder: &Path, context: &'a Context<'a>) -> Option<Self> {
        let (checkout, folder) = if folder == context.cwd() {
            (context.checkout()?.clone(), folder.to_owned())
        } else {
            let folder = paths::real(folder);
            (context.locator().holding(&folder, context.request())?, folder)
        };
        checkout.is_worktree().then_some(Self { context, checkout, folder })
    }

    /// The checkout that holds `real`, if it is another one of the same project.
    pub(super) fn other_holding(&self, real: &Path) -> Option<Checkout> {
        let folder = real.ancestors().find(|folder| folder.is_dir())?;
        let other = self.context.locator().holding(folder, self.context.request())?;
        let is_other =
            other.root() != self.checkout.root() && other.shares_project_with(&self.checkout);
        is_other.then_some(other)
    }
}

/// `calls` holds each invocation's reading as a package manager.
pub(super) fn findings(
    invocations: &[Invocation],
    calls: &[Option<Call<'_>>],
    context: &Context<'_>,
) -> Vec<Finding> {
    let mut environments = Environments::default();
    let mut has_installed = false;
    let mut findings = Vec::new();
    for (invocation, call) in invocations.iter().zip(calls).take(MAX_CALLS) {
        let call = call.as_ref();
        let environment = || environments.used_by(invocation, call, context.request());
        if let Some(call) = call.filter(|call| installs_project(call)) {
            findings.extend(into_other_environment(call, environment, context));
            has_installed = true;
        } else if !has_installed {
            // After an install, the disk no longer shows what would be loaded.
            findings.extend(other_copy::finding(invocation, call, environment, context));
            has_installed = call.is_some_and(|call| {
                call.manager.installs.is_some()
                    && invocation.effects().activity == Activity::ChangesPackage
            });
        }
        environments.follow(invocation, call);
    }
    findings
}

/// Whether the call points a Python environment at a project's folder.
fn installs_project(call: &Call<'_>) -> bool {
    let has = |name: &'static str| call.arguments.has_flag(&[Flag::Set(name)]);
    let is_editable = || has("-e") || has("--editable");
    let installs = match call.manager.name {
        "pip" => call.is_one_of("install") && is_editable(),
        "uv" if call.is_one_of("pip install") => is_editable(),
        "uv" => call.is_one_of("sync, add, remove, run"),
        "poetry" => call.is_one_of("install, sync"),
        "pdm" => call.is_one_of("install, sync, add, update"),
        _ => false,
    };
    installs
        && !INSTALLS_NO_PROJECT.iter().copied().any(has)
        && !call.arguments.asks_for_info(call.manager)
}

fn into_other_environment(
    call: &Call<'_>,
    environment: impl Fn() -> Option<PathBuf>,
    context: &Context<'_>,
) -> Option<Finding> {
    let is_pip = call.manager.name == "pip" || call.is_one_of("pip");
    let lookups = call.lookups(call.invocation.folder()?);
    // Only the paths that pip is given are projects, and not the folder that it runs in.
    let worktree = lookups
        .iter()
        .filter(|lookup| !is_pip || (lookup.only_reads && !lookup.is_input))
        .find_map(|lookup| Worktree::at(&lookup.folder, context))?;
    let (environment, own) = (environment()?, worktree.checkout.root());
    // A link from this worktree is reported as a link.
    if environment.starts_with(own) {
        return None;
    }
    let other = worktree.other_holding(&paths::real(&environment))?;
    let problem = format!(
        "{} would install the worktree {} into {}, so that {} would run this worktree's code",
        call.manager.name,
        display::name(own),
        display::show(&environment, None),
        display::show(other.root(), None),
    );
    let fix = if call.manager.name == "uv" && !is_pip {
        "Run it without `--active` and `UV_PROJECT_ENVIRONMENT`, and uv uses this worktree's own \
         environment"
    } else {
        "Give this worktree its own environment (`python3 -m venv .venv && . .venv/bin/activate`), \
         and install into that"
    };
    let finding = Finding::new(Warning::LINKED_DEPENDENCIES, Severity::Stop, problem)
        .with_fix(fix)
        .about(&environment, "");
    context.warn(Warning::new(finding.code(), finding.message()));
    Some(finding)
}
