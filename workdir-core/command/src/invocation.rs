use std::path::{Path, PathBuf};
use std::sync::Arc;

use workdir_core::{Request, paths};

use crate::{Word, program_name};

/// A variable that a command sets, or unsets by making it blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name.
    pub name: Arc<str>,
    /// Its value.
    pub value: Word,
    /// Whether programs see it.
    pub exported: bool,
}

/// One program call: its folder, variables and words, with wrappers such as `sudo` taken off.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invocation {
    /// The folder that it starts in, if that is known.
    pub folder: Option<Arc<Path>>,
    /// The variables that the command has set. Later entries win.
    pub variables: Arc<Vec<Variable>>,
    /// Whether it has the request's variables too, which `env -i` takes away.
    pub inherits_environment: bool,
    /// The program and its arguments.
    pub words: Vec<Word>,
    /// The files that its output is redirected to.
    pub writes: Vec<PathBuf>,
    /// The files that its input is redirected from.
    pub reads: Vec<PathBuf>,
    /// Whether its input comes from a pipe, a file or a here-document.
    pub piped: bool,
    /// What each line of its input stands for, which is known if a listing is piped into it.
    pub input: Word,
    /// Whether the command chose its folder.
    pub is_moved: bool,
    /// The folder that a `cd` before it must fail to enter, which leaves it where the shell was.
    pub missed_folder: Option<Arc<Path>>,
    /// Whether its status decides what runs next.
    pub is_tested: bool,
    /// Whether it runs only when an earlier call fails.
    pub is_fallback: bool,
    /// The positions in the script of the `git commit` calls that must have succeeded if it runs.
    pub after_commits: Vec<usize>,
    /// Its output goes to a file, or it runs text, that cannot be worked out.
    pub has_unknown_write: bool,
    /// It runs shell text, whose calls are listed on their own.
    pub is_followed: bool,
}

impl Invocation {
    /// The call that `words` make, with any wrappers still on.
    pub fn wrapped(folder: Option<Arc<Path>>, words: Vec<Word>) -> Self {
        Self {
            folder,
            variables: Arc::default(),
            inherits_environment: true,
            words,
            writes: Vec::new(),
            reads: Vec::new(),
            piped: false,
            input: Word::unknown(),
            is_moved: false,
            missed_folder: None,
            is_tested: false,
            is_fallback: false,
            after_commits: Vec::new(),
            has_unknown_write: false,
            is_followed: false,
        }
    }

    /// The folder that it starts in, if that is known. It need not exist.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The program and its arguments.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// The words after the program.
    pub fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The program's file name: `npm` for `./bin/npm`.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.as_str().map(program_name)
    }

    /// A variable as the program would see it. A blank variable is unset.
    pub fn var(&self, name: &str, request: &Request) -> Option<Word> {
        match self.own_var(name) {
            Some(value) if value.as_str() == Some("") => None,
            Some(value) => Some(value.clone()),
            None if self.inherits_environment => request.var(name).map(Word::known),
            None => None,
        }
    }

    /// The files that its output is redirected to.
    pub fn writes(&self) -> &[PathBuf] {
        &self.writes
    }

    /// The files that its input is redirected from.
    pub fn reads(&self) -> &[PathBuf] {
        &self.reads
    }

    /// Whether its input comes from a pipe, a file or a here-document.
    pub fn is_piped(&self) -> bool {
        self.piped
    }

    /// Whether the command chose its folder, as `cd web && npm test` does.
    pub fn is_moved(&self) -> bool {
        self.is_moved
    }

    /// Whether its status decides what runs next, as it does before `&&` and after `if`.
    pub fn is_tested(&self) -> bool {
        self.is_tested
    }

    /// Whether it runs only when an earlier call fails, as it does after `||`.
    pub fn is_fallback(&self) -> bool {
        self.is_fallback
    }

    /// `path` as seen from its folder, with `.` and `..` folded away.
    pub fn absolute(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        paths::from_folder(self.folder(), path.as_ref())
    }

    /// The value that the command itself gives to a variable, whatever the environment has.
    pub(crate) fn own_var(&self, name: &str) -> Option<&Word> {
        self.variables.iter().rfind(|set| set.exported && &*set.name == name).map(|set| &set.value)
    }

    /// Sets a variable for this call.
    pub fn export(&mut self, name: &str, value: Word) {
        let variable = Variable { name: name.into(), value, exported: true };
        Arc::make_mut(&mut self.variables).push(variable);
    }
}
