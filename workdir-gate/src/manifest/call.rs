//! A program call, read against a manager's table: what it needs, and where it would look.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use workdir_command::{Argument, Invocation, Scanner, Word};
use workdir_core::files::{self, MIB};
use workdir_core::text::without_bom;
use workdir_core::{Request, paths};

use super::arguments::{Arguments, Operand};
use super::pattern::Globs;
use super::search::Lookup;
use super::table::{Flag, Need, Redirect, RedirectKind, Workspace};
use super::{managers, pattern};
use crate::{Manager, ManifestGate, Rule, Search};

const MAX_TARGETS: usize = 32;
/// Subcommands that only report, in any manager.
const QUERIES: &str = "ls, list, ll, la, why, explain, outdated, tree, metadata, show, info, \
                       query, locate-project, pkgid, pkg get, bin";

pub(crate) struct Call<'a> {
    pub(crate) invocation: &'a Invocation,
    pub(crate) manager: &'a Manager,
    pub(crate) rule: Rule,
    pub(crate) arguments: Arguments<'a>,
    targets: Vec<RedirectTarget>,
}

/// A place that a redirect points at, as it was written.
struct RedirectTarget {
    kind: RedirectKind,
    path: PathBuf,
    only_reads: bool,
}

const NO_WORKSPACE: &[Flag] = &[
    Flag::Value("--workspaces", "false"),
    Flag::Set("--no-workspaces"),
    Flag::Set("--ignore-workspace"),
];
const NO_NEED: Rule = Rule::free("");

impl<'a> Call<'a> {
    /// `None` if the program is no package manager.
    pub(crate) fn read(
        gate: &'a ManifestGate,
        invocation: &'a Invocation,
        request: &'a Request,
    ) -> Option<Self> {
        let own = (invocation.program()?, invocation.arguments());
        let (program, words) = inner_manager(own.0, own.1).unwrap_or(own);
        let manager = gate.managers().find(|manager| {
            manager.program_globs().iter().any(|glob| pattern::matches(glob, program))
        })?;
        let reader = Reader { arguments: Arguments::parse(manager, words), invocation, request };
        let (rule, targets) = reader.rule(manager).unwrap_or((NO_NEED, Vec::new()));
        Some(Self { invocation, manager, rule, arguments: reader.arguments, targets })
    }

