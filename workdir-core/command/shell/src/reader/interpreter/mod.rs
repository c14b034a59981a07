//! Steps through the tokens as bash would, noting each call in place of making it.

mod calls;
mod groups;
mod substitutions;
mod words;

use std::mem;
use std::path::Path;

use workdir_core::{Request, text};

use super::disk::Disk;
use super::list::List;
use super::pending::Pending;
use super::state::{Branches, Shell, State};
use super::syntax::{self, MAX_NESTING, Operator, RawWord, Redirect, Token};
use super::turns::Turns;
use super::{ReadError, Script, listings, rev_parse};
use workdir_command::{Invocation, Word};

/// Bytes that expansions, folders and variables may add up to.
const MEMORY_BUDGET: usize = 8 << 20;

pub(super) struct Interpreter<'a> {
    request: &'a Request,
    shell: Shell,
    disk: Disk,
    functions: Vec<Function>,
    invocations: Vec<Invocation>,
    /// What is known at every `break` and `continue` of the loops that are open.
    loop_exit: Option<Shell>,
    /// The shell after the last list, if that succeeded.
    after_success: Option<Shell>,
    /// What the lines stand for that the open group is given as input.
    input: Word,
    /// How many of the calls belong to outermost statements that have ended.
    settled: usize,
    depth: usize,
    spent: usize,
    repeated: usize,
}

struct Function {
    name: String,
    changes_folder: bool,
    sets_variables: bool,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(folder: &Path, disk: Disk, request: &'a Request) -> Self {
        Self {
            request,
            shell: Shell::new(State {
                folder: folder.is_absolute().then(|| folder.into()),
                ..State::default()
            }),
            disk,
            functions: Vec::new(),
            invocations: Vec::new(),
            loop_exit: None,
            after_success: None,
            input: Word::unknown(),
            settled: 0,
            depth: 0,
            spent: 0,
            repeated: 0,
        }
    }

    pub(super) fn finish(mut self, unread: Option<ReadError>) -> Script {
        if let Some(error) = unread {
            // The rest of a statement can make its start a function's body, or move it in a loop.
            self.invocations.truncate(if error == ReadError::PowerShell {
                0
            } else {
                self.settled
            });
            self.after_success = None;
        }
        let folder_after_success = self.after_success.and_then(|shell| shell.folder.clone());
        Script { invocations: self.invocations, folder_after_success, unread }
    }

    pub(super) fn run_text(&mut self, text: &[u8]) -> Result<(), ReadError> {
        let text = text::without_bom(text);
        self.descend()?;
        let (tokens, error) = syntax::parse(text);
        let list = self.run_tokens(&tokens, false)?;
        self.after_success = list.last.map(|last| last.success);
        self.depth -= 1;
        error.map_or(Ok(()), Err)
    }

    pub(super) fn run_words(&mut self, words: Vec<Word>) -> Result<(), ReadError> {
        let (mut pending, mut list) = (Pending::default(), self.new_list());
        pending.words = words;
        self.end(&mut pending, &mut list, Operator::Sequence, false)
    }

