//! Steps through the tokens as bash would, noting each call in place of making it.

mod calls;
mod groups;
mod substitutions;

use std::cell::Cell;
use std::mem;
use std::path::Path;

use tree_sitter::Node;
use workdir_core::{Request, paths, text};

use super::disk::Disk;
use super::list::List;
use super::parser::{self, Budget};
use super::pending::Pending;
use super::state::{Branches, Shell};
use super::tokens::{self, Operator, Redirect, Token};
use super::turns::{self, Turns};
use super::words::{self, Expander};
use super::{ReadError, Script, listings, rev_parse};
use workdir_command::{Invocation, Word};

const MAX_NESTING: usize = 64;
/// Tokens that the turns of all loops may add up to. Further loops are read once.
const MAX_REPEATED: usize = 2048;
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
    parser_budget: Budget,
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
            shell: Shell {
                folder: folder.is_absolute().then(|| folder.into()),
                ..Shell::default()
            },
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
            parser_budget: Budget::default(),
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
        let folder_after_success = self.after_success.and_then(|shell| shell.folder);
        Script { invocations: self.invocations, folder_after_success, unread }
    }

    pub(super) fn run_text(&mut self, text: &[u8]) -> Result<(), ReadError> {
        let text = text::without_bom(text);
        self.descend()?;
        let tree = parser::parse(text, &self.parser_budget)?;
        let list = self.run_node(tree.root_node(), text)?;
        self.after_success = list.last.map(|last| last.success);
        self.depth -= 1;
        Ok(())
    }

    pub(super) fn run_words(&mut self, words: Vec<Word>) -> Result<(), ReadError> {
        let (mut pending, mut list) = (Pending::default(), self.new_list());
        for word in words {
            pending.push(word);
        }
        self.end(&mut pending, &mut list, Operator::Sequence, false)
    }

    fn run_node(&mut self, root: Node<'_>, text: &[u8]) -> Result<List, ReadError> {
        let (mut pending, mut list, mut frames) =
            (Pending::default(), self.new_list(), Vec::<groups::Frame<'_>>::new());
        let tokens = tokens::flatten(root, text);
        let (mut loop_variable, mut loop_values) = (String::new(), Vec::new());
        let is_captured = root.kind().ends_with("_substitution");
        let (mut next, mut has_quoted_pattern) = (0, false);
        while let Some(token) = tokens.get(next) {
            next += 1;
            let rest = &tokens[next..];
            match *token {
                Token::Word(node) if node.kind() == "process_substitution" => {
                    pending.push_process(self.expand(node, text)?);
                }
                Token::Word(node)
                    if pending.awaiting.is_some()
                        || matches!(rest.first(), Some(Token::Joined(_))) =>
                {
                    pending.push(self.expand(node, text)?);
                }
                Token::Word(node) => {
                    for word in self.expand_braces(node, text)? {
                        pending.push(word);
                    }
                }
                Token::Joined(node) => {
                    let more = self.expand(node, text)?;
                    self.spend(pending.join(&more))?;
                }
                Token::Assignment(node) => pending.assignments.push(self.assignment(node, text)?),
                Token::Test(node) => {
                    pending.push(Word::known("test"));
                    for operand in words::test_operands(node) {
                        pending.push(self.expand(operand, text)?);
                    }
                }
                Token::Arithmetic(node) => {
                    self.run_substitutions(node, text)?;
                    pending.push(Word::known("test"));
                }
                Token::Expression(node) => _ = self.run_substitutions(node, text)?,
                Token::LoopVariable(node) => {
                    loop_variable = words::source(node, text);
                    self.assign(&loop_variable, Word::unknown(), false)?;
                }
                Token::LoopValue(node) => {
                    for value in self.expand_braces(node, text)? {
                        // A quoted wildcard matches nothing.
                        if node.kind().ends_with("string") && is_pattern(&value) {
                            has_quoted_pattern = true;
                        } else {
                            loop_values.push(value);
                        }
                    }
                    if matches!(rest.first(), Some(Token::LoopValue(_))) {
                        continue;
                    }
                    let values = mem::take(&mut loop_values);
                    let value = listings::one_of(&values, self.shell.folder.as_deref());
                    self.shell.refine_last_variable(&loop_variable, value);
                    if !mem::take(&mut has_quoted_pattern)
                        && let Some(frame) = frames.last_mut()
                        && let Some(values) = self.turn_values(&values, rest, text)
                    {
                        let (variable, values) = (loop_variable.clone(), values.into_iter());
                        frame.turns = Some(Turns { variable, values, start: next });
                        self.next_turn(frame, &mut list)?;
                    }
                }
                Token::Redirect(redirect) => pending.awaiting = Some(redirect),
                Token::HereDocument(node) => {
                    self.run_document(node, text)?;
                    pending.input = Some(words::here_document(node, text));
                }
                Token::BlankedDocument(node) => {
                    self.run_document(node, text)?;
                    pending.awaiting = Some(Redirect::Descriptor);
                }
                Token::Not => list.is_negated ^= true,
                Token::End(operator) => {
                    self.end(&mut pending, &mut list, operator, is_captured)?;
                    if self.depth == 1 && operator == Operator::Sequence {
                        self.settled = self.invocations.len();
                    }
                }
                Token::Open(group) => {
                    self.call(mem::take(&mut pending), false, Word::unknown())?;
                    let redirected = self.group_input(tokens::after_group(rest), text)?;
                    let input = redirected.unwrap_or_else(|| self.input_of(&list));
                    frames.push(self.open(group, &mut list, input)?);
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
                            list = self.close(frame, list, text);
                        }
                    }
                }
            }
        }
        self.end(&mut pending, &mut list, Operator::Sequence, is_captured)?;
        Ok(list)
    }

    /// The value of each turn of the loop whose body starts `rest`, if it is to be read for each.
    fn turn_values(
        &mut self,
        words: &[Word],
        rest: &[Token<'_>],
        text: &[u8],
    ) -> Option<Vec<Word>> {
        let body = &rest[..rest.len() - tokens::after_group(rest).len()];
        if turns::is_selective(body, text)
            || self.repeated + words.len() * body.len() > MAX_REPEATED
        {
            return None;
        }
        let folder = if self.disk.is_ignored() { None } else { self.shell.folder.as_deref() };
        let values = turns::values(words, folder)?;
        self.repeated += values.len() * body.len();
        (!values.is_empty() && self.repeated <= MAX_REPEATED).then_some(values)
    }

    fn printed_by(&self, call: &Invocation) -> Word {
        if !self.disk.is_ignored()
            && let Some(folder) = rev_parse::printed_by(call, self.request)
        {
            return folder;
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
        let printed = match self.invocations.get(earlier..).and_then(<[_]>::last) {
            Some(call) if is_captured || operator == Operator::Pipe => self.printed_by(call),
            _ => Word::unknown(),
        };
        let command = list.group.take().unwrap_or(simple);
        self.shell = list.advance(command, operator, &mut self.invocations);
        list.printed = printed;
        self.spend(size_of_val(&self.shell.variables[..]))
    }

    fn expand(&mut self, node: Node<'_>, text: &[u8]) -> Result<Word, ReadError> {
        if words::is_powershell_variable(node, text) {
            return Err(ReadError::PowerShell);
        }
        let printed = self.run_substitutions(node, text)?;
        let lookup = |name: &str| self.shell.lookup(name, self.request);
        let (folder, stopped_at) = (self.shell.folder.as_deref(), Cell::default());
        let word = Expander { text, lookup: &lookup, folder, printed, stopped_at }.word(node);
        self.spend(word.known_start().len() + self.shell.variables.len())?;
        Ok(word)
    }

    /// Like [`Self::expand`], where `{a,b}` may make several words.
    fn expand_braces(&mut self, node: Node<'_>, text: &[u8]) -> Result<Vec<Word>, ReadError> {
        let word = self.expand(node, text)?;
        let lookup = |name: &str| self.shell.lookup(name, self.request);
        let (folder, printed) = (self.shell.folder.as_deref(), Word::unknown());
        let expander =
            Expander { text, lookup: &lookup, folder, printed, stopped_at: Cell::default() };
        let Some(words) = expander.alternatives(node) else { return Ok(vec![word]) };
        self.spend(words.iter().map(|word| word.known_start().len() + size_of::<Word>()).sum())?;
        Ok(words)
    }

    fn assignment(&mut self, node: Node<'_>, text: &[u8]) -> Result<(String, Word), ReadError> {
        let value = match node.child_by_field_name("value") {
            Some(value) => self.expand(value, text)?,
            None => Word::known(""),
        };
        let appends = node.child(1).is_some_and(|operator| operator.kind() == "+=");
        let name = words::source(node.child_by_field_name("name").unwrap_or(node), text);
        Ok((name, if appends { Word::unknown() } else { value }))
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

fn is_pattern(word: &Word) -> bool {
    word.as_os_str().map(Path::new).is_some_and(|path| paths::before_wildcard(path) != path)
}
