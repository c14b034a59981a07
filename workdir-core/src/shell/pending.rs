//! The command being read, gathered word by word.

use std::sync::Arc;

use super::builtins::Shell;
use super::tokens::Redirect;
use crate::support::paths;
use crate::{Invocation, Word};

#[derive(Default)]
pub(super) struct Pending {
    pub(super) assignments: Vec<(String, Word)>,
    pub(super) words: Vec<Word>,
    redirects: Vec<(Redirect, Word)>,
    pub(super) awaiting: Option<Redirect>,
    last_was_target: bool,
    pub(super) here_document: bool,
}

impl Pending {
    pub(super) fn has_redirects(&self) -> bool {
        !self.redirects.is_empty()
    }

    pub(super) fn push(&mut self, word: Word) {
        self.last_was_target = self.awaiting.is_some();
        match self.awaiting.take() {
            Some(redirect) => self.redirects.push((redirect, word)),
            None => self.words.push(word),
        }
    }

    /// Extends the last word, and returns its new length.
    pub(super) fn join(&mut self, more: &Word) -> usize {
        let last = match self.last_was_target {
            true => self.redirects.last_mut().map(|(_, target)| target),
            false => self.words.last_mut(),
        };
        let Some(last) = last else { return 0 };
        if let Some(start) = last.as_os_str() {
            let joined = [start, more.known_start()].join("".as_ref());
            *last = if more.as_os_str().is_some() {
                Word::known(joined)
            } else {
                Word::starting_with(joined)
            };
        }
        last.known_start().len()
    }

    pub(super) fn into_invocation(self, shell: &Shell, piped: bool) -> Invocation {
        let mut call = Invocation {
            folder: shell.folder.clone(),
            variables: Arc::clone(&shell.variables),
            inherits_environment: true,
            words: self.words,
            writes: Vec::new(),
            reads: Vec::new(),
            piped: piped || self.here_document,
        };
        for (name, value) in self.assignments {
            call.export(&name, value);
        }
        for (redirect, target) in self.redirects {
            let is_descriptor = target.as_str().is_some_and(|text| text.parse::<u32>().is_ok());
            let path = target
                .as_os_str()
                .and_then(|path| paths::from_folder(call.folder(), path.as_ref()));
            match redirect {
                Redirect::Duplicate if is_descriptor => {}
                Redirect::Write | Redirect::Duplicate => call.writes.extend(path),
                Redirect::Read => call.reads.extend(path),
                Redirect::Text => {}
            }
            call.piped |= matches!(redirect, Redirect::Read | Redirect::Text);
        }
        call
    }
}
