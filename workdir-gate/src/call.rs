//! A program call, read against a manager's table: what it needs, and where it would look.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use workdir_core::support::paths;
use workdir_core::support::text::lists;
use workdir_core::{Invocation, Request, Word};

use crate::arguments::{Arguments, Operand, Value};
use crate::search::Lookup;
use crate::table::{Kind, Need};
use crate::{Manager, ManifestGate, Redirect, Rule, Search, pattern};

const MOST_LEADS: usize = 32;

pub(crate) struct Call<'a> {
    pub(crate) invocation: &'a Invocation,
    pub(crate) manager: &'a Manager,
    pub(crate) rule: Rule,
    leads: Vec<Lead>,
}

/// A place that a redirect points at, as it was written.
struct Lead {
    kind: Kind,
    path: PathBuf,
}

const NO_NEED: Rule = Rule::free("");

impl<'a> Call<'a> {
    /// `None` if the program is no package manager.
    pub(crate) fn read(
        gate: &'a ManifestGate,
        invocation: &'a Invocation,
        request: &Request,
    ) -> Option<Self> {
        let (program, words) =
            python_module(invocation).or(Some((invocation.program()?, invocation.arguments())))?;
        let manager = gate.managers().find(|manager| pattern::any(manager.programs, program))?;
        let reader = Reader { arguments: Arguments::parse(manager, words), invocation, request };
        let (rule, leads) = reader.rule(manager).unwrap_or((NO_NEED, Vec::new()));
        Some(Self { invocation, manager, rule, leads })
    }

    pub(crate) fn manifests(&self) -> &'static str {
        self.rule.manifests.unwrap_or(self.manager.manifests)
    }

    /// The folder that it works in when started in `start`.
    pub(crate) fn folder(&self, start: &Path) -> PathBuf {
        let chdir = self.leads.iter().rfind(|lead| lead.kind == Kind::Chdir);
        chdir.map_or_else(|| start.to_owned(), |lead| paths::real(&start.join(&lead.path)))
    }

    /// Each place where it would look for a manifest when started in `start`.
    pub(crate) fn lookups(&self, start: &Path) -> Vec<Lookup> {
        (0..).map_while(|index| self.lookup(start, index)).collect()
    }

    /// The lookup with this place among them.
    pub(crate) fn lookup(&self, start: &Path, index: usize) -> Option<Lookup> {
        let folder = self.folder(start);
        let general = self.rule.search.unwrap_or(self.manager.search);
        let lookup =
            |folder, search| Lookup::new(folder, search, self.manifests(), self.manager.stops_at);
        let is_file = |path: &Path| {
            let name = paths::last_part(path).to_string_lossy();
            path.is_file() || (!path.exists() && pattern::any(self.manifests(), &name))
        };
        let mut exact =
            self.leads.iter().filter(|lead| matches!(lead.kind, Kind::Project | Kind::File));
        if let Some(lead) = exact.nth(index) {
            return Some(match (lead.kind, folder.join(&lead.path)) {
                (Kind::File, path) => Lookup::file(&path).into_input(),
                (_, path) if is_file(&path) => Lookup::file(&path),
                (_, path) => lookup(
                    paths::real(&path),
                    if general == Search::Up { Search::Here } else { general },
                ),
            });
        }
        if index > 0 {
            return None;
        }
        // The manager's own redirects come first, so `--project` beats a script's folder.
        let Some(lead) = self.leads.iter().find(|lead| lead.kind == Kind::Start) else {
            return Some(lookup(folder, general));
        };
        let path = paths::real(&folder.join(&lead.path));
        let parent = path.parent().filter(|_| path.is_file()).map(Path::to_owned);
        Some(lookup(parent.unwrap_or(path), general))
    }
}

struct Reader<'a> {
    arguments: Arguments<'a>,
    invocation: &'a Invocation,
    request: &'a Request,
}

