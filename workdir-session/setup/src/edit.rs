//! A change to one of the user's files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use workdir_core::files::{self, MIB};
use workdir_core::platform;
use workdir_core::text::without_bom;

use crate::SetupError;
use crate::draft::Draft;

const MAX_FILE: u64 = 16 * MIB;
const MAX_LINKS: usize = 40;

/// What a file holds, and what it should hold. `None` stands for no file.
#[derive(Clone, Debug)]
pub struct Edit {
    path: PathBuf,
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
}

impl Edit {
    pub(super) fn open(path: PathBuf) -> Result<Self, SetupError> {
        match read(&path) {
            Ok(before) => Ok(Self { path, after: before.clone(), before }),
            Err(error) => Err(SetupError::Unusable { path, problem: error.to_string() }),
        }
    }

    pub(super) fn with_bytes(
        self,
        change: impl FnOnce(Option<&[u8]>) -> Result<Option<Vec<u8>>, String>,
    ) -> Result<Self, SetupError> {
        match change(self.before.as_deref()) {
            Ok(after) => Ok(Self { after, ..self }),
            Err(problem) => Err(SetupError::Unusable { path: self.path, problem }),
        }
    }

    /// `change` sees the text without its byte order mark, which is kept.
    pub(super) fn with_text(
        self,
        change: impl FnOnce(Option<&str>) -> Result<Option<String>, String>,
    ) -> Result<Self, SetupError> {
        self.with_bytes(|bytes| {
            let (mark, text) = split_bom(bytes.unwrap_or_default())?;
            Ok(change(bytes.map(|_| text))?.map(|text| [mark, text.as_bytes()].concat()))
        })
    }

    /// What `read` makes of the text, which is empty if there is no file.
    pub(super) fn read_text<T>(
        &self,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, SetupError> {
        split_bom(self.before())
            .and_then(|(_, text)| read(text))
            .map_err(|problem| SetupError::Unusable { path: self.path.clone(), problem })
    }

    /// What the file holds now.
    pub(super) fn before(&self) -> &[u8] {
        self.before.as_deref().unwrap_or_default()
    }

    /// The file that it changes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the file will hold, which is nothing if it is to be deleted.
    pub fn result(&self) -> &[u8] {
        self.after.as_deref().unwrap_or_default()
    }

    /// Whether applying it would change the file.
    pub fn is_change(&self) -> bool {
        self.before != self.after
    }

    /// Replaces the file, or the one that it links to, keeping its links, mode, owner and attributes.
    pub fn apply(&self) -> Result<(), SetupError> {
        if !self.is_change() {
            Draft::claim(&self.target());
            return Ok(());
        }
        match self.write() {
            Ok(true) => Ok(()),
            Ok(false) => Err(SetupError::Changed { path: self.path.clone() }),
            Err(cause) => Err(SetupError::Write { path: self.path.clone(), cause }),
        }
    }

    /// The file behind any links. They are followed one by one, because it need not exist yet.
    fn target(&self) -> PathBuf {
        let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let links = std::iter::successors(Some(self.path.clone()), follow);
        links.take(MAX_LINKS).last().unwrap_or_default()
    }

    /// Returns `false`, having written nothing, if the file is no longer as it was read.
    fn write(&self) -> io::Result<bool> {
        let is_as_read = || Ok::<_, io::Error>(read(&self.path)? == self.before);
        let target = self.target();
        platform::create_folder(target.parent().unwrap_or(&target))?;
        let draft = Draft::claim(&target);
        let metadata = target.metadata().ok();
        if let Some(metadata) = &metadata {
            if !metadata.is_file() {
                return Err(io::Error::other("it is not a plain file"));
            }
            if metadata.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
        }
        let keeps_inode = metadata.is_some_and(|it| platform::must_keep_inode(&target, &it));
        let is_json = self.path.extension().is_some_and(|extension| extension == "json");
        let bytes: &[u8] = match &self.after {
            Some(bytes) => bytes,
            // A file that is linked from elsewhere is the user's, even if all its text is ours.
            None if target != self.path || keeps_inode => {
                if is_json {
                    b"{}\n"
                } else {
                    b""
                }
            }
            None if is_as_read()? => return fs::remove_file(target).map(|()| true),
            None => return Ok(false),
        };
        let in_place = || {
            if is_as_read()? { write_in_place(&target, bytes).map(|()| true) } else { Ok(false) }
        };
        if keeps_inode {
            return in_place();
        }
        let draft = draft.as_ref().map(|draft| &*draft.path);
        let mut was_changed = false;
        let outcome = files::replace(&target, bytes, draft, |draft| {
            if let Ok(metadata) = target.metadata() {
                platform::copy_access(&metadata, draft)?;
            }
            draft.sync_all()?;
            // Other programs take no lock, so this check comes as late as it can.
            was_changed = !is_as_read()?;
            if was_changed {
                return Err(io::Error::other("the file has changed"));
            }
            Ok(())
        });
        if was_changed {
            return Ok(false);
        }
        match outcome {
            // A file that is mounted by itself cannot be replaced.
            Err(error) if error.kind() == ErrorKind::ResourceBusy => in_place(),
            outcome => outcome.map(|()| true),
        }
    }
}

/// Overwrites a file. It grows first, so that a full disk leaves the old text whole.
fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut end = fs::OpenOptions::new().append(true).open(path)?;
    let length = end.metadata()?.len();
    let mut file = fs::OpenOptions::new().write(true).open(path)?;
    let room = vec![b'\n'; bytes.len().saturating_sub(length as usize)];
    if let Err(error) = end.write_all(&room) {
        file.set_len(length)?;
        return Err(error);
    }
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// The byte order mark, which may be empty, and the text after it.
fn split_bom(bytes: &[u8]) -> Result<(&[u8], &str), String> {
    let (mark, text) = bytes.split_at(bytes.len() - without_bom(bytes).len());
    Ok((mark, str::from_utf8(text).map_err(|_| "it is not UTF-8")?))
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match files::read(path, MAX_FILE) {
        Err(error) if files::is_absent(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_by_another_program_is_kept_and_no_draft_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        fs::write(&path, "old").unwrap();
        let edit =
            Edit::open(path.clone()).unwrap().with_bytes(|_| Ok(Some(b"ours".to_vec()))).unwrap();
        fs::write(&path, "theirs").unwrap();
        assert!(matches!(edit.apply(), Err(SetupError::Changed { .. })));
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