    pub(crate) fn manifests(&self) -> &'static str {
        self.rule.manifests.unwrap_or(self.manager.manifests)
    }

    /// The kind of workspace that it looks for, unless the call turns that search off.
    pub(crate) fn workspace(&self, request: &Request) -> Option<Workspace> {
        let workspace = self.manager.workspace?;
        let is_off = match workspace {
            Workspace::File("go.work") => self
                .invocation
                .var("GOWORK", request)
                .is_some_and(|value| !matches!(value.as_str(), Some("" | "auto"))),
            _ => self.arguments.has_flag(NO_WORKSPACE),
        };
        if is_off { None } else { Some(workspace) }
    }

    /// Whether its subcommand is one of these.
    pub(crate) fn is_one_of(&self, verbs: &str) -> bool {
        self.arguments.after_verb(verbs).is_some()
    }

    /// Whether it only reports, and so can do no harm in the wrong place.
    pub(crate) fn is_query(&self) -> bool {
        self.is_one_of(QUERIES) || self.lists_scripts()
    }

    /// Whether its manager fills `node_modules`.
    pub(crate) fn is_node(&self) -> bool {
        managers::NODE.iter().any(|manager| manager.name == self.manager.name)
    }

    /// With no script named, a JavaScript manager's `run` only lists them.
    fn lists_scripts(&self) -> bool {
        self.is_node()
            && self.invocation.program() != Some("npx")
            && self.arguments.after_verb("run, run-script").is_some_and(<[_]>::is_empty)
            && self.arguments.passed_on.is_empty()
    }

    /// Whether the command chooses the project's folder, by `cd` or by an option.
    pub(crate) fn names_folder(&self) -> bool {
        self.invocation.is_moved() || self.targets.iter().any(|target| !target.only_reads)
    }

    /// The folder that it works in when started in `start`.
    pub(crate) fn folder(&self, start: &Path) -> PathBuf {
        let chdir = self.targets.iter().rfind(|target| target.kind == RedirectKind::Chdir);
        chdir.map_or_else(|| start.to_owned(), |target| paths::real(&start.join(&target.path)))
    }

    /// Each place where it would look for a manifest when started in `start`.
    pub(crate) fn lookups(&self, start: &Path) -> Vec<Lookup> {
        (0..).map_while(|index| self.lookup(start, index)).collect()
    }

    /// One of the [`lookups`](Self::lookups), by its index.
    pub(crate) fn lookup(&self, start: &Path, index: usize) -> Option<Lookup> {
        let folder = self.folder(start);
        let general = self.rule.search.unwrap_or(self.manager.search);
        let lookup =
            |folder, search| Lookup::new(folder, search, self.manifests(), self.manager.stops_at);
        let is_file = |path: &Path| {
            let name = paths::last_part(path).to_string_lossy();
            path.is_file() || (!path.exists() && pattern::any(self.manifests(), &name))
        };
        let mut exact = self
            .targets
            .iter()
            .filter(|target| matches!(target.kind, RedirectKind::Project | RedirectKind::File));
        if let Some(target) = exact.nth(index) {
            let mut found = match (target.kind, folder.join(&target.path)) {
                (RedirectKind::File, path) => Lookup::file(&path).into_input(),
                (_, path) if is_file(&path) => Lookup::file(&path),
                (_, path) => lookup(
                    paths::real(&path),
                    if general == Search::Up { Search::Here } else { general },
                ),
            };
            found.only_reads = target.only_reads;
            return Some(found);
        }
        if index > 0 {
            return None;
        }
        // The manager's own redirects come first, so `--project` beats a script's folder.
        let Some(target) = self.targets.iter().find(|target| target.kind == RedirectKind::Start)
        else {
            return Some(lookup(folder, general));
        };
        let path = paths::real(&folder.join(&target.path));
        if path.is_file() {
            return Some(lookup(path.parent()?.to_owned(), general));
        }
        Some(lookup(path, general))
    }
}

struct Reader<'a> {
    arguments: Arguments<'a>,
    invocation: &'a Invocation,
    request: &'a Request,
}

