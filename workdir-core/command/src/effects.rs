//! The files that one call reads and writes, by the table of programs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use workdir_core::paths;

use crate::chdir::moved_by;
use crate::programs::{Action, Program};
use crate::started::Parts;
use crate::{Change, Invocation, Role, Split, VcsCall, Word};

/// Bounds the look-ups for what one call reads or may create. What it writes has no bound.
pub(crate) const MAX_OPERANDS: usize = 128;
/// Bounds the work on programs that start programs.
const MAX_DEPTH: usize = 3;

/// What kind of call it is, leaving its redirections aside. Git's kinds are in [`VcsCall`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It only reads, as a dry run does.
    Reads,
    /// It writes what it names.
    Writes,
    /// It changes a package, which is a write to its folder.
    ChangesPackage,
    /// It builds or tests in its folder.
    Builds,
    /// It is a script, inline code or anything else, and counts as no write.
    Other,
}

/// What one call does to files. Paths are absolute, with symlinks unresolved.
#[derive(Debug)]
pub struct Effects {
    /// What kind of program it is.
    pub role: Role,
    /// The folder that it works in, after any `-C`.
    pub folder: Option<PathBuf>,
    /// The words that may be paths that it reads, as they were written.
    pub named: Vec<Word>,
    /// What it writes or deletes, redirections included.
    pub written: Vec<PathBuf>,
    /// What exists after it, and perhaps did not before.
    pub created: Vec<PathBuf>,
    /// The folders whose files it prints the names of, as `find` and `grep -l` do.
    pub listed: Vec<PathBuf>,
    /// Those of the written paths on which it acts itself, even if they are links, as `rm` does.
    /// They are sorted.
    pub not_followed: Vec<PathBuf>,
    /// What kind of call it is.
    pub activity: Activity,
    /// What it deletes.
    pub removed: Vec<PathBuf>,
    /// Whether it may also make files that cannot be listed, as an archive or a script does.
    pub creates_unknown: bool,
    /// What it does to a repository, if it is git or the like.
    pub vcs: Option<VcsCall>,
}

impl Invocation {
    /// Works out what the call does to files.
    pub fn effects(&self) -> Effects {
        self.effects_at(0)
    }

    fn effects_at(&self, depth: usize) -> Effects {
        let program = Program::named(self.program().unwrap_or_default());
        let arguments = program.spell_out(self.arguments());
        let parts = Parts::of(program, &arguments);
        let split = program.scanner(&parts.own).split();
        let vcs = VcsCall::read(self);
        let role = match program.role {
            _ if self.words.is_empty() || self.is_followed => Role::Text,
            _ if split.has_any(program.recursive) => Role::Search,
            role => role,
        };
        let only_prints_help =
            split.operands.is_empty() && split.has(&["--version", "--help", "-v", "-V"]);
        let is_dry =
            split.has(&["--help", "--dry-run"]) || (only_prints_help && split.has(&["--version"]));
        let (action, subcommand) = if is_dry { (Action::Reads, 0) } else { program.action(&split) };
        let runs_anything = match &vcs {
            Some(vcs) => vcs.adds_files,
            None => {
                matches!(role, Role::Project | Role::Remote | Role::Unknown) && !only_prints_help
            }
        };
        let mut effects = Effects {
            role,
            folder: match &vcs {
                Some(vcs) => vcs.folder.clone(),
                None => moved_by(self.folder(), split.values_of(program.chdir)),
            },
            named: Vec::new(),
            written: Vec::new(),
            created: self.writes.clone(),
            removed: Vec::new(),
            listed: Vec::new(),
            not_followed: Vec::new(),
            activity: Activity::of(action, vcs.as_ref()),
            creates_unknown: self.has_unknown_write || runs_anything || !parts.on_found.is_empty(),
            vcs,
        };
        let operands = operands(program, &split, subcommand);
        effects.listed = effects.listing(program, &split, &parts.own, &operands);
        if !matches!(role, Role::Text | Role::Remote) {
            let inputs: Vec<_> = split.values_of(program.input).filter(is_given).collect();
            if !is_dry {
                effects.add_writes(self, program, &split, action, &operands);
            }
            if parts.starts_nothing() {
                effects.add_named(program, &split, action, &inputs);
            } else {
                effects.add_named(program, &program.scanner(&arguments).split(), action, &inputs);
            }
            if !parts.starts_nothing() && depth < MAX_DEPTH && !is_dry {
                for call in parts.calls(self, &effects) {
                    effects.add_started(call.effects_at(depth + 1), parts.on_found.is_empty());
                }
            }
            effects.follow_project(split.values_of(program.project).last());
        }
        if action == Action::ChangesPackage {
            effects.written.extend(effects.folder.clone());
        }
        effects.written.retain(|path| !paths::is_device(path));
        if effects.activity != Activity::ChangesPackage && !effects.written.is_empty() {
            effects.activity = Activity::Writes;
        }
        effects
            .written
            .splice(..0, self.writes.iter().filter(|path| !paths::is_device(path)).cloned());
        effects.tidy();
        effects
    }
}

