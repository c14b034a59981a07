use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Request;
use crate::support::paths;

/// One word of a command, after quotes and expansions. It may be unknown, as `"$X"` is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// All of it, or as much of its start as is known.
    text: Arc<OsStr>,
    is_whole: bool,
}

impl Word {
    pub(crate) fn known(text: impl AsRef<OsStr>) -> Self {
        Self { text: text.as_ref().into(), is_whole: true }
    }

    #[cfg(feature = "shell")]
    pub(crate) fn unknown() -> Self {
        Self::starting_with("")
    }

    #[cfg(feature = "shell")]
    pub(crate) fn starting_with(start: impl AsRef<OsStr>) -> Self {
        Self { is_whole: false, ..Self::known(start) }
    }

    /// The word, if it is known.
    pub fn as_os_str(&self) -> Option<&OsStr> {
        self.is_whole.then_some(&self.text)
    }

    /// As much of its start as is known: `--prefix=` for `--prefix=$X`.
    pub fn known_start(&self) -> &OsStr {
        &self.text
    }

    /// The word, if it is known and is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        self.as_os_str()?.to_str()
    }

    /// The two sides of a `NAME=value` word.
    pub(crate) fn as_assignment(&self) -> Option<(&str, Self)> {
        let bytes = self.text.as_bytes();
        let (name, value) = bytes.split_at(bytes.iter().position(|&byte| byte == b'=')?);
        let name = str::from_utf8(name).ok().filter(|name| !name.starts_with('-'))?;
        Some((name, Self { text: OsStr::from_bytes(&value[1..]).into(), is_whole: self.is_whole }))
    }
}

/// A variable that a command sets, or unsets by making it blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    pub(crate) name: Arc<str>,
    pub(crate) value: Word,
    pub(crate) exported: bool,
}

/// One program call: its folder, variables and words, with wrappers such as `sudo` taken off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    pub(crate) folder: Option<Arc<Path>>,
    /// Later entries win.
    pub(crate) variables: Arc<Vec<Variable>>,
    pub(crate) inherits_environment: bool,
    pub(crate) words: Vec<Word>,
    pub(crate) writes: Vec<PathBuf>,
    pub(crate) reads: Vec<PathBuf>,
    pub(crate) piped: bool,
}

impl Invocation {
    /// The call that `words` make when started in the absolute `folder`.
    pub fn new(folder: &Path, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut invocation = Self {
            folder: folder.is_absolute().then(|| folder.into()),
            variables: Arc::default(),
            inherits_environment: true,
            words: words.into_iter().map(Word::known).collect(),
            writes: Vec::new(),
            reads: Vec::new(),
            piped: false,
        };
        crate::wrappers::unwrap(&mut invocation);
        invocation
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
        program_name(self.words.first()?)
    }

    /// A variable as the program would see it. A blank variable is unset.
    pub fn var(&self, name: &str, request: &Request) -> Option<Word> {
        let set = self.variables.iter().rfind(|set| set.exported && &*set.name == name);
        match set {
            Some(set) => Some(set.value.clone()).filter(|value| value.as_str() != Some("")),
            None => request.var(name).filter(|_| self.inherits_environment).map(Word::known),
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

    /// `path` as seen from its folder, with `.` and `..` folded away.
    pub fn absolute(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        paths::from_folder(self.folder(), path.as_ref())
    }

    pub(crate) fn export(&mut self, name: &str, value: Word) {
        let variable = Variable { name: name.into(), value, exported: true };
        Arc::make_mut(&mut self.variables).push(variable);
    }
}

pub(crate) fn program_name(word: &Word) -> Option<&str> {
    Path::new(word.as_os_str()?).file_name()?.to_str()
}
