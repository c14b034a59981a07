//! Tests and builds in a worktree that would load another checkout's copy of the project.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use workdir_command::{Activity, Invocation, Word};
use workdir_core::files::{self, MIB};
use workdir_core::text::without_bom;
use workdir_core::{Checkout, Context, Finding, Severity, display, paths};

use super::call::Call;
use super::environment::site_packages;
use super::pattern;
use super::sharing::Worktree;

/// Bounds the file-system work for one folder.
const MAX_ENTRIES: usize = 4096;
const NODE_TOOLS: &str = "tsc vite vitest jest mocha turbo nx";
const PYTHON_TESTS: &str = "pytest py.test unittest";
const INFO_FLAGS: &[&str] = &["--version", "-V", "--help", "-h"];
const PYTEST_SETTINGS: &[&str] = &["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"];

/// `environment` gives the Python environment that the call uses.
pub(super) fn finding(
    invocation: &Invocation,
    call: Option<&Call<'_>>,
    environment: impl Fn() -> Option<PathBuf>,
    context: &Context<'_>,
) -> Option<Finding> {
    let worktree = || {
        let start = invocation.folder()?;
        let lookup = call.and_then(|call| call.lookup(start, 0));
        Worktree::at(lookup.as_ref().map_or(start, |lookup| &lookup.folder), context)
    };
    let words = match call {
        Some(call) if call.is_one_of("run") => {
            let started = call.arguments.passed_on.len() + 1;
            invocation.words().get(invocation.words().len().checked_sub(started)?..)?
        }
        _ => invocation.words(),
    };
    if words.iter().filter_map(Word::as_str).any(|word| INFO_FLAGS.contains(&word)) {
        return None;
    }
    let (through, other, fix) = if runs_node(invocation, call) {
        let (link, other) = workspace_link(&worktree()?)?;
        (link, other, "Install the dependencies in this worktree first, in its own node_modules")
    } else {
        let is_module = python_test(words)?;
        let worktree = worktree()?;
        if sets_python_path(invocation, &worktree) {
            return None;
        }
        let (file, other) = editable_install(&environment()?, is_module, &worktree)?;
        let fix = "Use an environment of this worktree's own, or put its sources on PYTHONPATH";
        (file, other, fix)
    };
    let problem = format!(
        "{} would load the project's code from {}, and not from this worktree, through {}",
        display::printable(invocation.program()?),
        display::show(other.root(), None),
        display::show(&through, None),
    );
    let finding = Finding::new(Finding::RUNS_ELSEWHERE, Severity::Note, problem);
    Some(finding.with_fix(fix).about(&through, ""))
}

fn runs_node(invocation: &Invocation, call: Option<&Call<'_>>) -> bool {
    if let Some(call) = call {
        return call.is_node() && invocation.effects().activity == Activity::Builds;
    }
    match invocation.program() {
        Some("node") => invocation.arguments().contains(&Word::known("--test")),
        Some(program) => pattern::any(NODE_TOOLS, program),
        None => false,
    }
}

/// If the words run Python tests, whether they do so with `python -m`.
fn python_test(words: &[Word]) -> Option<bool> {
    let program = workdir_command::program_name(words.first()?.as_str()?);
    if pattern::any(PYTHON_TESTS, program) {
        return Some(false);
    }
    if !program.starts_with("python") {
        return None;
    }
    let module = words.iter().skip_while(|word| word.as_str() != Some("-m")).nth(1)?;
    pattern::any(PYTHON_TESTS, module.as_str()?).then_some(true)
}