impl Activity {
    fn of(action: Action, vcs: Option<&VcsCall>) -> Self {
        match action {
            _ if vcs.is_some_and(|vcs| vcs.change == Change::Nothing) => Self::Reads,
            Action::Reads => Self::Reads,
            Action::Other => Self::Other,
            Action::Builds => Self::Builds,
            Action::ChangesPackage => Self::ChangesPackage,
            _ => Self::Writes,
        }
    }
}

/// The operands after the subcommand and any pattern.
fn operands<'a>(program: &Program, split: &Split<'a>, subcommand: usize) -> Vec<&'a Word> {
    let has_pattern = program.pattern.is_some_and(|options| !split.has_any(options));
    // `rg --files` searches for nothing.
    let skipped = subcommand + usize::from(has_pattern && !split.has(&["--files"]));
    // BSD sed's `-i ''` leaves an empty operand.
    let given = split.operands.iter().copied().filter(|word| word.as_str() != Some(""));
    given.skip(skipped).collect()
}

/// Whether the word may name a file. `-` is the standard input or output.
pub(crate) fn is_given(word: &&Word) -> bool {
    !matches!(word.as_str(), Some("" | "-"))
}

impl Effects {
    /// Where one of the written paths leads. A link that the call acts on itself leads nowhere, so
    /// only the folders above it are resolved.
    pub fn resolve(&self, written: &Path) -> PathBuf {
        let is_itself = self.acts_on_link(written);
        match (written.parent(), written.file_name()) {
            (Some(folder), Some(name)) if is_itself => paths::real(folder).join(name),
            _ => paths::real(written),
        }
    }

    /// Whether the call would act on a link at that path, and not on what it leads to.
    pub fn acts_on_link(&self, written: &Path) -> bool {
        self.not_followed.binary_search_by(|path| path.as_path().cmp(written)).is_ok()
    }

    /// The path that one of the call's words names, if that can be worked out.
    pub fn path(&self, word: &Word) -> Option<PathBuf> {
        paths::from_folder(self.folder.as_deref(), Path::new(word.as_os_str()?))
    }

    fn add_named(
        &mut self,
        program: &Program,
        split: &Split<'_>,
        action: Action,
        inputs: &[&Word],
    ) {
        let mut words = operands(program, split, 0);
        match action {
            Action::Creates | Action::Removes | Action::Moves => words.clear(),
            Action::Copies | Action::Syncs | Action::Links
                if words.len() > 1 && !split.has_any(program.target) =>
            {
                words.pop();
            }
            _ => {}
        }
        if action != Action::Archives && !split.has_any(program.chdir) {
            words.extend(inputs);
        }
        self.named.extend(words.into_iter().filter(is_given).take(MAX_OPERANDS).cloned());
        // An option that the table does not know may carry a path, as in `--config=a/b.toml`.
        let unlisted = split.options.iter().filter(|(name, _)| !program.takes_value(name));
        let values = unlisted.filter_map(|(_, value)| value.clone());
        self.named.extend(values.filter(|value| value.bytes().contains(&b'/')).take(MAX_OPERANDS));
    }

    /// Takes in what a program that it starts does.
    fn add_started(&mut self, inner: Self, is_only_job: bool) {
        let is_known = inner.activity != Activity::Other;
        if (is_only_job && is_known) || (!is_only_job && self.activity == Activity::Reads) {
            self.activity = inner.activity;
        }
        self.written.extend(inner.written);
        self.not_followed.extend(inner.not_followed);
    }

    /// Moves to the project that an option such as `--prefix` or `--manifest-path` names.
    fn follow_project(&mut self, project: Option<&Word>) {
        let Some(project) = project else { return };
        let mut folder = self.path(project);
        if let Some(path) = &mut folder
            && (path.is_file() || path.extension().is_some_and(|end| end == "toml" || end == "xml"))
        {
            path.pop();
        }
        // The other words still start at the folder that is being left.
        let anchored = |word: &Word| match self.path(word) {
            Some(path) if path.exists() => Word::known(path),
            _ => word.clone(),
        };
        self.named = self.named.iter().map(anchored).collect();
        self.folder = folder;
    }

    fn tidy(&mut self) {
        if self.written.len() > 1 {
            let mut seen = HashSet::new();
            self.written.retain(|path| seen.insert(path.clone()));
        }
        self.creates_unknown |= self.created.len() > MAX_OPERANDS;
        self.created.truncate(MAX_OPERANDS);
        self.not_followed.sort();
    }
}