impl Reader<'_> {
    /// The first rule that fits, with its leads. `None` if there is none, or a lead is unknown.
    fn rule(&self, manager: &Manager) -> Option<(Rule, Vec<Lead>)> {
        if self.arguments.only_informs(manager) {
            return None;
        }
        for rule in manager.rules {
            let Some(operands) =
                self.arguments.after_verb(rule).filter(|operands| self.fits(rule, operands))
            else {
                continue;
            };
            let mut own = self.leads(rule.redirects, operands, rule.need, manager)?;
            if rule.if_redirected && own.is_empty() {
                continue;
            }
            own.truncate(MOST_LEADS);
            let mut leads = self.leads(manager.redirects, &[], rule.need, manager)?;
            leads.truncate(MOST_LEADS);
            leads.append(&mut own);
            return Some((*rule, leads));
        }
        None
    }

    fn fits(&self, rule: &Rule, operands: &[Operand<'_>]) -> bool {
        let is_set = |listed: &str| {
            let (name, glob) = listed.split_once('=').unwrap_or((listed, "*"));
            let value = self.invocation.var(name, self.request);
            value.as_ref().and_then(Word::as_str).is_some_and(|value| pattern::matches(glob, value))
        };
        let operands_fit = |globs: &str| {
            operands.is_empty() == globs.is_empty()
                && operands.iter().all(|operand| operand.matches(globs))
        };
        (rule.flags.is_empty() || self.arguments.has_flag(rule.flags))
            && (rule.variables.is_empty() || rule.variables.split(' ').any(is_set))
            && rule.operands.is_none_or(operands_fit)
    }

    fn leads(
        &self,
        redirects: &[Redirect],
        operands: &[Operand<'_>],
        need: Need,
        manager: &Manager,
    ) -> Option<Vec<Lead>> {
        let mut leads = Vec::new();
        for redirect in redirects {
            let mut values = Vec::new();
            for flag in self.arguments.flags.iter().filter(|flag| lists(redirect.flags, &flag.name))
            {
                let Value::Known(value) = flag.value else { return None };
                values.push(self.path(value));
            }
            if let Some(word) = redirect
                .variable
                .filter(|_| values.is_empty())
                .and_then(|name| self.invocation.var(name, self.request))
            {
                values.push(self.path(word.as_os_str()?));
            }
            for operand in operands.iter().filter(|_| !redirect.operands.is_empty()) {
                // Where every operand is a path, an unknown one is an unknown place.
                let Some(text) = operand.text else {
                    if lists(redirect.operands, "*") {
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
                if pattern::any(redirect.operands, &path.to_string_lossy()) && is_operand {
                    values.push(path);
                }
            }
            if need == Need::NewProject || matches!(redirect.kind, Kind::Chdir | Kind::Start) {
                values.drain(..values.len().saturating_sub(1));
            }
            leads.extend(
                values
                    .into_iter()
                    .filter(|path| is_local(path))
                    .map(|path| Lead { kind: redirect.kind, path }),
            );
        }
        Some(leads)
    }

    /// A value as a path, without pip's `[extras]`. Managers expand the `~` of `--flag=~/x`.
    fn path(&self, value: &OsStr) -> PathBuf {
        let bytes = value.as_bytes();
        let extras = bytes.iter().rposition(|&byte| byte == b'[').filter(|_| bytes.ends_with(b"]"));
        let extras =
            extras.filter(|_| !self.invocation.absolute(value).is_some_and(|path| path.exists()));
        let path = Path::new(OsStr::from_bytes(&bytes[..extras.unwrap_or(bytes.len())]));
        paths::expand_home(path, self.request.home()).into_owned()
    }
}

/// Not a URL, standard input, or a pattern that the shell would expand.
fn is_local(path: &Path) -> bool {
    let text = path.to_string_lossy();
    !(text.contains("://") || text.contains('*') || text == "-" || text.starts_with("/dev/"))
}

/// `python -m pip …` as `pip` and its arguments.
fn python_module(invocation: &Invocation) -> Option<(&str, &[Word])> {
    invocation
        .program()
        .filter(|program| pattern::any("python python2* python3* pypy* py", program))?;
    let words = invocation.arguments();
    let is_other_flag = |word: &&Word| {
        word.as_str().is_some_and(|text| text.starts_with('-') && !text.starts_with("-m"))
    };
    let (flag, rest) = words[words.iter().take_while(is_other_flag).count()..].split_first()?;
    match flag.as_str()?.strip_prefix("-m")? {
        "" => Some((rest.first()?.as_str()?, &rest[1..])),
        module => Some((module, rest)),
    }
}
