//! Compound commands: braces, subshells, conditionals, loops and function definitions.

use std::mem;
use std::path::Path;
use std::sync::Arc;

use workdir_command::Word;
use workdir_core::paths;

use super::{Function, Interpreter};
use crate::reader::list::List;
use crate::reader::state::{Branches, Shell};
use crate::reader::syntax::{Group, RawWord, Token};
use crate::reader::turns::{self, Turns};
use crate::reader::{ReadError, listings};

/// Tokens that the turns of all loops may add up to. Further loops are read once.
const MAX_REPEATED: usize = 2048;

/// An open group, with what to go back to when it closes.
pub(super) struct Frame<'t> {
    group: Group<'t>,
    outer_list: List,
    outer_input: Word,
    at_start: Shell,
    /// What all the ways through it so far agree on.
    agreed: Shell,
    first_call: usize,
    /// The first call of the condition that is being read.
    condition: usize,
    /// Set for a loop that is read once for each of its words.
    pub(super) turns: Option<Turns>,
}

impl Interpreter<'_> {
    pub(super) fn open<'t>(
        &mut self,
        group: Group<'t>,
        list: &mut List,
        input: Word,
    ) -> Result<Frame<'t>, ReadError> {
        self.descend()?;
        if matches!(group, Group::Loop { .. }) {
            self.disk.expect_anything();
        }
        Ok(Frame {
            group,
            outer_list: mem::replace(list, self.new_list()),
            outer_input: mem::replace(&mut self.input, input),
            at_start: self.shell.clone(),
            agreed: self.shell.clone(),
            first_call: self.invocations.len(),
            condition: self.invocations.len(),
            turns: None,
        })
    }

    /// Sets the variable of a `for` loop to what its words have in common. Returns the value of
    /// each turn, if the body is to be read for each.
    pub(super) fn start_loop(
        &mut self,
        variable: &str,
        words: &[RawWord<'_>],
        body: &[Token<'_>],
    ) -> Result<Option<Vec<Word>>, ReadError> {
        let (mut values, mut has_quoted_pattern) = (Vec::new(), false);
        for word in words {
            self.expand_into(word, &mut values)?;
            // A quoted wildcard matches nothing.
            if word.is_quoted() && values.pop_if(|value| is_pattern(value)).is_some() {
                has_quoted_pattern = true;
            }
        }
        self.assign(variable, listings::one_of(&values, self.shell.folder.as_deref()), false)?;
        if has_quoted_pattern
            || turns::is_selective(body)
            || self.repeated + values.len() * body.len() > MAX_REPEATED
        {
            return Ok(None);
        }
        let folder = if self.disk.is_ignored() { None } else { self.shell.folder.as_deref() };
        let Some(values) = turns::values(&values, folder) else { return Ok(None) };
        self.repeated += values.len() * body.len();
        Ok((!values.is_empty() && self.repeated <= MAX_REPEATED).then_some(values))
    }

    /// Starts the loop's next turn, if it has one, and returns the token to go on from.
    pub(super) fn next_turn(
        &mut self,
        frame: &mut Frame<'_>,
        list: &mut List,
    ) -> Result<Option<usize>, ReadError> {
        let Some(turns) = &mut frame.turns else { return Ok(None) };
        let Some(value) = turns.values.next() else { return Ok(None) };
        self.assign(&turns.variable, value, false)?;
        *list = self.new_list();
        Ok(Some(turns.start))
    }

    /// Enters the body that the list just read is the condition of.
    pub(super) fn then(&mut self, frame: &mut Frame<'_>, list: &mut List) {
        if let Some(condition) = list.last.take() {
            let is_until = matches!(frame.group, Group::Loop { is_until: true });
            let condition = if is_until { condition.negated() } else { condition };
            frame.agreed = frame.agreed.merge(&condition.failure);
            self.shell = condition.success;
            for call in self.invocations.iter_mut().skip(frame.condition) {
                call.is_tested = true;
            }
        }
        *list = self.new_list();
    }

    pub(super) fn alternative(&mut self, frame: &mut Frame<'_>, list: &mut List) {
        frame.agreed = frame.agreed.merge(&self.shell);
        frame.condition = self.invocations.len();
        self.shell = frame.agreed.clone();
        *list = self.new_list();
    }

    /// Returns the list that the group is a part of.
    pub(super) fn close(&mut self, frame: Frame<'_>, inner: List) -> List {
        self.depth -= 1;
        let is_unrolled = frame.turns.is_some();
        let Frame { group, mut outer_list, outer_input, at_start, agreed, first_call, .. } = frame;
        self.input = outer_input;
        outer_list.group = Some(match group {
            Group::Braces => inner.last.unwrap_or_else(|| Branches::either(&self.shell)),
            Group::Subshell => Branches::either(&at_start),
            Group::Conditional => Branches::either(&agreed.merge(&self.shell)),
            Group::Loop { .. } if is_unrolled => Branches::either(&self.shell),
            Group::Loop { .. } => {
                let mut end =
                    agreed.merge(&self.shell).merge(self.loop_exit.as_ref().unwrap_or(&agreed));
                if end.differs_from(&at_start) {
                    self.forget_folders_since(first_call, &at_start, &mut end);
                }
                Branches::either(&end)
            }
            Group::Function(name) => {
                let body = self.invocations.split_off(first_call.min(self.invocations.len()));
                let moves =
                    body.iter().any(|call| matches!(call.program(), Some("cd" | "pushd" | "popd")));
                self.functions.push(Function {
                    name: String::from_utf8_lossy(name).into_owned(),
                    changes_folder: moves || self.shell.folder != at_start.folder,
                    sets_variables: !Arc::ptr_eq(&self.shell.variables, &at_start.variables),
                });
                Branches::certain(&at_start)
            }
        });
        // The group's own redirections are opened before it runs.
        self.shell = at_start;
        outer_list
    }

    /// A loop's second turn starts where its first ended, so what the first showed may not hold.
    fn forget_folders_since(&mut self, first_call: usize, at_start: &Shell, end: &mut Shell) {
        let calls = self.invocations.get_mut(first_call..).unwrap_or_default();
        // A loop that never moves stays where it began, whatever else it changes.
        if calls.iter().all(|call| call.folder == at_start.folder) && end.folder == at_start.folder
        {
            return;
        }
        for call in calls {
            call.has_unknown_write |= !call.writes.is_empty();
            call.folder = None;
            call.writes.clear();
            call.reads.clear();
        }
        if end.previous != at_start.previous || end.folder != at_start.folder {
            end.forget_folders();
        }
    }
}

fn is_pattern(word: &Word) -> bool {
    word.as_os_str().map(Path::new).is_some_and(|path| paths::before_wildcard(path) != path)
}
