//! The command being read, gathered word by word.

use std::sync::Arc;

use workdir_core::paths;

use super::state::Shell;
use super::tokens::Redirect;
use workdir_command::{Invocation, Word};

#[derive(Default)]
pub(super) struct Pending {
    pub(super) assignments: Vec<(String, Word)>,
    pub(super) words: Vec<Word>,
    redirects: Vec<(Redirect, Word)>,
    pub(super) awaiting: Option<Redirect>,
    last_was_target: bool,
    /// The text of a here-document or a here-string.
    pub(super) input: Option<Word>,
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty() && self.redirects.is_empty() && self.assignments.is_empty()
    }

    pub(super) fn push(&mut self, word: Word) {
        self.last_was_target = self.awaiting.is_some();
        match self.awaiting.take() {
            Some(redirect) => {
                if redirect == Redirect::Text {
                    self.input = Some(word.clone());
                }
                self.redirects.push((redirect, word));
            }
            None => self.words.push(word),
        }
    }

    /// What the lines of its input stand for, if it has an input of its own.
    pub(super) fn redirected_input(&self) -> Option<Word> {
        let is_input =
            |kind| matches!(kind, Redirect::Read | Redirect::Descriptor | Redirect::Text);
        match self.redirects.iter().rfind(|(kind, _)| is_input(*kind)) {
            Some((Redirect::Text, text)) if !text.listed_in().is_empty() => Some(text.clone()),
            None if self.input.is_none() => None,
            _ => Some(Word::unknown()),
        }
    }

    /// Takes in `< <(…)`, which gives the input that a here-string of its output would.
    pub(super) fn push_process(&mut self, printed: Word) {
        if self.awaiting != Some(Redirect::Read) {
            return self.push(Word::unknown());
        }
        self.awaiting = Some(Redirect::Text);
        self.push(printed);
    }

    /// Extends the last word, and returns its new length.
    pub(super) fn join(&mut self, more: &Word) -> usize {
        let last = if self.last_was_target {
            self.redirects.last_mut().map(|(_, target)| target)
        } else {
            self.words.last_mut()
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
        let mut call = Invocation::wrapped(shell.folder.clone(), self.words);
        call.variables = Arc::clone(&shell.variables);
        call.is_moved = shell.is_moved;
        call.piped = piped;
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
                Redirect::Write | Redirect::Duplicate => {
                    call.has_unknown_write |= path.is_none();
                    call.writes.extend(path);
                    call.writes.extend_from_slice(target.listed_in());
                }
                Redirect::Read => call.reads.extend(path),
                Redirect::Descriptor | Redirect::Text => {}
            }
            call.piped |= matches!(redirect, Redirect::Read | Redirect::Descriptor);
        }
        call
    }
}
