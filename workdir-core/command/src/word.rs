use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use workdir_core::platform;

/// One word of a command, after quotes and expansions. It may be unknown, as `"$X"` is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// All of it, or as much of its start as is known.
    text: Arc<OsStr>,
    is_whole: bool,
    /// The folders whose files it stands for, when it comes from a listing such as `$(find src)`.
    listed_in: Option<Arc<[PathBuf]>>,
}

impl Word {
    /// A word whose text is known.
    pub fn known(text: impl AsRef<OsStr>) -> Self {
        Self { text: text.as_ref().into(), is_whole: true, listed_in: None }
    }

    /// A word that cannot be worked out.
    pub fn unknown() -> Self {
        Self::starting_with("")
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

    pub(crate) fn bytes(&self) -> &[u8] {
        self.text.as_encoded_bytes()
    }

    /// The word without its first `length` bytes.
    pub(crate) fn skip(&self, length: usize) -> Self {
        let rest = platform::os_str(self.bytes().get(length..).unwrap_or_default());
        Self { text: (*rest).into(), ..self.clone() }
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
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let is_suffix =
        |text: &str| ["exe", "cmd", "bat"].iter().any(|known| text.eq_ignore_ascii_case(known));
    name.rsplit_once('.').filter(|(_, suffix)| is_suffix(suffix)).map_or(name, |(stem, _)| stem)
}