/// A link in the nearest `node_modules` that leads to another checkout's copy of a package.
fn workspace_link(worktree: &Worktree<'_>) -> Option<(PathBuf, Checkout)> {
    // Tools keep their caches in dot folders, even where nothing is installed.
    let is_package = |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let mut folders = worktree.folder.ancestors().map(|folder| folder.join("node_modules"));
    let nearest = folders.find(|folder| entries(folder).any(|entry| is_package(&entry)))?;
    let (scopes, plain): (Vec<_>, Vec<_>) =
        entries(&nearest).partition(|entry| entry.file_name().to_string_lossy().starts_with('@'));
    let scoped = scopes.iter().flat_map(|scope| entries(&scope.path()));
    let packages = plain.into_iter().chain(scoped).take(MAX_ENTRIES);
    packages.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink())).find_map(
        |link| {
            let target = paths::real(&link.path());
            if target.iter().any(|part| part == "node_modules") {
                return None;
            }
            Some((link.path(), own_copy(&target, worktree)?.1))
        },
    )
}

/// The file by which an editable install leads to another checkout's sources.
fn editable_install(
    environment: &Path,
    is_module: bool,
    worktree: &Worktree<'_>,
) -> Option<(PathBuf, Checkout)> {
    // `python -m` looks in its own folder first. So does pytest, at the top of its tests.
    let comes_first = |own: &Path| {
        (is_module && own == worktree.folder)
            || ["conftest.py", "tests/__init__.py"].iter().any(|name| own.join(name).is_file())
    };
    for entry in site_packages(environment).iter().flat_map(|folder| entries(folder)) {
        for root in import_roots(&entry.path()) {
            if let Some((own, other)) = own_copy(&paths::real(&root), worktree)
                && !comes_first(&own)
            {
                return Some((entry.path(), other));
            }
        }
    }
    None
}

/// The folders that a file in `site-packages` makes Python import from.
fn import_roots(file: &Path) -> Vec<PathBuf> {
    let name = paths::last_part(file).to_string_lossy();
    if name.ends_with(".pth") {
        let text = read_text(file);
        let lines = text.lines().map(|line| PathBuf::from(line.trim_end()));
        return lines.filter(|path| path.is_absolute()).take(MAX_ENTRIES).collect();
    }
    if !(name.starts_with("__editable__") && name.ends_with("_finder.py")) {
        return Vec::new();
    }
    // Setuptools writes `MAPPING = {'name': '/path/name'}`.
    let text = read_text(file);
    let mapping = text.lines().find(|line| line.starts_with("MAPPING")).unwrap_or_default();
    let packages = mapping.split('\'').map(Path::new).filter(|path| path.is_absolute());
    packages.filter_map(Path::parent).map(Path::to_owned).take(MAX_ENTRIES).collect()
}

/// Whether `PYTHONPATH`, or pytest's setting for it, may lead into the worktree.
fn sets_python_path(invocation: &Invocation, worktree: &Worktree<'_>) -> bool {
    let root = worktree.checkout.root();
    if let Some(value) = invocation.var("PYTHONPATH", worktree.context.request()) {
        let Some(list) = value.as_os_str() else { return true };
        let mut folders = std::env::split_paths(list).filter_map(|path| invocation.absolute(path));
        if folders.any(|folder| paths::real(&folder).starts_with(root)) {
            return true;
        }
    }
    let folders = worktree.folder.ancestors().take_while(|folder| folder.starts_with(root));
    folders
        .flat_map(|folder| PYTEST_SETTINGS.iter().map(|name| folder.join(name)))
        .any(|file| read_text(&file).lines().any(|line| line.starts_with("pythonpath")))
}

/// The worktree's copy of a folder that lies in another checkout, and that checkout.
fn own_copy(real: &Path, worktree: &Worktree<'_>) -> Option<(PathBuf, Checkout)> {
    let other = worktree.other_holding(real)?;
    let own = worktree.checkout.root().join(real.strip_prefix(other.root()).ok()?);
    (own.is_dir() && real.is_dir()).then_some((own, other))
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES)
}

fn read_text(file: &Path) -> String {
    String::from_utf8_lossy(without_bom(&files::read(file, MIB).unwrap_or_default())).into_owned()
}
