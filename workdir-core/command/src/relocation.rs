//! What a command's words would come to mean if it were started in another folder.

use std::path::{Path, PathBuf};

use workdir_core::paths;

use crate::{Conduct, Invocation, Word};

/// How a word would change its meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shift {
    /// It names this, which exists where the caller stands.
    NamesHere(PathBuf),
    /// It would lead to this, which is outside the repo.
    LeavesRepo(PathBuf),
    /// It says what to write, and cannot be worked out.
    Unknown,
}

/// The first word that forbids moving a command from `cwd` to `repo`. `here` and `there` are its
/// calls as read from each.
pub fn shift(here: &[Invocation], there: &[Invocation], cwd: &Path, repo: &Path) -> Option<Shift> {
    let places = Places { cwd, repo };
    here.iter().zip(there).find_map(|(here, there)| places.call(here, there))
}

struct Places<'a> {
    cwd: &'a Path,
    repo: &'a Path,
}

impl Places<'_> {
    fn call(&self, here: &Invocation, there: &Invocation) -> Option<Shift> {
        if writes_to_unknown(there) {
            return Some(Shift::Unknown);
        }
        let files =
            here.writes.iter().zip(&there.writes).chain(here.reads.iter().zip(&there.reads));
        for (from, to) in files {
            if let Some(shift) = self.path(from, to) {
                return Some(shift);
            }
        }
        let start = here.folder().unwrap_or(self.cwd);
        let moved = there.folder()?;
        if let Some(shift) = self.program(here, there).or_else(|| self.path(start, moved)) {
            return Some(shift);
        }
        // After a `-C`, some words start at one folder and some at the other.
        let inner = [here, there].map(|call| call.effects().folder);
        let mut folders = vec![(start, moved)];
        if let [Some(from), Some(to)] = &inner {
            folders.push((from, to));
        }
        folders.dedup();
        for (before, after) in words(here).zip(words(there)) {
            for (before, after) in paths_in(before).iter().zip(paths_in(after)) {
                for (from, to) in &folders {
                    if let Some(shift) = self.path(&from.join(before), &to.join(&after)) {
                        return Some(shift);
                    }
                }
            }
        }
        None
    }

    /// A program in the repo may well be a link that leads out of it, as a venv's python is.
    fn program(&self, here: &Invocation, there: &Invocation) -> Option<Shift> {
        let word = there.words.first()?.as_str().filter(|word| word.contains('/'))?;
        let (from, to) = (here.absolute(word)?, there.absolute(word)?);
        if from == to {
            return None;
        }
        if from.exists() {
            return Some(Shift::NamesHere(from));
        }
        (!to.starts_with(self.repo)).then_some(Shift::LeavesRepo(to))
    }

    /// Compares what one word names before the move and after it.
    fn path(&self, from: &Path, to: &Path) -> Option<Shift> {
        // Paths compare without their `.` parts, so the second test is for the word `.` itself.
        if from == to || (from == self.cwd && to == self.repo) {
            return None;
        }
        if let Some(found) = first_match(from) {
            return Some(Shift::NamesHere(paths::normalize(&found)));
        }
        let real = paths::real(to);
        let is_dangling = real.is_symlink();
        (is_dangling || !real.starts_with(self.repo)).then_some(Shift::LeavesRepo(real))
    }
}

/// The input that a pipe gives to `xargs` comes from calls that are checked themselves.
fn writes_to_unknown(call: &Invocation) -> bool {
    let has_unknown_word = call.words.iter().any(|word| word.as_os_str().is_none());
    let is_unknown = call.folder.is_none() || (has_unknown_word && !call.piped);
    let is_writer = || Invocation::wrapped(call.folder.clone(), call.words.clone()).conduct();
    call.has_unknown_write || (is_unknown && !call.is_followed && is_writer() == Conduct::Writes)
}

/// Its arguments, and the values of the variables that the command sets.
fn words(call: &Invocation) -> impl Iterator<Item = &Word> {
    call.arguments().iter().chain(call.variables.iter().map(|variable| &variable.value))
}

/// The paths that a word may hold: itself, and the value in `--out=PATH`, `of=PATH` or `-oPATH`.
fn paths_in(word: &Word) -> Vec<PathBuf> {
    let bytes = word.bytes();
    let mut parts = vec![bytes];
    if let Some(equals) = bytes.iter().position(|&byte| byte == b'=') {
        parts.push(&bytes[equals + 1..]);
    } else if let [b'-', letter, value @ ..] = bytes
        && letter.is_ascii_alphabetic()
    {
        // A shorter rest is more options, as in `-rf`.
        if value.len() > 2 {
            parts.push(value);
        }
        let letters = value.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        parts.push(&value[letters..]);
    }
    parts.into_iter().filter(|part| !part.is_empty()).map(paths::from_bytes).collect()
}

/// What `path` names on disk. A pattern is matched loosely, by the text before and after the
/// wildcards in its first part that has any.
fn first_match(path: &Path) -> Option<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return Some(path.to_owned());
    }
    let folder = path.ancestors().find(|folder| folder.is_dir())?;
    let pattern = path.strip_prefix(folder).ok()?.iter().next()?.to_str()?;
    let (start, _) = pattern.split_once(['*', '?', '['])?;
    let (_, end) = pattern.rsplit_once(['*', '?', ']'])?;
    let entry = folder.read_dir().ok()?.flatten().find(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name.starts_with(start) && name.ends_with(end)
    });
    entry.map(|entry| entry.path())
}
