//! The command being read, gathered word by word.

use std::sync::Arc;

use workdir_core::paths;

use super::state::Shell;
use super::syntax::Redirect;
use workdir_command::{Invocation, Word};

#[derive(Default)]
pub(super) struct Pending {
    pub(super) assignments: Vec<(String, Word)>,
    pub(super) words: Vec<Word>,
    redirects: Vec<(Redirect, Word)>,
    /// The text of a here-document or a here-string.
    pub(super) input: Option<Word>,
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty() && self.redirects.is_empty() && self.assignments.is_empty()
    }

    pub(super) fn redirect(&mut self, redirect: Redirect, target: Word) {
        if redirect == Redirect::Text {
            self.input = Some(target.clone());
        }
        self.redirects.push((redirect, target));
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

    pub(super) fn into_invocation(self, shell: &Shell, piped: bool) -> Invocation {
        let mut call = Invocation::wrapped(shell.folder.clone(), self.words);
        call.variables = Arc::clone(&shell.variables);
        call.is_moved = shell.is_moved;
        call.piped = piped;
        for (name, value) in self.assignments {
            call.export(&name, value);
        }
        for (redirect, target) in self.redirects {
            let is_descriptor =
                target.as_str().is_some_and(|text| text == "-" || text.parse::<u32>().is_ok());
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