impl Reader<'_> {
    /// The first rule that fits, with its targets. `None` if there is none, or a target is unknown.
    fn rule(&self, manager: &Manager) -> Option<(Rule, Vec<RedirectTarget>)> {
        if self.arguments.asks_for_info(manager) {
            return None;
        }
        for rule in manager.rules {
            let Some(operands) =
                self.arguments.after_verb(rule.verbs).filter(|operands| self.fits(rule, operands))
            else {
                continue;
            };
            let mut own = self.targets(rule.redirects, operands, rule.need, manager)?;
            if rule.if_redirected && own.is_empty() {
                continue;
            }
            own.truncate(MAX_TARGETS);
            let mut targets = self.targets(manager.redirects, &[], rule.need, manager)?;
            targets.truncate(MAX_TARGETS);
            targets.append(&mut own);
            return Some((*rule, targets));
        }
        None
    }

    fn fits(&self, rule: &Rule, operands: &[Operand<'_>]) -> bool {
        let is_set = |&(name, glob): &(&str, &str)| {
            let value = self.invocation.var(name, self.request);
            value.as_ref().and_then(Word::as_str).is_some_and(|value| pattern::matches(glob, value))
        };
        let operands_fit = |globs: Globs| {
            operands.is_empty() == globs.include.is_empty()
                && operands.iter().all(|operand| {
                    operand.text.is_some_and(|text| globs.is_match(&text.to_string_lossy()))
                })
        };
        (rule.flags.is_empty() || self.arguments.has_flag(rule.flags))
            && (rule.variables.is_empty() || rule.variables.iter().any(is_set))
            && rule.operands.is_none_or(operands_fit)
            && (rule.passed_on.is_empty() || self.arguments.passes_on(rule.passed_on))
    }

    fn targets(
        &self,
        redirects: &[Redirect],
        operands: &[Operand<'_>],
        need: Need,
        manager: &Manager,
    ) -> Option<Vec<RedirectTarget>> {
        let mut targets = Vec::new();
        for redirect in redirects {
            let mut values = Vec::new();
            for (_, value) in self
                .arguments
                .flags
                .iter()
                .filter(|(name, _)| redirect.flags.contains(&name.as_str()))
            {
                values.push(self.path(value.as_ref()?.as_os_str()?));
            }
            if values.is_empty()
                && let Some(name) = redirect.variable
                && let Some(word) = self.invocation.var(name, self.request)
            {
                values.push(self.path(word.as_os_str()?));
            }
            if values.is_empty() {
                values.extend(self.setting(redirect));
            }
            let operands = if redirect.operands.include.is_empty() { &[] } else { operands };
            for operand in operands {
                // Where every operand is a path, an unknown one is an unknown place.
                let Some(text) = operand.text else {
                    if redirect.operands.include.contains(&"*") {
                        return None;
                    }
                    continue;
                };
                let path = self.path(text);
                let exists = || self.invocation.absolute(&path).is_some_and(|path| path.exists());
                let is_operand = !operand.after_flag
                    || need == Need::NewProject
                    || operand.matches(manager.manifests)
                    || exists();
                if redirect.operands.is_match(&path.to_string_lossy()) && is_operand {
                    values.push(path);
                }
            }
            if need == Need::NewProject
                || matches!(redirect.kind, RedirectKind::Chdir | RedirectKind::Start)
            {
                values.drain(..values.len().saturating_sub(1));
            }
            targets.extend(values.into_iter().filter(|path| is_local(path)).map(|path| {
                RedirectTarget { kind: redirect.kind, path, only_reads: redirect.only_reads }
            }));
        }
        Some(targets)
    }

    /// The path that the nearest settings file gives for the redirect's variable.
    fn setting(&self, redirect: &Redirect) -> Option<PathBuf> {
        let (file, name) = (redirect.settings?, redirect.variable?);
        let (folder, bytes) = self
            .invocation
            .folder()?
            .ancestors()
            .find_map(|folder| Some((folder, files::read(&folder.join(file), MIB).ok()?)))?;
        let text = String::from_utf8_lossy(without_bom(&bytes));
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
        Some(folder.join(value.trim().trim_matches(['"', '\''])))
    }

    /// A value as a path, without pip's `[extras]`. Managers expand the `~` of `--flag=~/x`.
    fn path(&self, value: &OsStr) -> PathBuf {
        let bytes = value.as_encoded_bytes();
        let mut end = bytes.len();
        if bytes.ends_with(b"]")
            && !self.invocation.absolute(value).is_some_and(|path| path.exists())
        {
            end = bytes.iter().rposition(|&byte| byte == b'[').unwrap_or(end);
        }
        let path = paths::from_bytes(&bytes[..end]);
        paths::expand_home(&path, self.request.home()).into_owned()
    }
}

/// Not a URL, standard input, or a pattern that the shell would expand.
fn is_local(path: &Path) -> bool {
    let text = path.to_string_lossy();
    !(text.contains("://") || text.contains('*') || text == "-" || text.starts_with("/dev/"))
}

/// The manager that another program starts, with its arguments: `python -m pip …`, `npx pnpm …`.
fn inner_manager<'a>(program: &str, words: &'a [Word]) -> Option<(&'a str, &'a [Word])> {
    let is_python = matches!(program, "python" | "py")
        || ["python2", "python3", "pypy"].iter().any(|start| program.starts_with(start));
    if !is_python && !matches!(program, "npx" | "bunx") {
        return None;
    }
    let value_flags: &[&str] =
        if is_python { &["-W", "-X", "-c", "-m"] } else { &["-p", "--package"] };
    let mut scanner = Scanner::new(words, |option| value_flags.contains(&option));
    loop {
        match scanner.next()? {
            Argument::Option(option, module) if option == "-m" => {
                let module = managers::PYTHON
                    .iter()
                    .map(|manager| manager.name)
                    .find(|name| module == Some(Word::known(name)))?;
                return Some((module, scanner.rest()));
            }
            Argument::Operand(package) => {
                let name = package.as_str()?.split('@').next()?;
                if is_python {
                    return None;
                }
                let manager = managers::NODE.iter().find(|manager| manager.name == name)?;
                return Some((manager.name, scanner.rest()));
            }
            _ => {}
        }
    }
}
