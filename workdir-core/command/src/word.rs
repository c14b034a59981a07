use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use workdir_core::{paths, platform};

/// One word of a command, after quotes and expansions. It may be unknown, as `"$X"` is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// All of it, or as much of its start as is known.
    text: Text,
    is_whole: bool,
    /// The folders whose files it stands for, when it comes from a listing such as `$(find src)`.
    listed_in: Option<Arc<[PathBuf]>>,
    /// The folder that the listed names are relative to, if they are not absolute.
    relative_to: Option<Arc<Path>>,
}

/// Words are made, copied and compared as text so often that each kind has its cheapest form.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Text {
    Empty,
    Utf8(Arc<str>),
    Other(Arc<OsStr>),
}

impl Text {
    fn new(text: &OsStr) -> Self {
        match text.to_str() {
            Some("") => Self::Empty,
            Some(text) => Self::Utf8(text.into()),
            None => Self::Other(text.into()),
        }
    }
}

impl Word {
    /// A word whose text is known.
    pub fn known(text: impl AsRef<OsStr>) -> Self {
        Self { text: Text::new(text.as_ref()), is_whole: true, listed_in: None, relative_to: None }
    }

    /// A word that cannot be worked out.
    pub fn unknown() -> Self {
        Self { text: Text::Empty, is_whole: false, listed_in: None, relative_to: None }
    }

    /// A word of which only the start is known.
    pub fn starting_with(start: impl AsRef<OsStr>) -> Self {
        Self { is_whole: false, ..Self::known(start) }
    }

    /// A word that stands for some file under one of these absolute folders.
    pub fn listed(folders: impl Into<Arc<[PathBuf]>>) -> Self {
        Self { listed_in: Some(folders.into()), ..Self::unknown() }
    }

    /// The folders whose files it stands for, if it comes from a listing.
    pub fn listed_in(&self) -> &[PathBuf] {
        self.listed_in.as_deref().unwrap_or_default()
    }

    /// The same listing, with names that hold only in `folder`.
    #[must_use]
    pub fn relative_to(self, folder: Option<&Path>) -> Self {
        Self { relative_to: folder.map(Arc::from), ..self }
    }

    /// The word as used in `folder`. Names that were listed from another folder mean other files.
    #[must_use]
    pub fn seen_from(&self, folder: Option<&Path>) -> Self {
        match self.relative_to.as_deref() {
            Some(base) if Some(base) != folder => Self::unknown(),
            _ => self.clone(),
        }
    }

    /// What this unknown word becomes in `folder` with text around it. A listed name keeps its
    /// listing in `$f.bak`, and stands for a file in `out` in `out/$f`.
    #[must_use]
    pub fn between(&self, start: &OsStr, end: &[u8], folder: Option<&Path>) -> Self {
        let unlisted = Self::starting_with(start);
        if self.listed_in().is_empty() || end.windows(3).any(|part| part == b"/..") {
            return unlisted;
        }
        if start.is_empty() {
            return self.seen_from(folder);
        }
        // An option, `of=out/` and `host:out/` are no folders.
        let bytes = start.as_encoded_bytes();
        let is_path = !bytes.starts_with(b"-") && !bytes.iter().any(|byte| b"=:".contains(byte));
        let path = Path::new(start);
        match paths::from_folder(folder, path) {
            Some(parent) if is_path && bytes.ends_with(b"/") => {
                Self { listed_in: Some([parent].into()), ..unlisted }
                    .relative_to(if path.is_absolute() { None } else { folder })
            }
            _ => unlisted,
        }
    }

    /// The word, if it is known.
    pub fn as_os_str(&self) -> Option<&OsStr> {
        self.is_whole.then_some(self.known_start())
    }

    /// As much of its start as is known: `--prefix=` for `--prefix=$X`.
    pub fn known_start(&self) -> &OsStr {
        match &self.text {
            Text::Empty => OsStr::new(""),
            Text::Utf8(text) => OsStr::new(&**text),
            Text::Other(text) => text,
        }
    }

    /// The word, if it is known and is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        match &self.text {
            Text::Empty if self.is_whole => Some(""),
            Text::Utf8(text) if self.is_whole => Some(text),
            _ => None,
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.known_start().as_encoded_bytes()
    }

    /// The word without its first `length` bytes.
    pub(crate) fn skip(&self, length: usize) -> Self {
        let rest = platform::os_str(self.bytes().get(length..).unwrap_or_default());
        Self { text: Text::new(&rest), ..self.clone() }
    }

    /// The two sides of a `NAME=value` word.
    pub(crate) fn as_assignment(&self) -> Option<(&str, Self)> {
        let equals = self.bytes().iter().position(|&byte| byte == b'=')?;
        let name = str::from_utf8(&self.bytes()[..equals]).ok()?;
        (!name.starts_with('-')).then(|| (name, self.skip(equals + 1)))
    }
}

/// The name of the program that a word starts: `npm` for `./bin/npm` and for `npm.cmd`.
pub fn program_name(word: &str) -> &str {
    let start = word.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |at| at + 1);
    let name = &word[start..];
    let is_suffix =
        |text: &str| [".exe", ".cmd", ".bat"].iter().any(|known| text.eq_ignore_ascii_case(known));
    match name.split_at_checked(name.len().saturating_sub(".exe".len())) {
        Some((stem, suffix)) if is_suffix(suffix) => stem,
        _ => name,
    }
}
