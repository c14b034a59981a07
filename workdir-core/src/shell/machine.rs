//! Steps through the tokens as a shell would, noting each call in place of making it.

use std::mem;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tree_sitter::Node;

use super::builtins::Shell;
use super::pending::Pending;
use super::plain::{self, Piece};
use super::tokens::{self, Group, Operator, Token};
use super::words::{self, Expander};
use super::{ReadError, Script, parser};
use crate::support::text;
use crate::{Invocation, Request, Word, wrappers};

const READING_TIME: Duration = Duration::from_millis(120);
const DEEPEST_NESTING: usize = 64;
/// Bytes that expansions, folders and variables may add up to.
const MEMORY_BUDGET: usize = 8 << 20;

pub(super) struct Machine<'a> {
    request: &'a Request,
    shell: Shell,
    /// The functions defined so far, and whether each changes folder.
    functions: Vec<(Vec<u8>, bool)>,
    invocations: Vec<Invocation>,
    depth: usize,
    spent: usize,
    deadline: Instant,
}

/// A list of commands joined by `&&`, `||` and `|`.
struct Job {
    at_start: Shell,
    /// The operator before the command being read.
    after: Operator,
}

/// An open group, with what to go back to when it closes.
struct Frame<'tree> {
    group: Group<'tree>,
    outer_job: Job,
    at_start: Shell,
    first_call: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn new(folder: &Path, request: &'a Request) -> Self {
        Self {
            request,
            shell: Shell::new(folder.is_absolute().then(|| folder.into()), Arc::default()),
            functions: Vec::new(),
            invocations: Vec::new(),
            depth: 0,
            spent: 0,
            deadline: Instant::now() + READING_TIME,
        }
    }

    pub(super) fn finish(self) -> Script {
        Script { invocations: self.invocations, final_folder: self.shell.folder }
    }

    pub(super) fn run_text(&mut self, text: &[u8]) -> Result<(), ReadError> {
        let text = text::without_bom(text);
        if let Some(pieces) = plain::split(text) {
            return self.run_plain(pieces);
        }
        let tree = parser::parse(text, self.deadline)?;
        self.run_node(tree.root_node(), text)
    }

    pub(super) fn run_words(&mut self, words: Vec<Word>) -> Result<(), ReadError> {
        let mut pending = Pending::default();
        words.into_iter().for_each(|word| pending.push(word));
        self.call(pending, false)
    }

    fn run_plain(&mut self, pieces: Vec<Piece>) -> Result<(), ReadError> {
        self.descend()?;
        let (mut pending, mut job) = (Pending::default(), self.new_job());
        for piece in pieces.into_iter().chain([Piece::End(Operator::Sequence)]) {
            match piece {
                Piece::Word(word) => pending.push(word),
                Piece::Redirect(redirect) => pending.awaiting = Some(redirect),
                Piece::End(operator) => self.end(&mut pending, &mut job, operator)?,
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn run_node(&mut self, root: Node<'_>, text: &[u8]) -> Result<(), ReadError> {
        self.descend()?;
        let (mut pending, mut job, mut frames) = (Pending::default(), self.new_job(), Vec::new());
        for (token, count) in tokens::flatten(root, text).into_iter().zip(1_usize..) {
            // Only a long text can run late, so a busy machine never changes what a short one
            // means.
            if count % 1024 == 0 && Instant::now() > self.deadline {
                return Err(ReadError::TooIntricate);
            }
            match token {
                Token::Word(node) => pending.push(self.expand(node, text)?),
                Token::Joined(node) => {
                    let more = self.expand(node, text)?;
                    self.spend(pending.join(&more))?;
                }
                Token::Assignment(node) => pending.assignments.push(self.assignment(node, text)?),
                Token::Expression(node) => self.run_substitutions(node, text)?,
                Token::LoopVariable(node) => {
                    self.assign(&name_of(node, text), Word::unknown(), false)?;
                }
                Token::Redirect(redirect) => pending.awaiting = Some(redirect),
                Token::HereDocument => pending.here_document = true,
                Token::End(operator) => self.end(&mut pending, &mut job, operator)?,
                Token::Open(group) => {
                    self.call(mem::take(&mut pending), false)?;
                    self.descend()?;
                    frames.push(Frame {
                        group,
                        outer_job: mem::replace(&mut job, self.new_job()),
                        at_start: self.shell.clone(),
                        first_call: self.invocations.len(),
                    });
                }
                Token::Alternative => {
                    self.end(&mut pending, &mut job, Operator::Sequence)?;
                    if let Some(frame) = frames.last() {
                        self.shell.doubt_changes_since(&frame.at_start);
                    }
                }
                Token::Close => {
                    self.end(&mut pending, &mut job, Operator::Sequence)?;
                    if let Some(frame) = frames.pop() {
                        job = self.close(frame, text);
                    }
                }
            }
        }
        self.end(&mut pending, &mut job, Operator::Sequence)?;
        self.depth -= 1;
        Ok(())
    }

    fn new_job(&self) -> Job {
        Job { at_start: self.shell.clone(), after: Operator::Sequence }
    }

    /// Runs the pending command, which `operator` ends.
    fn end(
        &mut self,
        pending: &mut Pending,
        job: &mut Job,
        operator: Operator,
    ) -> Result<(), ReadError> {
        let before = self.shell.clone();
        self.call(mem::take(pending), job.after == Operator::Pipe)?;
        match (job.after, operator) {
            (_, Operator::Background) => self.shell = job.at_start.clone(),
            (Operator::Pipe, _) | (_, Operator::Pipe) => self.shell = before,
            (Operator::Or, _) => self.shell.doubt_changes_since(&before),
            _ => {}
        }
        match operator {
            Operator::Sequence | Operator::Background => *job = self.new_job(),
            _ => job.after = operator,
        }
        Ok(())
    }

    fn close(&mut self, frame: Frame<'_>, text: &[u8]) -> Job {
        self.depth -= 1;
        match (frame.group, frame.outer_job.after) {
            (Group::Function(name), _) => {
                let moves = self.shell.folder != frame.at_start.folder;
                self.functions.push((name_of(name, text).into_bytes(), moves));
                self.invocations.truncate(frame.first_call);
                self.shell = frame.at_start;
            }
            (Group::Subshell, _) | (_, Operator::Pipe) => self.shell = frame.at_start,
            (Group::Branching, _) | (_, Operator::Or) => {
                self.shell.doubt_changes_since(&frame.at_start)
            }
            (Group::Braces, _) => {}
        }
        frame.outer_job
    }

    fn call(&mut self, mut pending: Pending, piped: bool) -> Result<(), ReadError> {
        let first = pending.words.first().and_then(Word::as_str);
        let declares =
            first.is_some_and(|word| text::lists("export declare typeset local readonly", word));
        if declares || pending.words.is_empty() {
            let export = first == Some("export") || pending.words.contains(&Word::known("-x"));
            for (name, value) in mem::take(&mut pending.assignments) {
                self.assign(&name, value, export)?;
            }
        }
        if pending.words.is_empty() && !pending.has_redirects() {
            return Ok(());
        }
        let name = pending.words.first().and_then(Word::as_os_str).map(OsStrExt::as_bytes);
        self.spend(self.functions.len())?;
        if let Some(&(_, moves)) =
            self.functions.iter().rfind(|(known, _)| Some(&known[..]) == name)
        {
            if moves {
                self.shell.forget_folders();
            }
            return Ok(());
        }

        let mut call = pending.into_invocation(&self.shell, piped);
        wrappers::unwrap(&mut call);
        if let Some(script) = inline_script(&call) {
            let inner = Shell::new(call.folder.clone(), Arc::clone(&call.variables));
            let outer = mem::replace(&mut self.shell, inner);
            self.run_inline(&script)?;
            self.shell = outer;
            // Its words were the script, so only its redirections are left to report.
            call.words.truncate(1);
        } else if call.program() == Some("eval") {
            let words: Option<Vec<_>> = call.arguments().iter().map(Word::as_os_str).collect();
            if let Some(words) = words {
                self.run_inline(&Word::known(words.join(" ".as_ref())))?;
            }
        } else if let Some(program) = call.program() {
            self.shell.run(program, call.arguments(), self.request);
        }
        let paths = call.writes.iter().chain(&call.reads).map(|path| path.as_os_str().len());
        let folder = call.folder().map_or(0, |folder| folder.as_os_str().len());
        self.spend(paths.sum::<usize>() + folder + size_of_val(&call.variables[..]))?;
        self.invocations.push(call);
        Ok(())
    }

    fn run_inline(&mut self, script: &Word) -> Result<(), ReadError> {
        let Some(text) = script.as_os_str() else { return Ok(()) };
        self.spend(text.len() * 16)?;
        self.run_text(text.as_bytes())
    }

    fn expand(&mut self, node: Node<'_>, text: &[u8]) -> Result<Word, ReadError> {
        self.run_substitutions(node, text)?;
        let lookup = |name: &str| self.shell.lookup(name, self.request);
        let word = Expander { text, lookup: &lookup }.word(node);
        self.spend(word.known_start().len() + self.shell.variables.len())?;
        Ok(word)
    }

    fn run_substitutions(&mut self, node: Node<'_>, text: &[u8]) -> Result<(), ReadError> {
        for substitution in words::substitutions(node) {
            let outer = self.shell.clone();
            self.run_node(substitution, text)?;
            self.shell = outer;
        }
        Ok(())
    }

    fn assignment(&mut self, node: Node<'_>, text: &[u8]) -> Result<(String, Word), ReadError> {
        let value = match node.child_by_field_name("value") {
            Some(value) => self.expand(value, text)?,
            None => Word::known(""),
        };
        let appends = node.child(1).is_some_and(|operator| operator.kind() == "+=");
        let name = name_of(node.child_by_field_name("name").unwrap_or(node), text);
        Ok((name, if appends { Word::unknown() } else { value }))
    }

    fn assign(&mut self, name: &str, value: Word, export: bool) -> Result<(), ReadError> {
        self.shell.assign(name, value, export, self.request);
        self.spend(size_of_val(&self.shell.variables[..]))
    }

    fn descend(&mut self) -> Result<(), ReadError> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING { Err(ReadError::TooIntricate) } else { Ok(()) }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.spent += bytes;
        if self.spent > MEMORY_BUDGET { Err(ReadError::TooIntricate) } else { Ok(()) }
    }
}

fn name_of(node: Node<'_>, text: &[u8]) -> String {
    String::from_utf8_lossy(text.get(node.byte_range()).unwrap_or_default()).into_owned()
}

/// The script in `bash -lc SCRIPT`.
fn inline_script(call: &Invocation) -> Option<Word> {
    if !text::lists("sh bash zsh dash ksh", call.program()?) {
        return None;
    }
    let (mut arguments, mut inline) = (call.arguments().iter(), false);
    while let Some(word) = arguments.next() {
        match word.as_str().filter(|text| text.starts_with(['-', '+'])) {
            None => return inline.then(|| word.clone()),
            Some("--rcfile" | "--init-file") => drop(arguments.next()),
            Some(long) if long.starts_with("--") => {}
            Some(letters) => {
                inline |= letters.contains('c');
                if letters.ends_with(['o', 'O']) {
                    arguments.next();
                }
            }
        }
    }
    None
}