    /// Runs a text's tokens, or those of a substitution, whose output `is_captured`.
    fn run_tokens(&mut self, tokens: &[Token<'_>], is_captured: bool) -> Result<List, ReadError> {
        let (mut pending, mut list, mut frames) =
            (Pending::default(), self.new_list(), Vec::<groups::Frame<'_>>::new());
        let mut next = 0;
        while let Some(token) = tokens.get(next) {
            next += 1;
            let rest = &tokens[next..];
            match token {
                Token::Word(word) if word.is_process() => {
                    self.run_substitutions(&word.parts)?;
                    pending.words.push(Word::unknown());
                }
                Token::Word(word) => self.expand_into(word, &mut pending.words)?,
                Token::Assignment(name, value) => {
                    pending.assignments.push(((*name).to_owned(), self.expand(value)?));
                }
                Token::Redirect(redirect, target) => {
                    let value = self.expand(target)?;
                    match (redirect, target.is_process()) {
                        (_, false) => pending.redirect(*redirect, value),
                        // This gives the input that a here-string of its output would.
                        (Redirect::Read, true) => pending.redirect(Redirect::Text, value),
                        (_, true) => pending.redirect(*redirect, Word::unknown()),
                    }
                }
                Token::HereDocument(document) => pending.input = Some(self.run_document(document)?),
                Token::Arithmetic(expression) => self.run_arithmetic(expression)?,
                Token::Pattern(word) => self.run_substitutions(&word.parts)?,
                Token::For(variable, words) => {
                    let body = &rest[..rest.len() - syntax::after_group(rest).len()];
                    if let Some(values) = self.start_loop(variable, words, body)?
                        && let Some(frame) = frames.last_mut()
                    {
                        let (variable, values) = ((*variable).to_owned(), values.into_iter());
                        frame.turns = Some(Turns { variable, values, start: next });
                        self.next_turn(frame, &mut list)?;
                    }
                }
                Token::Not => list.is_negated ^= true,
                Token::End(operator) => {
                    self.end(&mut pending, &mut list, *operator, is_captured)?;
                    if self.depth == 1 && *operator == Operator::Sequence {
                        self.settled = self.invocations.len();
                    }
                }
                Token::Open(group) => {
                    let redirected = self.group_input(syntax::after_group(rest))?;
                    let input = redirected.unwrap_or_else(|| self.input_of(&list));
                    frames.push(self.open(*group, &mut list, input)?);
                }
                Token::Then | Token::Alternative | Token::Close => {
                    self.end(&mut pending, &mut list, Operator::Sequence, is_captured)?;
                    let Some(frame) = frames.last_mut() else { continue };
                    match token {
                        Token::Then => self.then(frame, &mut list),
                        Token::Alternative => self.alternative(frame, &mut list),
                        _ => {
                            if let Some(start) = self.next_turn(frame, &mut list)? {
                                next = start;
                                continue;
                            }
                            let Some(frame) = frames.pop() else { continue };
                            list = self.close(frame, list);
                        }
                    }
                }
            }
        }
        self.end(&mut pending, &mut list, Operator::Sequence, is_captured)?;
        Ok(list)
    }

    /// The sums are not worked out, so any variable that it names may have changed.
    fn run_arithmetic(&mut self, expression: &RawWord<'_>) -> Result<(), ReadError> {
        self.run_substitutions(&expression.parts)?;
        for name in expression.source.split(|&byte| !syntax::is_in_name(byte)) {
            self.spend(1 + self.shell.variables.len())?;
            if self.shell.variables.iter().any(|set| set.name.as_bytes() == name) {
                self.assign(&String::from_utf8_lossy(name), Word::unknown(), false)?;
            }
        }
        Ok(())
    }

    fn printed_by(&self, call: &Invocation) -> Word {
        if !self.disk.is_ignored()
            && let Some(folder) = rev_parse::printed_by(call, self.request)
        {
            return folder;
        }
        // After `||`, what it prints may not be the output at all.
        if call.program() == Some("pwd") && call.arguments().is_empty() && !call.is_fallback() {
            return call.folder().map_or_else(Word::unknown, Word::known);
        }
        listings::printed_by(call)
    }

    fn new_list(&self) -> List {
        List::new(&self.shell, self.invocations.len())
    }

    fn input_of(&self, list: &List) -> Word {
        if list.is_piped { &list.printed } else { &self.input }.clone()
    }

    /// Runs the pending command, which `operator` ends. A substitution's output `is_captured`.
    fn end(
        &mut self,
        pending: &mut Pending,
        list: &mut List,
        operator: Operator,
        is_captured: bool,
    ) -> Result<(), ReadError> {
        if pending.is_empty() && list.group.is_none() && operator == Operator::Sequence {
            return Ok(());
        }
        // After a group, what is pending is the group's redirections.
        let earlier = self.invocations.len();
        let simple: Branches = self.call(mem::take(pending), list.is_piped, self.input_of(list))?;
        let command = list.group.take().unwrap_or(simple);
        self.shell = list.advance(command, operator, &mut self.invocations);
        list.printed = match self.invocations.get(earlier..).and_then(<[_]>::last) {
            Some(call) if is_captured || operator == Operator::Pipe => self.printed_by(call),
            _ => Word::unknown(),
        };
        self.spend(size_of_val(&self.shell.variables[..]))
    }

    fn assign(&mut self, name: &str, value: Word, export: bool) -> Result<(), ReadError> {
        self.shell.assign(name, value, export, self.request);
        self.spend(size_of_val(&self.shell.variables[..]))
    }

    fn descend(&mut self) -> Result<(), ReadError> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(ReadError::TooIntricate) } else { Ok(()) }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.spent += bytes;
        if self.spent > MEMORY_BUDGET { Err(ReadError::TooIntricate) } else { Ok(()) }
    }
}
