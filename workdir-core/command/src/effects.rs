//! The files that one call reads and writes, by the table of programs.

use std::path::{Path, PathBuf};

use workdir_core::paths;

use crate::chdir::moved_by;
use crate::programs::{Program, Writes};
use crate::{Invocation, Role, Scanner, Split, VcsCall, Word};

/// Bounds the file-system work that one call can cause.
const MAX_OPERANDS: usize = 128;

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
        let program = Program::named(self.program().unwrap_or_default());
        let scanner = Scanner::new(self.arguments(), |option| program.takes_value(option));
        let split = scanner.with_clusters(program.clusters).split();
        let vcs = VcsCall::read(self);
        let role = match program.role {
            _ if self.words.is_empty() || self.is_followed => Role::Text,
            _ if split.has(program.recursive) => Role::Search,
            role => role,
        };
        let only_prints_help =
            split.operands.is_empty() && split.has(&["--version", "--help", "-v", "-V"]);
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
                None => moved_by(self.folder(), split.values(program.chdir)),
            },
            named: Vec::new(),
            written: self.writes.clone(),
            created: self.writes.clone(),
            removed: Vec::new(),
            listed: Vec::new(),
            not_followed: Vec::new(),
            activity: Activity::Other,
            creates_unknown: self.has_unknown_write || runs_anything || split.has(program.runs),
            vcs,
        };
        if !matches!(role, Role::Text | Role::Remote) {
            effects.add_words(program, &split);
        }
        let has_pattern = program.pattern.is_some_and(|options| !split.has(options));
        let skipped = usize::from(has_pattern && !split.has(&["--files"]));
        let operands = split.operands.get(skipped..).unwrap_or_default();
        let names_only = split.has(&["-l", "-L", "--files", "--files-with-matches"]);
        effects.listed = match self.program().unwrap_or_default() {
            "find" => {
                let is_start = |word: &&Word| !matches!(word.bytes(), [b'-' | b'(' | b'!', ..]);
                effects.places(&self.arguments().iter().take_while(is_start).collect::<Vec<_>>())
            }
            "ls" | "fd" => effects.places(operands),
            "grep" | "rg" if names_only => effects.places(operands),
            _ => effects.listed_by_git(self.arguments()),
        };
        effects.written.retain(|path| !path.starts_with("/dev"));
        effects.written.truncate(MAX_OPERANDS);
        effects
    }
}

impl Effects {
    /// Where one of the written paths leads. A link that the call acts on itself leads nowhere, so
    /// only the folders above it are resolved.
    pub fn resolve(&self, written: &Path) -> PathBuf {
        let is_itself = self.not_followed.iter().any(|path| path == written);
        match (written.parent(), written.file_name()) {
            (Some(folder), Some(name)) if is_itself => paths::real(folder).join(name),
            _ => paths::real(written),
        }
    }

    /// The path that one of the call's words names, if that can be worked out.
    pub fn path(&self, word: &Word) -> Option<PathBuf> {
        paths::from_folder(self.folder.as_deref(), Path::new(word.as_os_str()?))
    }

    fn add_words(&mut self, program: &Program, split: &Split<'_>) {
        // BSD sed's `-i ''` leaves an empty operand.
        let is_given = |word: &&Word| !matches!(word.as_str(), Some("" | "-"));
        let has_pattern = program.pattern.is_some_and(|options| !split.has(options));
        let operands = split.operands.iter().copied().filter(is_given);
        let mut operands: Vec<_> = operands.skip(usize::from(has_pattern)).collect();
        let mut target = None;
        if let Writes::Copies(options) | Writes::Moves(options) = program.writes {
            // `ln -s SOURCE` makes its link in the folder.
            let last = || if operands.len() > 1 { operands.pop().cloned() } else { None };
            let named = split.values(options).last().cloned().or_else(last);
            target = Some(named.unwrap_or_else(|| Word::known(".")));
        }
        self.creates_unknown |= operands.len() > MAX_OPERANDS && program.writes != Writes::None;
        operands.truncate(MAX_OPERANDS);

        for output in split.values(program.output).filter(is_given) {
            self.write(output);
        }
        if let Some(target) = &target {
            self.copy(&operands, target);
        }
        for word in operands {
            match program.writes {
                Writes::All => {
                    self.write(word);
                }
                Writes::Removes | Writes::Moves(_) => {
                    self.written.extend(self.path(word));
                    self.removed.extend(self.path(word));
                }
                Writes::InPlace(options) if split.has(options) => {
                    self.written.extend(self.path(word));
                    self.named.push(word.clone());
                }
                _ => self.named.push(word.clone()),
            }
        }
        // An option that the table does not know may carry a path, as in `--config=a/b.toml`.
        let unlisted = split.options.iter().filter(|(name, _)| !program.takes_value(name));
        let values = unlisted.filter_map(|(_, value)| value.clone());
        self.named.extend(values.filter(|value| value.bytes().contains(&b'/')).take(MAX_OPERANDS));
    }

    fn write(&mut self, word: &Word) -> Option<PathBuf> {
        // rsync's `host:folder` is on another machine.
        let is_remote = word.as_str().is_some_and(|text| {
            text.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
        });
        let path = if is_remote { None } else { self.path(word) };
        self.creates_unknown |= path.is_none();
        self.written.extend(path.clone());
        self.created.extend(path.clone());
        path
    }

    fn copy(&mut self, sources: &[&Word], target: &Word) {
        let Some(target) = self.write(target) else { return };
        for source in sources {
            match self.path(source).filter(|source| source.is_file()) {
                Some(source) => self.created.push(target.join(paths::last_part(&source))),
                // A folder or a pattern may hold anything.
                None => self.creates_unknown = true,
            }
        }
    }
}
